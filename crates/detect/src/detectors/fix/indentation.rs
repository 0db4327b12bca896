//! Edits that keep missing because the text to replace was indented with tabs.

use patternd_model::{Gate, Indent, Kind, Lesson, Pattern, RunResult, SightingBody};

use crate::detectors::{Clusters, Finding, Member, mark};
use crate::{Checkouts, Session};

const LEAST_SESSIONS: usize = 4;
/// An edit misses now and then anywhere. One in twenty is a pattern.
const LEAST_MISS_RATE: f64 = 0.05;

/// Each edit of tab-indented text, by whether it missed.
#[derive(Default)]
pub(super) struct Indentation(Clusters<bool, Option<Member>>);

impl Indentation {
    pub fn update(&mut self, session: &Session, checkouts: &Checkouts) {
        let edits = session.sightings.iter().filter_map(|sighting| {
            let SightingBody::Edit(edit) = &sighting.body else { return None };
            let path = edit.paths.first().filter(|_| edit.indent == Some(Indent::Tabs))?;
            let miss = match &edit.result {
                RunResult::Failed(lines) => lines.first().filter(|line| line.contains("not found")),
                _ => None,
            };
            let member = miss.map(|line| {
                Member::new(sighting, &format!("{} → {line}", checkouts.relative(path)))
            });
            Some((member.is_some(), member))
        });
        self.0.replace(&session.id, edits);
    }

    pub fn finding(&self) -> Option<Finding> {
        let missed = self.0.get(&true).filter(|sessions| sessions.len() >= LEAST_SESSIONS)?;
        let members: Vec<_> = missed.values().flatten().flatten().cloned().collect();
        let hits = self.0.get(&false).map_or(0, |sessions| sessions.values().map(<[_]>::len).sum());
        let pattern = Pattern {
            kind: Kind::Fix,
            title: "Copy the tabs exactly when you edit".into(),
            trigger: "When you replace text in a file.".into(),
            action: "Files here are indented with tabs, and edits keep missing on whitespace. Copy the exact tabs from a fresh read, and match on one short line where you can.".into(),
            gate: Gate {
                specificity: mark(3, "it names the cause, but no command"),
                actionability: mark(3, "it says how to write the edit"),
                scope_fit: mark(4, "the indentation is this project's"),
            },
            ..Pattern::default()
        };
        let is_frequent = members.len() as f64 >= LEAST_MISS_RATE * (hits + members.len()) as f64;
        is_frequent.then(|| Finding {
            pattern,
            members,
            lessons: vec![Lesson("fix:edit tabs".into())],
            ..Finding::default()
        })
    }
}
