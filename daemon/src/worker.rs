//! The engine's thread, which alternates between units of reading and requests.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Result, bail};
use patternd_engine::Engine;
use patternd_model::Folders;
use patternd_protocol::{Answer, Error, Request, Response};
use tokio::sync::oneshot;

use crate::notifications;

/// How long a status wanted at once waits for a busy engine, before the last one is sent.
const AT_ONCE: Duration = Duration::from_millis(50);
const STACK_BYTES: usize = 8 << 20;

type Question = (Request, oneshot::Sender<Response>);

enum Message {
    Ask(Box<Question>),
    /// A log may have changed.
    Wake,
    Stop,
}

pub struct Worker {
    inbox: Sender<Message>,
    thread: JoinHandle<Result<()>>,
    /// Closes when the thread ends.
    alive: oneshot::Receiver<()>,
}

pub struct WorkerHandle {
    inbox: Sender<Message>,
    last_status: Mutex<Option<Answer>>,
}

impl Worker {
    /// Returns once the engine is open.
    pub async fn start(folders: Folders) -> Result<Self> {
        let (inbox, messages) = mpsc::channel();
        let (announce, opened) = oneshot::channel();
        let (hold, alive) = oneshot::channel();
        let waker = inbox.clone();
        let builder = thread::Builder::new().name("engine".into()).stack_size(STACK_BYTES);
        let thread = builder.spawn(move || {
            let _hold = hold;
            // However many changes the watcher sees, one wake-up at most is queued.
            let woken = Arc::new(AtomicBool::new(false));
            let flag = Arc::clone(&woken);
            let engine = Engine::open(folders, move || {
                if !flag.swap(true, Ordering::AcqRel) {
                    let _ = waker.send(Message::Wake);
                }
            })?;
            let _ = announce.send(());
            run(engine, &messages, &woken);
            Ok(())
        })?;
        if opened.await.is_err() {
            thread.join().unwrap_or(Ok(()))?;
            bail!("the engine ran into a bug while it opened");
        }
        Ok(Self { inbox, thread, alive })
    }

    pub fn handle(&self) -> WorkerHandle {
        WorkerHandle { inbox: self.inbox.clone(), last_status: Mutex::default() }
    }

    pub async fn ended(&mut self) {
        let _ = (&mut self.alive).await;
    }

    /// Lets the current unit of work finish.
    pub fn stop(self) {
        let _ = self.inbox.send(Message::Stop);
        let _ = self.thread.join();
    }
}

impl WorkerHandle {
    pub async fn ask(&self, request: Request) -> Response {
        let Request::Status { at_once } = request else { return self.forward(request).await };
        let last_status = || self.last_status.lock().unwrap_or_else(PoisonError::into_inner);
        let fallback = last_status().clone().filter(|_| at_once);
        let fresh = self.forward(request);
        let status = match fallback {
            Some(last) => tokio::time::timeout(AT_ONCE, fresh).await.unwrap_or(Ok(last))?,
            None => fresh.await?,
        };
        *last_status() = Some(status.clone());
        Ok(status)
    }

    async fn forward(&self, request: Request) -> Response {
        let (reply, response) = oneshot::channel();
        let _ = self.inbox.send(Message::Ask(Box::new((request, reply))));
        let stopping = "patternd is stopping; run `patternctl start` and try again";
        response.await.unwrap_or_else(|_| Err(Error::failed(stopping)))
    }
}

fn run(mut engine: Engine, messages: &Receiver<Message>, woken: &AtomicBool) {
    let mut waiting = Vec::<Question>::new();
    loop {
        let pause = engine.work();
        while let Some(notice) = engine.take_notice() {
            notifications::show(notice);
        }
        let first = messages.recv_timeout(if waiting.is_empty() { pause } else { Duration::ZERO });
        for message in first.into_iter().chain(messages.try_iter()) {
            match message {
                Message::Ask(question) => waiting.push(*question),
                Message::Wake => woken.store(false, Ordering::Release),
                Message::Stop => return,
            }
        }
        for (request, reply) in std::mem::take(&mut waiting) {
            if engine.must_wait(&request) {
                waiting.push((request, reply));
            } else {
                let _ = reply.send(answer(&mut engine, request));
            }
        }
    }
}

/// A panic costs that request alone.
fn answer(engine: &mut Engine, request: Request) -> Response {
    catch_unwind(AssertUnwindSafe(|| engine.answer(request))).unwrap_or_else(|_| {
        Err(Error::failed("patternd ran into a bug, which its log names; run `patternctl restart`"))
    })
}
