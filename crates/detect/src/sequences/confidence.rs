//! A sequence's confidence: four weighted terms and two boosts.

use jiff::Timestamp;
use patternd_model::figures::rounded;
use patternd_model::text::count;
use patternd_model::{ConfidencePart, RunResult, SightingBody, StepKind, Surroundings};

use super::{Corpus, Occurrence, Sequence};
use crate::Project;

const ENOUGH_SESSIONS: f64 = 5.0;
const HALF_LIFE_DAYS: f64 = 7.0;
const PROVEN_USES: usize = 3;
const PROVEN_SUCCESS: f64 = 0.7;
/// Words that a skill's name may share with any step by accident.
const VAGUE_WORDS: [&str; 9] =
    ["run", "mcp", "use", "get", "add", "create", "list", "read", "write"];

/// What the confidence of any of a project's sequences depends on.
pub(crate) struct Scorer<'a> {
    domains: &'a [String],
    proven_skills: Vec<&'a str>,
    now: Timestamp,
}

impl<'a> Scorer<'a> {
    pub fn new(project: &Project, surroundings: &'a Surroundings, now: Timestamp) -> Self {
        let skills = surroundings.external_skills.iter().map(String::as_str);
        let proven_skills = skills.filter(|skill| is_proven(skill, project)).collect();
        Self { domains: &surroundings.mental_domains, proven_skills, now }
    }

    /// The confidence, and the parts that add up to it before it is capped at 1.
    pub fn score(
        &self,
        corpus: &Corpus,
        sequence: &Sequence,
        length: usize,
    ) -> (f64, Vec<ConfidencePart>) {
        let sessions = sequence.sessions();
        let is_clean =
            |at: &Occurrence| corpus.spelled(&sequence.symbols, *at).iter().all(|it| !it.failed);
        let clean = sequence.once_a_session().filter(is_clean).count();
        let ends = |at: &Occurrence| corpus.sighting(*at, &corpus.items(at.strand)[at.last]).at;
        let last_seen = sequence.occurrences.iter().map(ends).max().unwrap_or(self.now);
        let days = self.now.duration_since(last_seen).as_hours().max(0) / 24;

        let mut parts = vec![
            part(
                "occurrences",
                0.4 * (sessions as f64 / ENOUGH_SESSIONS).min(1.0),
                count(sessions, "session"),
            ),
            part("length", 0.2 * length_score(length), count(length, "step")),
            part(
                "success rate",
                0.25 * clean as f64 / sessions.max(1) as f64,
                format!("no step failed in {clean} of {}", count(sessions, "session")),
            ),
            part(
                "recency",
                0.15 * 0.5_f64.powf(days as f64 / HALF_LIFE_DAYS),
                if days == 0 {
                    "last run within a day".into()
                } else {
                    format!("last run {} ago", count(days, "day"))
                },
            ),
        ];
        parts.extend(self.boosts(corpus, sequence));
        (rounded(parts.iter().map(|part| part.value).sum::<f64>().min(1.0)), parts)
    }

    fn boosts(&self, corpus: &Corpus, sequence: &Sequence) -> Vec<ConfidencePart> {
        let names = corpus.names(sequence);
        let files = if self.domains.is_empty() { Vec::new() } else { corpus.files(sequence, 1) };
        let touched = || names.iter().copied().chain(files.iter().map(String::as_str));
        let domain =
            self.domains.iter().find(|domain| touched().any(|text| mentions(text, domain)));
        let skill = self.proven_skills.iter().find(|skill| {
            let is_telling =
                |word: &String| word.len() > 2 && !VAGUE_WORDS.contains(&word.as_str());
            let mut own = words(skill).into_iter().filter(is_telling);
            own.any(|word| names.iter().any(|name| words(name).contains(&word)))
        });
        let boosts = [
            domain.map(|domain| part("mental model", 0.1, format!("touches the domain {domain}"))),
            skill.map(|skill| {
                part("proven skill", 0.05, format!("matches {skill}, from Skills.sh"))
            }),
        ];
        boosts.into_iter().flatten().collect()
    }
}

fn part(name: &str, value: f64, reason: String) -> ConfidencePart {
    ConfidencePart { name: name.into(), value: rounded(value), reason }
}

fn length_score(length: usize) -> f64 {
    match length {
        0 | 1 => 0.5,
        2 => 0.7,
        3..=5 => 1.0,
        _ => (1.0 - 0.1 * (length - 5) as f64).max(0.5),
    }
}

fn is_proven(skill: &str, project: &Project) -> bool {
    let is_it = |name: &str| name.trim_start_matches('/') == skill;
    let sightings = project.sessions().flat_map(|session| &session.sightings);
    let uses = sightings.filter_map(|sighting| match &sighting.body {
        SightingBody::SkillUse(name) => is_it(name).then_some(true),
        SightingBody::Run(run) => {
            run.steps.first().filter(|step| step.kind == StepKind::Skill && is_it(&step.name))?;
            Some(!matches!(run.result, RunResult::Failed(_) | RunResult::Refused))
        }
        _ => None,
    });
    let (all, good) = uses.fold((0, 0), |(all, good), ok| (all + 1, good + usize::from(ok)));
    all >= PROVEN_USES && good as f64 >= PROVEN_SUCCESS * all as f64
}

/// Whether `name` stands in `text` as whole words, in any casing, singular or plural.
fn mentions(text: &str, name: &str) -> bool {
    let name = words(name);
    let same = |(a, b): (&String, &String)| a.trim_end_matches('s') == b.trim_end_matches('s');
    !name.is_empty() && words(text).windows(name.len()).any(|run| run.iter().zip(&name).all(same))
}

/// Lower-case words, split at punctuation and at the humps of camel case.
fn words(text: &str) -> Vec<String> {
    let letters: Vec<char> = text.chars().collect();
    let joined = |a: &char, b: &char| {
        a.is_alphanumeric() && b.is_alphanumeric() && !(a.is_lowercase() && b.is_uppercase())
    };
    let runs = letters.chunk_by(joined).filter(|run| run[0].is_alphanumeric());
    runs.map(|run| run.iter().collect::<String>().to_lowercase()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_domain_is_mentioned_only_as_whole_words() {
        assert!(mentions("src/line_items/sum.rs", "LineItem"));
        assert!(mentions("web/InvoiceList.tsx", "Invoice"));
        assert!(!mentions("src/border.css", "Order"));
    }
}
