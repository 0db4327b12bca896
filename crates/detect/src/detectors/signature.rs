//! Journal entries in the window that share a verb, a subject and nearly all their 3-grams.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use patternd_model::text::code_span;
use patternd_model::{
    Form, Gate, JournalEntry, Kind, Lesson, Pattern, SightingBody, SignatureCluster,
    SignatureMember, sha256_hex,
};

use super::{Clusters, Detector, Finding, Member, Setting, mark};
use crate::words::{phrasing, stem};
use crate::{Checkouts, Session};

const EVENTS: &[&str] = &["wiki-read", "wiki-write", "skill-invoked", "tool-invoke", "user-prompt"];
const STOP_WORDS: &[&str] = &[
    "a", "an", "and", "are", "as", "at", "be", "by", "for", "from", "in", "into", "is", "it",
    "its", "of", "on", "or", "our", "that", "the", "this", "to", "was", "we", "were", "with",
];
const TOP_QUALIFIERS: usize = 5;

/// Entries by their stemmed verb and subject.
#[derive(Default)]
pub(super) struct Signatures(Clusters<(String, String), Entry>);

#[derive(PartialEq)]
struct Entry {
    member: Member,
    journal: JournalEntry,
    verb: String,
    subject: String,
    qualifiers: BTreeSet<String>,
}

impl Detector for Signatures {
    fn update(&mut self, session: &Session, _: &Checkouts) {
        let entries = session.sightings.iter().filter_map(|sighting| match &sighting.body {
            SightingBody::Journal(journal) if EVENTS.contains(&journal.event.as_str()) => {
                Entry::new(Member::new(sighting, &journal.summary), journal)
            }
            _ => None,
        });
        self.0.replace(
            &session.id,
            entries.map(|entry| ((stem(&entry.verb), stem(&entry.subject)), entry)),
        );
    }

    fn findings(&mut self, setting: &Setting) -> Vec<Arc<Finding>> {
        let settings = &setting.context.settings;
        let clusters = self.0.iter().flat_map(|(_, sessions)| {
            let recent =
                sessions.values().flatten().filter(|entry| entry.member.at >= setting.window_start);
            connected(recent, settings.jaccard_threshold)
        });
        let least = settings.min_occurrences as usize;
        let kept = clusters.filter(|cluster| cluster.len() >= least);
        kept.map(|cluster| Arc::new(describe(&cluster))).collect()
    }
}

impl Entry {
    fn new(member: Member, journal: &JournalEntry) -> Option<Self> {
        let summary = without_label(&journal.summary).to_lowercase();
        let words = summary.split(|c: char| !c.is_alphanumeric());
        let words: Vec<_> =
            words.filter(|word| !word.is_empty() && !STOP_WORDS.contains(word)).collect();
        let base_name = || journal.target.rsplit('/').next().unwrap_or_default().to_lowercase();
        let qualifiers = match words.len() {
            0..3 => words.iter().map(|word| word.to_string()).collect(),
            _ => words.windows(3).map(|gram| gram.join(" ")).collect(),
        };
        Some(Self {
            member,
            journal: journal.clone(),
            verb: words.first()?.to_string(),
            subject: words.get(1).map_or_else(base_name, |word| word.to_string()),
            qualifiers,
        })
    }
}

/// "Use Postgres" for "Decision: Use Postgres".
fn without_label(summary: &str) -> &str {
    let is_label = |(label, rest): &(&str, &str)| {
        label.trim().chars().all(char::is_alphabetic)
            && rest.starts_with(' ')
            && !rest.trim().is_empty()
    };
    summary.split_once(':').filter(is_label).map_or(summary, |(_, rest)| rest).trim()
}

