//! Decides what a cluster of strikes teaches, if anything.

use std::collections::{BTreeMap, BTreeSet};

use super::cause::{self, Cause};
use super::recovery::Recovery;
use super::strike::Strike;
use crate::detectors::Member;
use crate::steps::{Change, Role, identity, role};

/// A linter's rule is worth stating once it has been broken in this many sessions.
const LINT_SESSIONS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Remedy<'a> {
    Change(&'a Change),
    /// A step run in between, by name.
    Step(&'a str),
}

pub(super) enum Verdict<'a> {
    /// With one strike for each session in which it worked.
    Remedied(Remedy<'a>, Vec<(&'a Strike, &'a Recovery)>),
    /// The cause itself says what to do.
    Known(Cause),
    LintRule(&'a str),
    /// With the reason.
    Nothing(&'static str),
}

pub(super) fn of<'a>(strikes: &[&'a Strike]) -> Verdict<'a> {
    let cause = strikes[0].cause;
    if matches!(cause, Cause::UnmatchedGlob | Cause::WrongFolder) {
        return Verdict::Known(cause);
    }
    if let Some(verdict) = agreed_remedy(strikes) {
        return verdict;
    }
    let recovered: Vec<_> =
        strikes.iter().filter(|strike| strike.recovery.is_some()).copied().collect();
    let is_mostly_stuck = sessions(&recovered) * 2 < sessions(strikes);
    let unchanged: Vec<_> = recovered
        .iter()
        .filter(|strike| strike.recovery.as_ref().is_some_and(|each| each.changes.is_empty()))
        .copied()
        .collect();
    let passes_unchanged = sessions(&unchanged) * 2 >= sessions(strikes);
    let rule = cause::lint_rule(&strikes[0].line);
    match (cause, rule) {
        (Cause::Missing, _) if recovered.is_empty() => Verdict::Known(cause),
        (Cause::NeedsUser | Cause::UnknownOption, _) if !passes_unchanged => Verdict::Known(cause),
        (Cause::Denied, _) if is_mostly_stuck || sessions(strikes) > 2 => Verdict::Known(cause),
        (_, Some(rule)) if sessions(strikes) >= LINT_SESSIONS => Verdict::LintRule(rule),
        _ if recovered.is_empty() => Verdict::Nothing("nothing was seen to repair it"),
        _ if recovered
            .iter()
            .filter_map(|strike| strike.recovery.as_ref())
            .any(|each| each.edited) =>
        {
            Verdict::Nothing("editing the code repaired it, which is ordinary work")
        }
        _ if passes_unchanged
            && recovered.iter().flat_map(|strike| remedies(strike)).next().is_none() =>
        {
            Verdict::Nothing("a retry passed unchanged")
        }
        _ => Verdict::Nothing("no one remedy explains the later successes"),
    }
}

/// The remedy of the most sessions, if that is at least half of those that got past the failure.
fn agreed_remedy<'a>(strikes: &[&'a Strike]) -> Option<Verdict<'a>> {
    let mut users = BTreeMap::<Remedy, Vec<&Strike>>::new();
    for strike in strikes {
        remedies(strike).for_each(|remedy| users.entry(remedy).or_default().push(strike));
    }
    let (remedy, mut users) = users.into_iter().rev().max_by_key(|(_, users)| sessions(users))?;
    let jobs: BTreeSet<_> = users.iter().map(|strike| identity(&strike.step)).collect();
    let comparable = strikes
        .iter()
        .filter(|strike| strike.recovery.is_some() && jobs.contains(&identity(&strike.step)));
    let comparable = sessions(&comparable.copied().collect::<Vec<_>>());
    // Where files were edited too, the remedy has to have worked without that as well.
    let is_clean =
        |strike: &&&Strike| strike.recovery.as_ref().is_some_and(|recovery| !recovery.edited);
    let is_structural = matches!(remedy, Remedy::Change(change) if change.is_structural())
        && strikes[0].cause != Cause::Code;
    let proven = if is_structural {
        sessions(&users)
    } else {
        sessions(&users.iter().filter(is_clean).copied().collect::<Vec<_>>())
    };
    let agrees = proven >= sessions(strikes).min(2) && sessions(&users) * 2 >= comparable;
    users.dedup_by_key(|strike| &strike.member.origin.session);
    let users = users.into_iter().filter_map(|strike| Some((strike, strike.recovery.as_ref()?)));
    agrees.then(|| Verdict::Remedied(remedy, users.collect()))
}

fn remedies(strike: &Strike) -> impl Iterator<Item = Remedy<'_>> {
    // Looking at something else, or running other tests, is no repair.
    let is_repair = move |change: &&Change| match change {
        Change::SwapsOperand(..) | Change::AddsOption(_) | Change::DropsOption(_)
            if strike.cause == Cause::Code =>
        {
            false
        }
        Change::SwapsOperand(..) | Change::AddsOption(_) => role(&strike.step) > Role::Looking,
        Change::DropsOption(option) => {
            role(&strike.step) > Role::Looking || strike.line.contains(option.as_str())
        }
        _ => true,
    };
    strike.recovery.iter().flat_map(move |recovery| {
        let changes = recovery.changes.iter().filter(is_repair).map(Remedy::Change);
        changes.chain(recovery.between.iter().map(|(name, _)| Remedy::Step(name)))
    })
}

fn sessions(strikes: &[&Strike]) -> usize {
    Member::sessions(strikes.iter().map(|strike| &strike.member))
}
