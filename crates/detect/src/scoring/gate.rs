//! Counts a finding's evidence, and decides whether it is a candidate.

use jiff::Timestamp;
use patternd_model::figures::rounded;
use patternd_model::text::count;
use patternd_model::{
    Detected, Kind, Pattern, PatternId, ProjectRoot, RecordId, Review, SightingId,
};

use super::confidence;
use super::domain::domain_of;
use crate::Context;
use crate::detectors::{Finding, Member};
use crate::steps::safety::{Risk, risk};
use crate::words::phrasing;

pub(crate) const PASS_MARK: u8 = 3;

/// How much evidence a candidate needs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Threshold {
    Recurring,
    /// The user asked what a single session teaches.
    OneSession,
}

pub(crate) fn judge(
    finding: &Finding,
    root: &ProjectRoot,
    context: &Context,
    now: Timestamp,
    threshold: Threshold,
) -> Detected {
    let mut members: Vec<_> = finding.members.iter().collect();
    members.sort_by_key(|member| (member.at, member.id));
    members.dedup_by_key(|member| member.id);
    let mut pattern = counted(finding, &members, root);

    if pattern.confidence_parts.is_empty() {
        pattern.confidence_parts = confidence::parts(&pattern, finding);
        pattern.confidence = pattern.confidence_parts.iter().map(|part| part.value).sum();
    }
    pattern.confidence = rounded(pattern.confidence.clamp(0.0, 1.0));
    pattern.state = confidence::state(&pattern, now);
    let missing = missing_evidence(&pattern, context).filter(|_| threshold == Threshold::Recurring);
    pattern.below_threshold = missing.is_some();
    let objection = missing.or_else(|| objection(&pattern, finding, context, threshold));
    pattern.review = if objection.is_none() { Review::Pending } else { Review::None };
    pattern.rationale = objection.unwrap_or_else(|| {
        format!("A candidate: {}, and it passes the gate's three marks.", pattern.saved)
    });

    // A workflow's own formula already counts its age.
    let freshness = confidence::freshness(pattern.last_seen, now);
    if pattern.kind != Kind::Workflow {
        pattern.confidence = rounded(pattern.confidence * freshness);
    }
    pattern.rank = rounded(savings(&pattern) * freshness);
    Detected {
        pattern,
        members: members.iter().map(|member| member.id).collect(),
        evidence: members.iter().map(|member| member.to_excerpt()).collect(),
        lessons: finding.lessons.clone(),
    }
}

fn counted(finding: &Finding, members: &[&Member], root: &ProjectRoot) -> Pattern {
    let mut pattern = finding.pattern.clone();
    let earliest = members.first().map_or(SightingId(RecordId(0), 0), |member| member.id);
    pattern.id = PatternId::new(pattern.kind, root, earliest);
    pattern.project = root.clone();
    pattern.occurrences = members.len() as u32;
    pattern.sessions = finding.sessions() as u32;
    pattern.days = finding.days() as u32;
    pattern.first_seen = members.first().map(|member| member.at).unwrap_or_default();
    pattern.last_seen = members.last().map(|member| member.at).unwrap_or_default();
    for member in members {
        *pattern.agents.entry(member.origin.agent.clone()).or_default() += 1;
    }
    if pattern.name.is_empty() {
        pattern.name = phrasing::name(&pattern.title);
    }
    pattern.domain = domain_of(
        &[&pattern.title[..], &pattern.title, &pattern.trigger, &pattern.steps.join(" ")].join(" "),
    );
    pattern.needs_confirmation =
        pattern.steps.iter().filter(|step| risk(step) > Risk::None).cloned().collect();
    let spread =
        format!("{} on {}", count(pattern.sessions, "session"), count(pattern.days, "day"));
    pattern.saved = match pattern.kind {
        Kind::Fix if finding.agreeing.iter().any(|kind| *kind != Kind::Workflow) => {
            format!("failed or was set right in {spread}")
        }
        Kind::Fix => format!("failed in {spread}"),
        Kind::Request => format!("asked for in {spread}"),
        Kind::Correction => format!("said in {spread}"),
        Kind::Preference => format!("set right in {spread}"),
        Kind::Workflow => format!("run in {spread}"),
        Kind::Coedit => format!("changed together in {spread}"),
        Kind::Signature => format!(
            "recorded {} on {}",
            count(pattern.occurrences, "time"),
            count(pattern.days, "day")
        ),
    };
    pattern
}

/// Why there is no pattern yet.
fn missing_evidence(pattern: &Pattern, context: &Context) -> Option<String> {
    let needed = context.settings.min_occurrences;
    match pattern.kind {
        Kind::Fix | Kind::Correction | Kind::Preference => (pattern.sessions < 2).then(|| {
            "No pattern yet: this is a first strike. A second, in another session, makes it one.".into()
        }),
        _ => (pattern.occurrences < needed).then(|| {
            format!("No pattern yet: seen {}, and it takes {needed}.", count(pattern.occurrences, "time"))
        }),
    }
}

/// Why a pattern is not a candidate.
fn objection(
    pattern: &Pattern,
    finding: &Finding,
    context: &Context,
    threshold: Threshold,
) -> Option<String> {
    if pattern.kind == Kind::Signature {
        return None;
    }
    if let Some(veto) = &finding.veto {
        return Some(format!("Not a candidate. {veto}"));
    }
    if let Some(coverage) =
        pattern.covered_by.as_ref().filter(|coverage| coverage.missing.is_empty())
    {
        return Some(match &coverage.skill {
            Some(skill) => {
                format!("Not a candidate: it is covered by the skill {skill} ({}).", coverage.path)
            }
            None => format!(
                "Not a candidate: it is covered by {}, which the agent is ignoring. Reword it there.",
                coverage.path
            ),
        });
    }
    if threshold == Threshold::Recurring && pattern.sessions < 2 {
        return Some(
            "Not a candidate yet: all of it happened in one session, and it takes two.".into(),
        );
    }
    let gate = &pattern.gate;
    let marks = [
        ("specificity", &gate.specificity),
        ("actionability", &gate.actionability),
        ("scope fit", &gate.scope_fit),
    ];
    if let Some((name, mark)) = marks.iter().find(|(_, mark)| mark.score < PASS_MARK) {
        return Some(format!(
            "Not a candidate: {name} is {} of 5, and it takes {PASS_MARK}: {}.",
            mark.score, mark.reason
        ));
    }
    let needed = context.settings.min_confidence;
    (threshold == Threshold::Recurring && pattern.confidence < needed).then(|| {
        format!("Not a candidate yet: confidence is {:.2}, and it takes {needed:.2}. More sessions would raise it.", pattern.confidence)
    })
}

/// What the lesson would have saved since its first session, weighted by how good its draft is.
fn savings(pattern: &Pattern) -> f64 {
    if let Some(signature) = &pattern.signature {
        return signature.score.ln_1p();
    }
    // Having to speak up costs the user more than a failed call costs the agent.
    let cost = match pattern.kind {
        Kind::Correction | Kind::Preference => 1.5,
        Kind::Request | Kind::Fix => 1.0,
        Kind::Workflow | Kind::Coedit | Kind::Signature => 0.3,
    };
    let occasions = f64::from(pattern.sessions + pattern.days) / 2.0 - 0.5;
    let gate = &pattern.gate;
    let quality = [&gate.specificity, &gate.actionability, &gate.scope_fit]
        .map(|mark| f64::from(mark.score) / 4.0);
    cost * occasions * quality.iter().product::<f64>()
}
