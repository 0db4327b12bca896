//! Gets the records out of a line that is not simply one of them.

use std::ops::Range;

use serde::de::IgnoredAny;

/// How much is kept of each end of a very long string.
const STRING_EDGE: usize = 64 << 10;

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// The records on a line.
#[derive(Debug, Default, PartialEq)]
pub struct Split {
    pub records: Vec<Range<usize>>,
    /// Something else is on the line too.
    pub has_junk: bool,
}

/// `text` without the padding that editors, crashes and other systems put before a record.
pub fn unpadded(mut text: &[u8]) -> &[u8] {
    loop {
        text = match text {
            [b' ' | b'\t' | b'\r' | b'\n' | b'\0' | b'\x1a' | b'\x1e', rest @ ..] => rest,
            _ if text.starts_with(BYTE_ORDER_MARK) => &text[BYTE_ORDER_MARK.len()..],
            _ => return text,
        }
    }
}

pub fn split(line: &[u8]) -> Split {
    let mut split = Split::default();
    let mut rest = between_records(line);
    while !rest.is_empty() {
        let start = line.len() - rest.len();
        let Some(length) = object_length(rest) else {
            split.has_junk = true;
            split
                .records
                .extend(after_torn_record(rest).map(|tail| start + tail.start..start + tail.end));
            break;
        };
        split.records.push(start..start + length);
        rest = between_records(&rest[length..]);
    }
    split
}

/// Records saved as a JSON list have its brackets and commas between them.
fn between_records(mut text: &[u8]) -> &[u8] {
    while let [b'[' | b',' | b']', rest @ ..] = unpadded(text) {
        text = rest;
    }
    unpadded(text)
}

fn object_length(text: &[u8]) -> Option<usize> {
    let mut values = serde_json::Deserializer::from_slice(text).into_iter::<IgnoredAny>();
    (text.starts_with(b"{") && values.next()?.is_ok()).then(|| values.byte_offset())
}

/// A writer that died in mid-line leaves the next record at the end of that line.
fn after_torn_record(line: &[u8]) -> Option<Range<usize>> {
    let line = line.trim_ascii_end();
    let (mut depth, mut in_string) = (0, false);
    let start = (0..line.len()).rev().find(|&index| {
        match line[index] {
            b'"' if !is_escaped(line, index) => in_string = !in_string,
            b'}' if !in_string => depth += 1,
            b'{' if !in_string => depth -= 1,
            _ => {}
        }
        depth <= 0
    })?;
    // An object after one of these is a piece of the torn record, and a comment holds no record.
    let before = line[..start].trim_ascii_end();
    let is_piece =
        matches!(before, [.., b'"', b':'] | [.., b'[' | b','] | [b'#', ..] | [b'/', b'/', ..]);
    (!is_piece && object_length(&line[start..]) == Some(line.len() - start))
        .then_some(start..line.len())
}

fn is_escaped(text: &[u8], index: usize) -> bool {
    text[..index].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1
}

/// Puts `?` for each byte that is not valid UTF-8.
pub fn repair_encoding(mut line: &mut [u8]) {
    while let Err(error) = str::from_utf8(line) {
        line = &mut line[error.valid_up_to()..];
        line[0] = b'?';
    }
}

/// Cuts the middle out of each very long string, in place, so that no reader makes a copy of it.
pub fn shorten_strings(line: &mut Vec<u8>) {
    let (mut kept, mut from, mut searched) = (0, 0, 0);
    let quote = |line: &[u8], from: usize| {
        let mut quotes = memchr::memchr_iter(b'"', &line[from..]).map(|index| from + index);
        quotes.find(|&index| !is_escaped(line, index))
    };
    while let Some(open) = quote(line, searched)
        && let Some(close) = quote(line, open + 1)
    {
        searched = close + 1;
        if close - open > 2 * STRING_EDGE {
            // A space is never inside an escape, a character or a secret.
            let head = memchr::memrchr(b' ', &line[open..open + STRING_EDGE])
                .map_or(open + 1, |space| open + space);
            let tail = memchr::memchr(b' ', &line[close - STRING_EDGE..close])
                .map_or(close, |space| close - STRING_EDGE + space);
            line.copy_within(from..head, kept);
            (kept, from) = (kept + head - from, tail);
        }
    }
    line.drain(kept..from);
    line.shrink_to_fit();
}

#[cfg(test)]
mod tests {
    use super::*;

    fn records(line: &str) -> (Vec<&str>, bool) {
        let Split { records, has_junk } = split(line.as_bytes());
        (records.into_iter().map(|record| &line[record]).collect(), has_junk)
    }

    #[test]
    fn padding_between_records_is_not_junk() {
        assert_eq!(
            records("\u{feff}{\"a\":1}\0\0 {\"b\":2}\r\n"),
            (vec!["{\"a\":1}", "{\"b\":2}"], false)
        );
    }

    #[test]
    fn the_record_after_a_torn_one_is_kept() {
        assert_eq!(records(r#"{"a":"half{"b":{"c":"\"}"}}"#), (vec![r#"{"b":{"c":"\"}"}}"#], true));
    }

    #[test]
    fn a_piece_of_a_torn_record_is_not_a_record() {
        assert_eq!(records(r#"{"a":{"type":"user"}"#), (vec![], true));
    }

    #[test]
    fn long_strings_keep_their_ends() {
        let long = "x".repeat(3 * STRING_EDGE);
        let mut line = format!(r#"{{"a":"from\" {long} to","b":"{long}","c":1}}"#).into_bytes();
        shorten_strings(&mut line);
        assert_eq!(line, br#"{"a":"from\" to","b":"","c":1}"#);
    }
}
