//! The listening end of the socket: one request and one response for each connection.
//!
//! Only a complete request reaches the engine, so no client can hold up another.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use interprocess::local_socket::tokio::prelude::*;
use interprocess::local_socket::tokio::{Listener, Stream};
use interprocess::local_socket::{GenericFilePath, ListenerOptions};
use patternd_protocol::wire::{self, ResponseLine};
use patternd_protocol::{Answer, Error, ErrorCode, Request, Response};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::sync::Notify;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};
use tracing::{debug, warn};

use crate::worker::WorkerHandle;

/// How long a client may take to send its request, and again to take its response.
const CLIENT_PATIENCE: Duration = Duration::from_secs(10);
/// Connections that may owe us a request. A newcomer displaces the oldest.
const UNHEARD_LIMIT: usize = 64;
const PAUSE_AFTER_FAILED_ACCEPT: Duration = Duration::from_millis(100);

/// Removes the socket file when dropped.
pub struct Server(Listener);

struct Shared {
    worker: WorkerHandle,
    stop: Notify,
    program: Program,
}

impl Server {
    /// Replaces whatever socket is there, so the caller must hold the lock.
    pub fn bind(path: &Path) -> Result<Self> {
        let (shown, limit) = (path.display(), wire::SOCKET_PATH_LIMIT);
        ensure!(
            path.as_os_str().len() <= limit,
            "the socket path {shown} is longer than the system's {limit} bytes; \
             set PATTERND_HOME to a shorter folder"
        );
        let options = ListenerOptions::new().name(path.to_fs_name::<GenericFilePath>()?);
        let listener = options.try_overwrite(true).create_tokio();
        listener.map(Self).with_context(|| format!("cannot listen on {shown}"))
    }

    /// Returns when a client asks the daemon to stop.
    pub async fn serve(self, worker: WorkerHandle) {
        let shared = Arc::new(Shared { worker, stop: Notify::new(), program: Program::current() });
        let mut unheard = VecDeque::<JoinHandle<()>>::new();
        loop {
            let stream = tokio::select! {
                stream = self.accept() => stream,
                () = shared.stop.notified() => return,
            };
            unheard.retain(|task| !task.is_finished());
            if unheard.len() >= UNHEARD_LIMIT
                && let Some(oldest) = unheard.pop_front()
            {
                oldest.abort();
            }
            unheard.push_back(tokio::spawn(hear(stream, Arc::clone(&shared))));
            // Lets a request that has arrived be read before a crowd can displace it.
            tokio::task::yield_now().await;
        }
    }

    async fn accept(&self) -> Stream {
        loop {
            match self.0.accept().await {
                Ok(stream) if is_own_user(&stream) => return stream,
                Ok(_) => warn!("refused a connection from another user"),
                Err(cause) => {
                    debug!("cannot accept a connection: {cause}");
                    sleep(PAUSE_AFTER_FAILED_ACCEPT).await;
                }
            }
        }
    }
}

fn is_own_user(stream: &Stream) -> bool {
    let peer = stream.peer_creds().ok().and_then(|credentials| credentials.euid());
    peer == Some(rustix::process::geteuid().as_raw())
}

async fn hear(stream: Stream, shared: Arc<Shared>) {
    let mut line = Vec::new();
    let mut reader = BufReader::new((&stream).take(wire::READ_LIMIT));
    let request = match timeout(CLIENT_PATIENCE, reader.read_until(b'\n', &mut line)).await {
        Ok(Ok(0) | Err(_)) => return,
        Ok(Ok(_)) => wire::decode_request(&line),
        Err(_) => Err(Error::new(
            ErrorCode::BadRequest,
            "no complete request arrived in time; end the line with a newline",
        )),
    };
    tokio::spawn(async move {
        let stop = request == Ok(Request::Stop);
        let response = match request {
            Ok(Request::Stop) => Answer::of(&serde_json::Map::new()),
            Ok(request) => shared.worker.ask(request).await,
            Err(error) => Err(error),
        };
        respond(&stream, response, &shared.program).await;
        if stop {
            shared.stop.notify_one();
        }
    });
}

async fn respond(mut stream: &Stream, response: Response, program: &Program) {
    let mut line = ResponseLine::new(response);
    line.replaced = program.was_replaced();
    if !matches!(timeout(CLIENT_PATIENCE, stream.write_all(&line.encode())).await, Ok(Ok(()))) {
        debug!("a client left without its response");
    }
}

/// Our own program file, as it was at the start.
struct Program {
    path: PathBuf,
    modified: Option<SystemTime>,
}

impl Program {
    fn current() -> Self {
        let path = std::env::current_exe().unwrap_or_default();
        Self { modified: modified(&path), path }
    }

    fn was_replaced(&self) -> bool {
        modified(&self.path) != self.modified
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|metadata| metadata.modified()).ok()
}
