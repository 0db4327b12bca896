//! Adds our hook to Claude Code's `settings.json` and takes it out, leaving every other byte.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::{Result, ensure};
use serde::Serialize;
use serde_json::ser::PrettyFormatter;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::hook::is_our_command;

const TIMEOUT_SECONDS: u32 = 5;

/// A value in the text, and the key that it stands under, if any.
#[derive(Clone, Copy)]
struct Node<'a> {
    key: Option<&'static str>,
    raw: &'a str,
}

pub fn with_hook(text: Option<&str>, command: &str) -> Result<String> {
    let hook = json!({"type": "command", "command": command, "timeout": TIMEOUT_SECONDS});
    let group = json!({"matcher": "startup", "hooks": [hook]});
    let Some(text) = text.filter(|text| !text.trim().is_empty()) else {
        return Ok(format!("{:#}\n", json!({"hooks": {"SessionStart": [group]}})));
    };
    let root = Node::root(text)?;
    if let Some([.., ours]) = path_to_hook(root)?
        && let Some(old) = ours.member("command")?
    {
        return Ok(splice(text, old.range_in(text), &json!(command).to_string()));
    }
    let Some(events) = root.member("hooks")? else {
        return append(text, root, Some("hooks"), &json!({"SessionStart": [group]}));
    };
    match events.member("SessionStart")? {
        Some(groups) => append(text, groups, None, &group),
        None => append(text, events, Some("SessionStart"), &json!([group])),
    }
}

/// `None` when the file held nothing else.
pub fn without_hook(text: Option<&str>) -> Result<Option<String>> {
    let Some(text) = text.filter(|text| text.contains("patternctl")) else {
        return Ok(text.map(str::to_owned));
    };
    let Some(path) = path_to_hook(Node::root(text)?)? else { return Ok(Some(text.to_owned())) };
    let [events, groups, group, hooks, hook] = path;
    let lowest = if hooks.elements()?.len() > 1 { vec![hook] } else { vec![group, groups, events] };
    for node in lowest {
        let Range { start, end } = node.range_in(text);
        let start =
            node.key.and_then(|key| text[..start].rfind(&format!("\"{key}\""))).unwrap_or(start);
        let (before, after) = (text[..start].trim_end(), text[end..].trim_start());
        let cut = if let Some(kept) = before.strip_suffix(',') {
            kept.len()..end
        } else if let Some(next) = after.strip_prefix(',') {
            start..text.len() - next.trim_start().len()
        } else if text[end..].starts_with([']', '}']) {
            // Only `append` puts a lone child against the bracket: the user's container was empty.
            start..end
        } else {
            continue;
        };
        return without_hook(Some(&splice(text, cut, "")));
    }
    Ok(None)
}

/// From `hooks` through `SessionStart`, a group and its `hooks` to our entry.
fn path_to_hook(root: Node<'_>) -> Result<Option<[Node<'_>; 5]>> {
    let Some(events) = root.member("hooks")? else { return Ok(None) };
    let Some(groups) = events.member("SessionStart")? else { return Ok(None) };
    for group in groups.elements()? {
        let Some(hooks) = group.member("hooks")? else { continue };
        for hook in hooks.elements()? {
            let entry: Value = serde_json::from_str(hook.raw)?;
            if entry["command"].as_str().is_some_and(is_our_command) {
                return Ok(Some([events, groups, group, hooks, hook]));
            }
        }
    }
    Ok(None)
}

/// `text` with one more child in `container`, indented like its neighbours.
fn append(text: &str, container: Node, key: Option<&str>, value: &Value) -> Result<String> {
    let inside = &container.raw[1..container.raw.len() - 1];
    let lead = &inside[..inside.len() - inside.trim_start().len()];
    let key = key.map_or(String::new(), |key| format!("\"{key}\": "));
    let closing = container.range_in(text).end - 1;
    // Our own brackets always have space inside them, by which `without_hook` knows them.
    let lines = pretty(text, value)?;
    let on_one_line = || lines.lines().map(str::trim).collect::<Vec<_>>().join(" ");
    if inside.trim().is_empty() {
        return Ok(splice(text, closing..closing, &format!("{key}{}", on_one_line())));
    }
    let child = if lead.contains('\n') { lines.replace('\n', lead) } else { on_one_line() };
    let end = text[..closing].trim_end().len();
    Ok(splice(text, end..end, &format!(",{lead}{key}{child}")))
}

