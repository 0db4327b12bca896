//! `patternd --once`: the socket's exchange over the standard streams, with no lock or database.

use std::io::{self, BufRead, Read, Write};

use anyhow::Result;
use patternd_model::Folders;
use patternd_protocol::wire::{self, ResponseLine};

pub fn answer(folders: Folders) -> Result<()> {
    let mut line = Vec::new();
    io::stdin().lock().take(wire::READ_LIMIT).read_until(b'\n', &mut line)?;
    let request = wire::decode_request(&line);
    let response = request.and_then(|request| patternd_engine::answer_once(&folders, request));
    Ok(io::stdout().write_all(&ResponseLine::new(response).encode())?)
}
