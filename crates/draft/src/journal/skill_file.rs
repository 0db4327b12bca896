//! A draft as a journal project keeps it, with that system's own front matter.

use jiff::Timestamp;
use patternd_model::{Form, FrontMatter, Pattern, SignatureCluster, sha256_hex};

use crate::render::{description, yaml_name, yaml_text};
use crate::{Draft, inert, static_regex};

/// From this many events on, a skill is given more turns.
const LARGE_CLUSTER: usize = 8;

pub(super) fn render(
    pattern: &Pattern,
    cluster: &SignatureCluster,
    draft: &Draft,
    name: &str,
    detected_at: Timestamp,
) -> String {
    let text = |text: &str| {
        let text = inert::visible(text);
        yaml_text(&inert::line(&static_regex!("-{3,}").replace_all(&text, "--"), Form::Skill))
    };
    let standalone = draft.extends.as_ref().map_or(&draft.text, |extension| &extension.standalone);
    let matter = FrontMatter::parse(standalone).ok();
    let own_description = matter.as_ref().and_then(|matter| matter.text("description"));
    let verb_and_subject = format!("{} {}", cluster.verb, cluster.subject);
    let triggers = [&verb_and_subject].into_iter().chain(pattern.phrases.iter().take(3));

    let mut lines = vec![
        "---".to_owned(),
        format!("name: {}", yaml_name(name)),
        format!("description: {}", text(&own_description.unwrap_or_else(|| description(pattern)))),
        "trigger:".to_owned(),
    ];
    lines.extend(triggers.map(|trigger| format!("  - {}", text(trigger))));
    lines.extend([
        "model: sonnet".to_owned(),
        format!("max_turns: {}", if cluster.members.len() < LARGE_CLUSTER { 10 } else { 25 }),
        "status: draft".to_owned(),
        "provenance:".to_owned(),
        format!("  cluster_id: {}", text(&cluster.cluster_id)),
        format!("  detected_at: '{detected_at:.0}'"),
        "  source_events:".to_owned(),
    ]);
    lines.extend(cluster.members.iter().map(|member| format!("    - {}", text(&member.hash))));
    lines.push(format!("  pattern_observer_score: {:.2}", cluster.score));
    let header = lines.join("\n");
    let body = matter.map_or(standalone.as_str(), |matter| matter.body);
    let digest = digest(&format!("{header}\n---\n{body}"));
    format!("{header}\n  draft_digest: '{digest}'\n---\n{body}")
}

/// A field of the file's `provenance`.
pub(super) fn provenance(file: &str, key: &str) -> Option<String> {
    FrontMatter::parse(file).ok()?.text(&format!("provenance.{key}"))
}

/// Whether the file differs from what we wrote, which its own digest tells.
pub(super) fn is_edited(file: &str) -> bool {
    provenance(file, "draft_digest") != Some(digest(&without_digest(file)))
}

pub(super) fn approved(file: &str, name: &str) -> String {
    let file = static_regex!(r"(?m)^status *:.*draft.*\n").replace(file, "");
    crate::draft::with_name(&file, name)
}

pub(super) fn reopened(file: &str) -> String {
    file.replacen("\nprovenance:", "\nstatus: draft\nprovenance:", 1)
}

fn without_digest(file: &str) -> String {
    static_regex!(r"(?m)^ +draft_digest:.*\n").replace(&file.replace("\r\n", "\n"), "").into_owned()
}

/// Approval changes the name and the status, so neither counts.
fn digest(file: &str) -> String {
    let file = static_regex!(r"(?m)^(?:name|status):.*\n").replacen(file, 2, "");
    sha256_hex(file.as_bytes())[..16].to_owned()
}
