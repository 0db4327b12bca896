//! Cuts a log into lines, in memory that does not grow with the log.

use std::io;
use std::sync::{Mutex, PoisonError};

use super::bytes::Bytes;
use super::records::shorten_strings;

pub const LONGEST_LINE: u64 = 64 << 20;

/// Small enough to stay in the processor's cache between reading and parsing.
const FIRST_BUFFER: usize = 128 << 10;
/// A longer line is measured before it is read.
const LARGEST_BUFFER: usize = 2 << 20;

/// Only one thread at a time holds a very long line.
static LONG_LINE: Mutex<()> = Mutex::new(());

pub struct Line<'a> {
    pub start: u64,
    /// Where the next line starts.
    pub end: u64,
    /// `None` if the line is too long to read.
    pub text: Option<&'a mut [u8]>,
    /// False for a last line with no newline, which may still grow.
    pub is_complete: bool,
}

pub struct Lines<'a> {
    pub bytes: Bytes<'a>,
    buffer: Vec<u8>,
    /// The part of `buffer` that has not been handed out, and its place in the log.
    unread: std::ops::Range<usize>,
    offset: u64,
    long: Vec<u8>,
}

impl<'a> Lines<'a> {
    pub fn new(bytes: Bytes<'a>) -> Self {
        Self { bytes, buffer: Vec::new(), unread: 0..0, offset: 0, long: Vec::new() }
    }

    pub fn seek(&mut self, offset: u64) {
        (self.unread, self.offset) = (0..0, offset);
    }

    pub fn next(&mut self) -> io::Result<Option<Line<'_>>> {
        let mut searched = 0;
        let (length, is_complete) = loop {
            let unread = &self.buffer[self.unread.clone()];
            if let Some(newline) = memchr::memchr(b'\n', &unread[searched..]) {
                break (searched + newline + 1, true);
            }
            searched = unread.len();
            if searched == LARGEST_BUFFER {
                return self.long_line().map(Some);
            }
            if self.refill()? == 0 {
                break (searched, false);
            }
        };
        let (start, first) = (self.offset, self.unread.start);
        self.offset += length as u64;
        self.unread.start += length;
        let text = Some(&mut self.buffer[first..first + length]);
        Ok((length > 0).then_some(Line { start, end: self.offset, text, is_complete }))
    }

    /// The next `length` bytes as one line.
    pub fn take(&mut self, length: u64, is_complete: bool) -> io::Result<Line<'_>> {
        let (start, end) = (self.offset, self.offset + length);
        self.seek(end);
        if length > LONGEST_LINE + u64::from(is_complete) {
            return Ok(Line { start, end, text: None, is_complete });
        }
        let _turn = LONG_LINE.lock().unwrap_or_else(PoisonError::into_inner);
        self.long = vec![0; length as usize];
        let filled = self.bytes.fill(&mut self.long, start)?;
        self.long.truncate(filled);
        shorten_strings(&mut self.long);
        Ok(Line { start, end, text: Some(&mut self.long), is_complete })
    }

    fn refill(&mut self) -> io::Result<usize> {
        let kept = self.unread.len();
        self.buffer.copy_within(self.unread.clone(), 0);
        if kept == self.buffer.len() {
            self.buffer.resize((2 * kept).max(FIRST_BUFFER), 0);
        }
        let added = self.bytes.fill(&mut self.buffer[kept..], self.offset + kept as u64)?;
        self.unread = 0..kept + added;
        Ok(added)
    }

    fn long_line(&mut self) -> io::Result<Line<'_>> {
        let mut length = self.unread.len() as u64;
        loop {
            let filled = self.bytes.fill(&mut self.buffer, self.offset + length)?;
            match memchr::memchr(b'\n', &self.buffer[..filled]) {
                Some(newline) => return self.take(length + newline as u64 + 1, true),
                None if filled == 0 => return self.take(length, false),
                None => length += filled as u64,
            }
        }
    }
}
