//! The asking end of the socket.

use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::path::Path;
use std::time::Duration;

use interprocess::local_socket::prelude::*;
use interprocess::local_socket::{GenericFilePath, Stream};

use crate::wire::{self, ResponseLine};
use crate::{Error, Request};

#[derive(Debug, thiserror::Error)]
pub enum CallError {
    #[error("patternd is not running; start it with `patternctl start`")]
    NotRunning,
    #[error("patternd did not answer in time; see `patternctl doctor`")]
    TimedOut,
    #[error("lost the connection to patternd ({0}); see `patternctl doctor`")]
    Connection(io::Error),
    #[error("cannot read patternd's answer ({0}); run `patternctl restart`")]
    Unreadable(serde_json::Error),
    #[error(transparent)]
    Unsendable(Error),
}

impl From<io::Error> for CallError {
    fn from(cause: io::Error) -> Self {
        match cause.kind() {
            ErrorKind::NotFound | ErrorKind::ConnectionRefused => Self::NotRunning,
            ErrorKind::WouldBlock | ErrorKind::TimedOut => Self::TimedOut,
            _ => Self::Connection(cause),
        }
    }
}

/// Sends one request and waits for its response, for as long as it takes.
pub fn call(socket: &Path, request: &Request) -> Result<ResponseLine, CallError> {
    let line = wire::encode_request(request).map_err(CallError::Unsendable)?;
    if socket.as_os_str().len() > wire::SOCKET_PATH_LIMIT {
        return Err(CallError::NotRunning);
    }
    let mut stream = Stream::connect(socket.to_fs_name::<GenericFilePath>()?)?;
    stream.write_all(&line)?;
    let mut response = Vec::new();
    if BufReader::new(stream).read_until(b'\n', &mut response)? == 0 {
        return Err(io::Error::from(ErrorKind::UnexpectedEof).into());
    }
    ResponseLine::decode(&response).map_err(CallError::Unreadable)
}

/// As [`call`], but gives up after `limit`.
///
/// A thread does the waiting, because connecting to a frozen daemon can block too.
pub fn call_within(
    limit: Duration,
    socket: &Path,
    request: &Request,
) -> Result<ResponseLine, CallError> {
    let (sender, receiver) = std::sync::mpsc::channel();
    let (socket, request) = (socket.to_owned(), request.clone());
    std::thread::Builder::new().spawn(move || sender.send(call(&socket, &request)))?;
    receiver.recv_timeout(limit).unwrap_or(Err(CallError::TimedOut))
}
