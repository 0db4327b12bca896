//! One failure: the step at fault, its signature, and the clusters that it belongs to.

use std::sync::Arc;

use patternd_model::{Run, RunResult, SightingBody, Step};

use super::cause::{self, Cause, is_hinted_at, names};
use super::recovery::{Recovery, recovery};
use crate::detectors::Member;
use crate::steps::{Change, Role, command_line, role};
use crate::{Checkouts, Session};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Key {
    Signature(String),
    /// Errors worded differently, which all name the folder that was then cleared.
    Cleanup(String),
    /// Errors worded differently, which the same variable ended.
    Variable(Change),
    /// Errors that start alike, and that one remedy ended unaided.
    Outline(String, String),
}

#[derive(Debug, PartialEq)]
pub(super) struct Strike {
    pub member: Member,
    pub step: Step,
    /// The line that names the cause.
    pub line: String,
    pub cause: Cause,
    pub signature: String,
    /// `None` if the job never succeeded in this session.
    pub recovery: Option<Recovery>,
}

impl Strike {
    pub fn keys(&self) -> impl Iterator<Item = Key> {
        let between = self.recovery.iter().flat_map(|recovery| &recovery.between);
        let cleanups =
            between.filter(|(name, _)| name.starts_with("rm ") && self.line.contains(&name[3..]));
        let changes = self.recovery.iter().flat_map(|recovery| &recovery.changes);
        let variables = changes.filter(
            |change| matches!(change, Change::SetsVariable(name) if self.step.variables.is_empty() && is_hinted_at(name, &self.line)),
        );
        let by_remedy = cleanups
            .map(|(name, _)| Key::Cleanup(name.clone()))
            .chain(variables.cloned().map(Key::Variable));
        let unaided = self.recovery.iter().filter(|recovery| !recovery.edited);
        let remedies = unaided.flat_map(|each| {
            each.changes
                .iter()
                .map(Change::key)
                .chain(each.between.iter().map(|(name, _)| name.clone()))
        });
        let outlines = remedies.map(|remedy| Key::Outline(cause::outline(&self.line), remedy));
        [Key::Signature(self.signature.clone())].into_iter().chain(by_remedy).chain(outlines)
    }
}

pub(super) fn all_in(session: &Session, checkouts: &Checkouts) -> Vec<Arc<Strike>> {
    let strikes = session.sightings.iter().enumerate().filter_map(|(index, sighting)| {
        let SightingBody::Run(run @ Run { result: RunResult::Failed(lines), .. }) = &sighting.body
        else {
            return None;
        };
        let line = checkouts.relative(lines.first()?).into_owned();
        let step = culprit(run, lines)?;
        let (cause, signature) = (cause::classify(&line), cause::signature(&line));
        let found_nothing = role(step) == Role::Looking
            && cause == Cause::Other
            && line.to_lowercase().contains("no such file");
        if signature.len() < 6 || found_nothing {
            return None;
        }
        let member = Member::new(
            sighting,
            &format!("{} → {}", checkouts.relative(&command_line(step)), cause::message(&line)),
        );
        let recovery = recovery(run, step, &line, &session.sightings[index..], checkouts);
        Some(Arc::new(Strike { member, step: step.clone(), line, cause, signature, recovery }))
    });
    strikes.collect()
}

/// The step that the failure's lines speak of, else the last that does anything.
fn culprit<'a>(run: &'a Run, lines: &[String]) -> Option<&'a Step> {
    let mentions = |step: &Step| {
        let is_named = |word: &&String| lines.iter().any(|line| names(line, word));
        let named = step.words.iter().filter(is_named).count();
        let speaks = step
            .words
            .first()
            .is_some_and(|program| cause::message(&lines[0]).starts_with(&format!("{program}:")));
        let is_glob = cause::classify(&lines[0]) == Cause::UnmatchedGlob;
        if speaks {
            usize::MAX
        } else if role(step) > Role::Looking
            || is_glob
            || cause::classify(&lines[0]) == Cause::Missing
        {
            named
        } else {
            0
        }
    };
    run.steps.iter().max_by_key(|step| (mentions(step), role(step) > Role::Looking))
}
