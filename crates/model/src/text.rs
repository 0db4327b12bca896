//! Small text operations that every stage needs.

use std::borrow::Cow;

/// Wraps `text` in a Markdown code span that none of its own backticks can close.
pub fn code_span(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let padding = if longest_run > 0 { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

/// At most `limit` characters, ending in an ellipsis if any were cut.
pub fn shorten(text: &str, limit: usize) -> Cow<'_, str> {
    let mut starts = text.char_indices().map(|(start, _)| start).skip(limit.saturating_sub(1));
    match (starts.next(), starts.next()) {
        (Some(cut), Some(_)) => format!("{}…", text[..cut].trim_end()).into(),
        _ => text.into(),
    }
}

/// `text` without anything that a terminal would act on or that reorders what is shown.
/// Line breaks and tabs stay.
pub fn printable(text: &str) -> Cow<'_, str> {
    let acts = |c: char| {
        (c.is_control() && c != '\n' && c != '\t')
            || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}')
            || matches!(c, '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}')
    };
    if text.contains(acts) { text.replace(acts, "").into() } else { text.into() }
}

/// "1 session", "2 sessions".
pub fn count<N: TryInto<u64> + Copy + std::fmt::Display>(number: N, noun: &str) -> String {
    let ending = if matches!(number.try_into(), Ok(1)) { "" } else { "s" };
    format!("{number} {noun}{ending}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_span_outlasts_the_backticks_inside() {
        assert_eq!(code_span("ls"), "`ls`");
        assert_eq!(code_span("echo ``a``"), "``` echo ``a`` ```");
    }

    #[test]
    fn shortening_counts_characters() {
        assert_eq!(shorten("äöü", 3), "äöü");
        assert_eq!(shorten("äöüß", 3), "äö…");
    }

    #[test]
    fn escapes_and_direction_marks_are_not_printable() {
        assert_eq!(printable("a\u{1b}[2J\u{202e}b\n"), "a[2Jb\n");
    }
}
