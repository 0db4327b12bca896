//! Text from logs as HTML. The template escapes it; only code spans become markup.

use maud::{Markup, html};
use patternd_model::text::{printable, split_at_code_span};

pub fn inline(markdown: &str) -> Markup {
    let text = printable(markdown);
    let mut pieces = Vec::new();
    let mut rest = &*text;
    while let Some((before, code, after)) = split_at_code_span(rest) {
        pieces.push((before, code.trim_matches('`')));
        rest = after;
    }
    html! {
        @for (before, span) in pieces { (before) code { (span.trim()) } }
        (rest)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_code_spans_become_markup() {
        let html = super::inline("<b>\x1b `a<i>` and `` `x` `` or `").into_string();
        assert_eq!(html, "&lt;b&gt; <code>a&lt;i&gt;</code> and <code>`x`</code> or `");
    }
}
