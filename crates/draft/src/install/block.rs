//! Our marked lines inside a file that others write too.

use std::ops::Range;

use patternd_model::PatternId;

use crate::static_regex;

/// A block that a file holds.
pub(super) struct Found {
    /// From the opening mark through the closing mark's line break.
    pub range: Range<usize>,
    /// What stands between the marks, with `\n` line ends. `None` if the closing mark is gone.
    pub text: Option<String>,
}

fn marks(id: &PatternId) -> (String, String) {
    (format!("<!-- patternd:begin {id} -->"), format!("<!-- patternd:end {id} -->"))
}

pub(super) fn find(file: &str, id: &PatternId) -> Option<Found> {
    let (begin, end) = marks(id);
    let start = file.find(&begin)?;
    let Some((inside, after)) = file[start + begin.len()..].split_once(&end) else {
        return Some(Found { range: start..start, text: None });
    };
    let after = after.strip_prefix("\r\n").or(after.strip_prefix('\n')).unwrap_or(after);
    // Formatters put blank lines around comments; that is no hand edit.
    let text = format!("{}\n", inside.replace("\r\n", "\n").trim());
    Some(Found { range: start..file.len() - after.len(), text: Some(text) })
}

/// What goes between `file` and a new block at its end.
pub(super) fn separator(file: &str) -> String {
    let breaks = if file.is_empty() { 0 } else { 2 - usize::from(file.ends_with('\n')) };
    line_end(file).repeat(breaks)
}

/// `file` with the block replaced, or added at the end.
pub(super) fn put(file: &str, id: &PatternId, text: &str) -> String {
    let (begin, end) = marks(id);
    let block = format!("{begin}\n{text}{end}\n").replace('\n', line_end(file));
    match find(file, id) {
        Some(Found { range, .. }) => [&file[..range.start], &block, &file[range.end..]].concat(),
        None => [file, &separator(file), &block].concat(),
    }
}

/// `file` without the block at `range`, or the separator that came with it.
pub(super) fn remove(file: &str, range: Range<usize>, separator: &str) -> String {
    let (before, after) = (&file[..range.start], &file[range.end..]);
    let before = before.strip_suffix(separator).unwrap_or(before);
    if before.is_empty() {
        return after.strip_prefix(line_end(file)).unwrap_or(after).to_owned();
    }
    let joins_lines =
        !before.ends_with('\n') && !after.is_empty() && !after.starts_with(['\r', '\n']);
    [before, if joins_lines { line_end(file) } else { "" }, after].concat()
}

/// What the user wrote: `file` less every block of ours.
pub(crate) fn without_blocks(file: &str) -> String {
    let block = static_regex!(r"(?s)<!-- patternd:begin \S+ -->.*?<!-- patternd:end \S+ -->");
    block.replace_all(file, "").into_owned()
}

fn line_end(file: &str) -> &'static str {
    if file.contains("\r\n") { "\r\n" } else { "\n" }
}
