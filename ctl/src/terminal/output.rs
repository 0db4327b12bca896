//! Writing to the standard streams. A closed pipe comes back as an error, never a panic.

use std::env;
use std::io::{self, IsTerminal, Write};

use patternd_model::text::printable;
use serde::Serialize;

/// Prints text of our own, such as a completion script, exactly as it is.
pub fn print_raw(text: impl AsRef<[u8]>) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_ref())?;
    stdout.flush()
}

pub fn print_json(document: &impl Serialize) -> io::Result<()> {
    print_raw(escape_unprintable(&serde_json::to_string_pretty(document)?) + "\n")
}

pub(super) fn print_aside(text: &str) {
    // There is nowhere left to report a failure.
    let _ = io::stderr().write_all(text.as_bytes());
}

pub(super) fn colours(stream: &impl IsTerminal) -> bool {
    stream.is_terminal()
        && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && env::var_os("TERM").is_none_or(|name| name != "dumb")
}

pub(super) fn columns() -> usize {
    let measured = || console::Term::stdout().size_checked().map(|(_, columns)| columns.into());
    let declared = || env::var("COLUMNS").ok()?.parse().ok();
    measured().or_else(declared).unwrap_or(80).max(40)
}

pub(super) fn rows() -> Option<usize> {
    console::Term::stdout().size_checked().map(|(rows, _)| rows.into())
}

/// JSON escapes the ASCII controls, but a terminal also acts on some characters beyond them.
fn escape_unprintable(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        if printable(character.encode_utf8(&mut [0; 4])).is_empty() {
            let mut units = [0; 2];
            escaped
                .extend(character.encode_utf16(&mut units).iter().map(|u| format!("\\u{u:04x}")));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_keeps_its_value_without_showing_a_control() {
        let value = "é\u{9b}2J\u{202e}\u{e0041}";
        let json = escape_unprintable(&serde_json::to_string(value).unwrap());
        assert_eq!(json, r#""é\u009b2J\u202e\udb40\udc41""#);
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), value);
    }
}
