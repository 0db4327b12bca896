//! What would change in a text.

use similar::{ChangeTag, TextDiff};

use super::{Page, bad, dim, good};

const CONTEXT_LINES: usize = 2;

pub fn show(page: &mut Page, old: &str, new: &str) {
    let diff = TextDiff::from_lines(old, new);
    for (number, hunk) in diff.grouped_ops(CONTEXT_LINES).iter().enumerate() {
        if number > 0 {
            page.line(dim("  ⋮"));
        }
        for change in hunk.iter().flat_map(|operation| diff.iter_changes(operation)) {
            let line = change.value().trim_end();
            match change.tag() {
                ChangeTag::Equal => page.hanging("  ", dim(line)),
                ChangeTag::Delete => page.hanging(bad("- "), bad(line)),
                ChangeTag::Insert => page.hanging(good("+ "), good(line)),
            };
        }
    }
}
