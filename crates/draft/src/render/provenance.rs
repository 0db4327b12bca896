//! Where a skill came from. It may be committed, so it quotes nothing from an agent's log.

use jiff::Timestamp;
use patternd_model::text::{count, shorten};
use patternd_model::{Excerpt, Form, Pattern, SignatureCluster};

use crate::inert;

/// How a `PROVENANCE.md` of ours is told from another's.
pub(crate) const SIGNATURE: &str = "Drafted by patternd";

const MOST_ROWS: usize = 20;

pub(crate) fn provenance(pattern: &Pattern, evidence: &[Excerpt], now: Timestamp) -> String {
    let id = cell(pattern.id.as_str());
    let mut text = format!(
        "{SIGNATURE} at {now:.0}. This record is never changed.\n\n\
         - Pattern: {id} ({}, {})\n\
         - Confidence: {:.2}\n",
        pattern.kind, pattern.domain, pattern.confidence,
    );
    text += &match &pattern.signature {
        Some(cluster) => journal_entries(cluster),
        None => sightings(pattern, evidence),
    };
    text + &format!(
        "\n`patternctl show {id}` gives the evidence, `patternctl approve {id}` installs the \
         skill, and `patternctl undo {id}` removes it.\n"
    )
}

fn sightings(pattern: &Pattern, evidence: &[Excerpt]) -> String {
    if evidence.is_empty() {
        return format!("- Origin: {}\n", cell(&pattern.rationale));
    }
    let mut text = format!(
        "- Evidence: {} in {} on {}, from {} to {}\n\n| Time | Agent | Session |\n|---|---|---|\n",
        count(pattern.occurrences, "sighting"),
        count(pattern.sessions, "session"),
        count(pattern.days, "day"),
        pattern.first_seen.strftime("%F"),
        pattern.last_seen.strftime("%F"),
    );
    for Excerpt { at, agent, session, .. } in &evidence[evidence.len().saturating_sub(MOST_ROWS)..]
    {
        text += &format!("| {at:.0} | {} | {} |\n", cell(agent.as_str()), cell(session.as_str()));
    }
    text
}

fn journal_entries(cluster: &SignatureCluster) -> String {
    let mut text = format!(
        "- Cluster: {}\n- Score: {:.2} ({} in {:.1} h)\n\n\
         | TS | Event | Target | Summary | Hash |\n|---|---|---|---|---|\n",
        cell(&cluster.cluster_id),
        cluster.score,
        count(cluster.members.len(), "event"),
        cluster.span_hours,
    );
    for member in &cluster.members {
        let cells = [&member.event, &member.target, &member.summary, &member.hash].map(|c| cell(c));
        text += &format!("| {:.0} | {} |\n", member.at, cells.join(" | "));
    }
    text
}

fn cell(text: &str) -> String {
    inert::line(&shorten(text, 200), Form::Skill).replace('|', "\\|")
}
