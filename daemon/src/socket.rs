//! The listening end of the socket: one request and one response for each connection.
//!
//! Only a complete request reaches the engine, so no client can hold up another.

use std::collections::VecDeque;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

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

use crate::program::Program;
use crate::worker::WorkerHandle;

/// How long a client may take to send its request, and again to take its response.
const CLIENT_PATIENCE: Duration = Duration::from_secs(10);
/// Connections that may owe us a request. A newcomer displaces the oldest.
const UNHEARD_LIMIT: usize = 64;
const REACHABILITY_INTERVAL: Duration = Duration::from_secs(5);
const PAUSE_AFTER_FAILED_ACCEPT: Duration = Duration::from_millis(100);

pub struct Server {
    listener: Listener,
    path: PathBuf,
    inode: Option<u64>,
    program: Program,
}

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
        let listener = options.try_overwrite(true).reclaim_name(false).create_tokio();
        let listener = listener.with_context(|| format!("cannot listen on {shown}"))?;
        Ok(Self {
            listener,
            path: path.to_owned(),
            inode: inode(path),
            program: Program::current(),
        })
    }

    /// Returns when a client asks the daemon to stop.
    pub async fn serve(&self, worker: WorkerHandle) {
        let shared =
            Arc::new(Shared { worker, stop: Notify::new(), program: self.program.clone() });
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

    /// Returns once the socket file has been deleted, after which nobody could even stop us.
    pub async fn lost(&self) {
        while self.is_reachable() {
            sleep(REACHABILITY_INTERVAL).await;
        }
    }

    /// Removes the socket file. One left behind tells `doctor` that the daemon died.
    pub fn close(self) {
        // Otherwise the name may be a newer daemon's by now.
        if self.is_reachable() {
            let _ = std::fs::remove_file(&self.path);
        }
    }

    fn is_reachable(&self) -> bool {
        inode(&self.path) == self.inode
    }

    async fn accept(&self) -> Stream {
        loop {
            match self.listener.accept().await {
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

fn inode(path: &Path) -> Option<u64> {
    path.metadata().ok().map(|metadata| metadata.ino())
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