/// Union-find over the distinct qualifier sets. Each cluster comes oldest first.
fn connected<'a>(entries: impl Iterator<Item = &'a Entry>, threshold: f64) -> Vec<Vec<&'a Entry>> {
    let mut equal = BTreeMap::<_, Vec<_>>::new();
    entries.for_each(|entry| equal.entry(&entry.qualifiers).or_default().push(entry));
    let sets: Vec<_> = equal.keys().copied().collect();
    let mut frequency = BTreeMap::<&String, usize>::new();
    sets.iter().copied().flatten().for_each(|gram| *frequency.entry(gram).or_default() += 1);

    let mut parents: Vec<_> = (0..sets.len()).collect();
    let mut holders = BTreeMap::<&String, Vec<usize>>::new();
    for (index, set) in sets.iter().enumerate() {
        // Two sets this alike must share one of their rarest few grams, so only those are indexed.
        let mut grams: Vec<_> = set.iter().collect();
        grams.sort_by_key(|gram| frequency[gram]);
        let may_differ = set.len() - (threshold * set.len() as f64).floor() as usize;
        for gram in grams.into_iter().take(may_differ + 1) {
            let others = holders.entry(gram).or_default();
            for &other in others.iter().filter(|&&other| jaccard(set, sets[other]) >= threshold) {
                let (a, b) = (root(&mut parents, index), root(&mut parents, other));
                parents[a.max(b)] = a.min(b);
            }
            others.push(index);
        }
    }
    let mut clusters = vec![Vec::new(); sets.len()];
    for (index, entries) in equal.into_values().enumerate() {
        clusters[root(&mut parents, index)].extend(entries);
    }
    clusters.retain(|cluster| !cluster.is_empty());
    clusters
        .iter_mut()
        .for_each(|cluster| cluster.sort_by_key(|entry| (entry.member.at, entry.member.id)));
    clusters
}

fn root(parents: &mut [usize], mut index: usize) -> usize {
    while parents[index] != index {
        parents[index] = parents[parents[index]];
        index = parents[index];
    }
    index
}

fn jaccard(a: &BTreeSet<String>, b: &BTreeSet<String>) -> f64 {
    let shared = a.intersection(b).count();
    shared as f64 / (a.len() + b.len() - shared) as f64
}

fn describe(entries: &[&Entry]) -> Finding {
    let (first, last) = (entries[0], entries[entries.len() - 1]);
    let span_hours =
        last.member.at.duration_since(first.member.at).as_secs_f64().max(60.0) / 3600.0;
    let mut hashes: Vec<_> = entries.iter().map(|entry| entry.journal.hash.as_str()).collect();
    hashes.sort_unstable();
    let top = |values: Vec<String>| {
        phrasing::by_frequency(values).into_iter().take(TOP_QUALIFIERS).collect::<Vec<_>>()
    };
    let phrases =
        top(entries.iter().map(|entry| without_label(&entry.journal.summary).to_owned()).collect());
    let targets = top(entries
        .iter()
        .map(|entry| entry.journal.target.clone())
        .filter(|target| !target.is_empty())
        .collect());
    let signature = SignatureCluster {
        cluster_id: sha256_hex(hashes.join("\n").as_bytes()),
        verb: first.verb.clone(),
        subject: first.subject.clone(),
        qualifiers_top: top(entries.iter().flat_map(|entry| entry.qualifiers.clone()).collect()),
        members: entries.iter().map(|entry| signature_member(entry)).collect(),
        span_hours,
        score: entries.len() as f64 / span_hours,
    };
    let as_it_stands = || mark(3, "a journal cluster is a candidate as it stands");
    let title = phrasing::title(&phrases[0]);
    let lesson = |entry: &&Entry| {
        Lesson(format!(
            "signature:{}",
            Vec::from_iter(entry.qualifiers.iter().map(String::as_str)).join(",")
        ))
    };
    Finding {
        pattern: Pattern {
            kind: Kind::Signature,
            form: Form::Skill,
            name: phrasing::name(&format!("{} {} pattern", first.verb, first.subject)),
            trigger: format!("When the task is to {}.", phrasing::lower_first(&title)),
            action: format!("{}.", phrasing::sentence(&phrases[0])),
            title,
            notes: targets
                .iter()
                .map(|target| format!("This work has gone to {}.", code_span(target)))
                .collect(),
            phrases,
            gate: Gate {
                specificity: as_it_stands(),
                actionability: as_it_stands(),
                scope_fit: as_it_stands(),
            },
            signature: Some(signature),
            ..Pattern::default()
        },
        members: entries.iter().map(|entry| entry.member.clone()).collect(),
        lessons: entries.iter().map(lesson).collect::<BTreeSet<_>>().into_iter().collect(),
        ..Finding::default()
    }
}

fn signature_member(entry: &Entry) -> SignatureMember {
    let JournalEntry { event, target, summary, hash } = entry.journal.clone();
    SignatureMember { at: entry.member.at, event, target, summary, hash }
}
