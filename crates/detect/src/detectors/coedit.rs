//! Files that change together over many days, other than a file and its test or header.

use std::collections::BTreeMap;
use std::sync::Arc;

use patternd_model::text::code_span;
use patternd_model::{Gate, Kind, Lesson, Pattern, RunResult, SightingBody};

use super::{BySession, Clusters, Detector, Finding, Member, Setting, mark};
use crate::{Checkouts, Session};

/// A session that changes more files than this is a sweep, and says nothing of any pair.
const MOST_FILES: usize = 30;
const LEAST_SESSIONS: usize = 3;
/// Among many pairs, some share three or four sessions by chance.
const SURE_SESSIONS: usize = 5;
const LEAST_DAYS: usize = 3;
/// Of the sessions that change either file, the share that must change both.
const LEAST_OVERLAP: f64 = 0.6;
/// Files in one folder change together anyway, so they have to be inseparable.
const LEAST_OVERLAP_OF_NEIGHBOURS: f64 = 0.9;
const TEST_MARKS: &[&str] = &["test", "tests", "spec", "specs", "stories", "snap"];

/// For each file, its first edit in each session.
#[derive(Default)]
pub(super) struct Coedits {
    edits: Clusters<String, Member>,
    findings: Option<Vec<Arc<Finding>>>,
}

impl Detector for Coedits {
    fn update(&mut self, session: &Session, checkouts: &Checkouts) {
        let mut edited = BTreeMap::new();
        for sighting in &session.sightings {
            let SightingBody::Edit(edit) = &sighting.body else { continue };
            for path in edit.paths.iter().filter(|_| edit.result == RunResult::Succeeded) {
                edited.entry(path).or_insert(sighting);
            }
        }
        let relative =
            edited.into_iter().map(|(path, sighting)| (checkouts.relative(path), sighting));
        let own: BTreeMap<_, _> =
            relative.filter(|(path, _)| !path.starts_with(['/', '~']) && !is_test(path)).collect();
        let members = own.iter().filter(|_| own.len() <= MOST_FILES);
        if self.edits.replace(
            &session.id,
            members.map(|(path, sighting)| (path.to_string(), Member::new(sighting, path))),
        ) {
            self.findings = None;
        }
    }

    fn findings(&mut self, _: &Setting) -> Vec<Arc<Finding>> {
        self.findings.get_or_insert_with(|| pairs(&self.edits)).clone()
    }
}

fn pairs(edits: &Clusters<String, Member>) -> Vec<Arc<Finding>> {
    let mut by_session = BTreeMap::<_, Vec<_>>::new();
    for (path, sessions) in edits.iter().filter(|(_, sessions)| sessions.len() >= LEAST_SESSIONS) {
        sessions.iter().for_each(|(session, members)| {
            by_session.entry(session).or_default().push((path, &members[0]))
        });
    }
    let mut together = BTreeMap::<_, Vec<&Member>>::new();
    for files in by_session.values() {
        for (index, (a, first)) in files.iter().enumerate() {
            for (b, second) in &files[index + 1..] {
                together.entry((*a, *b)).or_default().push(if first.at > second.at {
                    first
                } else {
                    second
                });
            }
        }
    }
    let sessions = |path| edits.get(path).map_or(0, BySession::len);
    let related = together.into_iter().filter_map(|((a, b), members)| {
        let overlap = members.len() as f64 / (sessions(a) + sessions(b) - members.len()) as f64;
        let ((folder_a, name_a), (folder_b, name_b)) = (split(a), split(b));
        let least = if folder_a == folder_b { LEAST_OVERLAP_OF_NEIGHBOURS } else { LEAST_OVERLAP };
        let is_header = name_a == name_b
            && (folder_a == folder_b
                || a.ends_with(".h")
                || b.ends_with(".h")
                || a.ends_with(".hpp")
                || b.ends_with(".hpp"));
        (members.len() >= LEAST_SESSIONS && overlap >= least && !is_header)
            .then(|| Arc::new(describe(a, b, &members, overlap, name_a == name_b)))
    });
    related.collect()
}

fn describe(a: &str, b: &str, members: &[&Member], overlap: f64, are_namesakes: bool) -> Finding {
    let short = |path: &str| {
        code_span(if are_namesakes { path } else { path.rsplit('/').next().unwrap_or(path) })
    };
    let excerpt: Arc<str> = format!("{a} and {b}").into();
    let mut finding = Finding {
        pattern: Pattern {
            kind: Kind::Coedit,
            title: format!("Keep {} and {} in step", short(a), short(b)),
            trigger: format!("When you change {} or {}.", code_span(a), code_span(b)),
            action: format!(
                "When you change {} or {}, check whether the other needs the same change.",
                code_span(a),
                code_span(b)
            ),
            files: vec![a.to_owned(), b.to_owned()],
            ..Pattern::default()
        },
        members: members
            .iter()
            .map(|member| Member { excerpt: Arc::clone(&excerpt), ..(*member).clone() })
            .collect(),
        lessons: vec![Lesson(format!("coedit:{a}+{b}"))],
        ..Finding::default()
    };
    let days = finding.days();
    finding.pattern.gate = Gate {
        specificity: match overlap >= 0.75 && members.len() >= SURE_SESSIONS || are_namesakes {
            true => mark(4, "neither file changes much without the other"),
            false => mark(2, "two busy files could overlap this much by chance"),
        },
        actionability: mark(3, "it names the file to check, but not the edit"),
        scope_fit: match days >= LEAST_DAYS {
            true => mark(4, "it holds over several days"),
            false => mark(2, "a day or two of it is one feature being built"),
        },
    };
    finding
}

/// The folder, and the file's name up to its first dot.
fn split(path: &str) -> (&str, &str) {
    let (folder, file) = path.rsplit_once('/').unwrap_or(("", path));
    (folder, file.split('.').next().unwrap_or(file))
}

fn is_test(path: &str) -> bool {
    path.split(['/', '.', '_', '-'])
        .any(|part| TEST_MARKS.contains(&part) || part.ends_with("Test") || part.ends_with("Tests"))
}