/// With the indentation of the first indented line of `text`.
fn pretty(text: &str, value: &Value) -> Result<String> {
    let mut indents = text.lines().map(|line| &line[..line.len() - line.trim_start().len()]);
    let indent = indents.find(|indent| !indent.is_empty()).unwrap_or("  ");
    let mut out = Vec::new();
    let formatter = PrettyFormatter::with_indent(indent.as_bytes());
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut out, formatter))?;
    Ok(String::from_utf8(out)?)
}

fn splice(text: &str, range: Range<usize>, new: &str) -> String {
    [&text[..range.start], new, &text[range.end..]].concat()
}

impl<'a> Node<'a> {
    fn root(text: &'a str) -> Result<Self> {
        let raw: &RawValue = serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
        Ok(Self { key: None, raw: raw.get() })
    }

    fn member(self, key: &'static str) -> Result<Option<Self>> {
        ensure!(self.raw.starts_with('{'), "expected an object that could hold `{key}`");
        let members: BTreeMap<String, &RawValue> = serde_json::from_str(self.raw)?;
        Ok(members.get(key).map(|raw| Self { key: Some(key), raw: raw.get() }))
    }

    fn elements(self) -> Result<Vec<Self>> {
        ensure!(self.raw.starts_with('['), "`{}` is not a list", self.key.unwrap_or_default());
        let elements: Vec<&RawValue> = serde_json::from_str(self.raw)?;
        Ok(elements.into_iter().map(|raw| Self { key: None, raw: raw.get() }).collect())
    }

    /// Raw values borrow from the text that they were parsed from.
    fn range_in(self, text: &str) -> Range<usize> {
        let start = self.raw.as_ptr().addr() - text.as_ptr().addr();
        start..start + self.raw.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const COMMAND: &str = "'/opt/my tools/patternctl' hook";

    #[test]
    fn the_hook_goes_in_once_and_comes_out_without_a_trace() {
        let theirs = r#"{"hooks": [{"type": "command", "command": "date"}]}"#;
        for original in [
            None,
            Some("{}"),
            Some("{\n}\n"),
            Some("\u{feff}{\r\n\t\"z\": 1.50,\r\n\t\"a\" : \"\\u00e9\"\r\n}\r\n"),
            Some(r#"{"model":"x"}"#),
            Some("{\n  \"hooks\": {}\n}"),
            Some("{\n  \"hooks\": {\n    \"Stop\": []\n  },\n  \"b\": 1\n}"),
            Some("{\"hooks\": {\"SessionStart\": [ ]}}"),
            Some(&format!("{{\"hooks\": {{\"SessionStart\": [\n  {theirs}\n]}}}}")),
        ] {
            let added = with_hook(original, COMMAND).unwrap();
            let parsed: Value = serde_json::from_str(added.trim_start_matches('\u{feff}')).unwrap();
            let ours = parsed["hooks"]["SessionStart"].as_array().unwrap().last().unwrap();
            assert_eq!(ours["hooks"][0]["command"], COMMAND);
            assert_eq!(with_hook(Some(&added), COMMAND).unwrap(), added);
            assert_eq!(without_hook(Some(&added)).unwrap().as_deref(), original, "{added}");
        }
    }

    #[test]
    fn a_hook_that_the_user_put_beside_ours_stays() {
        let text = r#"{"hooks":{"SessionStart":[{"hooks":[{"command":"patternctl hook"}, {"command":"date"}]}]}}"#;
        let expected = r#"{"hooks":{"SessionStart":[{"hooks":[{"command":"date"}]}]}}"#;
        assert_eq!(without_hook(Some(text)).unwrap().unwrap(), expected);
    }

    #[test]
    fn settings_of_another_shape_are_refused() {
        for text in ["[]", "{\"hooks\": 1}", "{\"hooks\": {\"SessionStart\": {}}}", "{\"a\": 1,}"] {
            assert!(with_hook(Some(text), COMMAND).is_err(), "{text}");
        }
    }
}
