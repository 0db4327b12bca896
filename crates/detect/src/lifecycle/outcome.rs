//! Judges whether an approved instinct helped, from the sessions that began after it.

use jiff::{SignedDuration, Timestamp};
use patternd_model::figures::day_number;
use patternd_model::text::count;
use patternd_model::{Form, Kind, SightingBody, StepKind};

use crate::Session;

/// This many of the latest sessions count most, so that a bad week is forgiven in time.
const LATEST: usize = 12;
const FEWEST_CLEAN: usize = 5;
const UNUSED_AFTER_DAYS: i64 = 30;
const FEWEST_WORKING_DAYS: usize = 5;

/// One session since approval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LaterSession {
    pub ended: Timestamp,
    /// Of the instinct's own pattern.
    pub sightings: u32,
    /// Of its skill.
    pub loads: u32,
}

/// What is known about an approved instinct.
pub struct Trial {
    pub kind: Kind,
    pub form: Form,
    pub since: Timestamp,
    /// Sightings per session before approval.
    pub before: f64,
    /// Oldest first.
    pub sessions: Vec<LaterSession>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Working,
    Ignored,
    Unused,
    TooEarly,
}

/// The name of each skill that the human or the agent loaded, once for every load.
pub fn loaded_skills(session: &Session) -> Vec<&str> {
    let mut used = Vec::new();
    for sighting in &session.sightings {
        match &sighting.body {
            SightingBody::SkillUse(name) => used.push(name.as_str()),
            SightingBody::Run(run) => used.extend(run.steps.iter().filter_map(|step| {
                match step.kind {
                    StepKind::Skill => Some(step.name.as_str()),
                    // An agent without a skill tool displays the file.
                    _ => step.words.iter().find_map(|word| word.strip_suffix("/SKILL.md")),
                }
            })),
            _ => {}
        }
    }
    // A plugin, a slash or a folder may stand before the name.
    used.into_iter().filter_map(|name| name.rsplit([':', '/', ' ']).next()).collect()
}

impl Trial {
    /// Lapses per session since approval.
    pub fn after(&self) -> f64 {
        f64::from(lapses(&self.sessions)) / self.sessions.len().max(1) as f64
    }

    pub fn loads(&self) -> u32 {
        loads(&self.sessions)
    }

    /// The verdict, and the reason for it in a sentence.
    pub fn judge(&self) -> (Verdict, String) {
        if let Some(days) = self.days_unused() {
            return (Verdict::Unused, format!("The skill was not loaded in {days} days of work."));
        }
        if self.kind == Kind::Coedit {
            // Here a sighting is the rule being followed.
            return match lapses(&self.sessions) {
                0 | 1 => self.too_early(),
                times => (Verdict::Working, format!("It was followed {times} times.")),
            };
        }
        if let Some(sessions) = self.still_recurring() {
            let (times, among) = (lapses(sessions), count(sessions.len(), "session"));
            let without = if self.form == Form::Skill { " without the skill" } else { "" };
            let reason = format!("It recurred {times} times{without} in the last {among}.");
            return (Verdict::Ignored, reason);
        }
        let clean = self.sessions.iter().rev().take_while(|session| session.lapses() == 0);
        match (self.form, self.loads(), clean.count()) {
            (Form::Skill, loads @ 2.., _) => {
                (Verdict::Working, format!("The skill was loaded {loads} times."))
            }
            (Form::Rule, _, clean) if clean >= self.clean_sessions_needed() => {
                (Verdict::Working, format!("It has not recurred in {clean} sessions."))
            }
            _ => self.too_early(),
        }
    }

    /// The sessions that show it. Habits come in bursts, so a quiet stretch proves nothing unless
    /// the whole rate has fallen too.
    fn still_recurring(&self) -> Option<&[LaterSession]> {
        let latest = &self.sessions[self.sessions.len().saturating_sub(LATEST)..];
        let has_helped = match self.form {
            Form::Rule => self.after() <= self.before / 2.0,
            Form::Skill => self.loads() > 0,
        };
        let recurs = |sessions: &&[LaterSession]| lapses(sessions) > loads(sessions).max(1);
        Some(latest)
            .filter(recurs)
            .or(Some(&self.sessions[..]).filter(|all| !has_helped && recurs(all)))
    }

    /// As many as would have held three sightings at the earlier rate.
    fn clean_sessions_needed(&self) -> usize {
        ((3.0 / self.before).ceil() as usize).clamp(FEWEST_CLEAN, LATEST)
    }

    /// A month away from the project is no sign: it takes days on which the skill could have run.
    fn days_unused(&self) -> Option<i64> {
        let last_load = self.sessions.iter().rposition(|session| session.loads > 0);
        let start = last_load.map_or(self.since, |index| self.sessions[index].ended);
        let without = &self.sessions[last_load.map_or(0, |index| index + 1)..];
        let span = without.last()?.ended.duration_since(start);
        let days = (span + SignedDuration::from_hours(23)).as_hours() / 24;
        let day = |session: &LaterSession| day_number(session.ended);
        let working_days = without.chunk_by(|a, b| day(a) == day(b)).count();
        let is_unused = days >= UNUSED_AFTER_DAYS && working_days >= FEWEST_WORKING_DAYS;
        (self.form == Form::Skill && is_unused).then_some(days)
    }

    fn too_early(&self) -> (Verdict, String) {
        let sessions = count(self.sessions.len(), "session");
        let reason = match (self.sessions.len(), self.form, lapses(&self.sessions)) {
            (0, ..) => "No session has begun since approval.".into(),
            (_, Form::Skill, _) => {
                format!("The skill was loaded {} in {sessions}.", count(self.loads(), "time"))
            }
            (_, Form::Rule, 0) => {
                format!("It has not come up in {sessions}; it takes more to tell.")
            }
            (_, Form::Rule, times) => {
                format!("It came up {} in {sessions}; it takes more to tell.", count(times, "time"))
            }
        };
        (Verdict::TooEarly, reason)
    }
}

impl LaterSession {
    /// Asking for a routine whose skill then runs is the skill at work.
    fn lapses(&self) -> u32 {
        if self.loads > 0 { 0 } else { self.sightings }
    }
}

fn lapses(sessions: &[LaterSession]) -> u32 {
    sessions.iter().map(LaterSession::lapses).sum()
}

fn loads(sessions: &[LaterSession]) -> u32 {
    sessions.iter().map(|session| session.loads).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One session a day: `.` is clean, `x` has a sighting, `s` has a sighting and a load.
    fn verdict(form: Form, before: f64, days: &str) -> Verdict {
        let sessions = (1..).zip(days.chars()).map(|(day, mark)| LaterSession {
            ended: Timestamp::UNIX_EPOCH + SignedDuration::from_hours(24 * day),
            sightings: (mark != '.').into(),
            loads: (mark == 's').into(),
        });
        let (kind, since) = (Kind::Fix, Timestamp::UNIX_EPOCH);
        Trial { kind, form, since, before, sessions: sessions.collect() }.judge().0
    }

    #[test]
    fn a_rare_failure_takes_more_clean_sessions_than_a_constant_one() {
        assert_eq!(verdict(Form::Rule, 1.0, "....."), Verdict::Working);
        assert_eq!(verdict(Form::Rule, 0.1, "....."), Verdict::TooEarly);
        assert_eq!(verdict(Form::Rule, 0.0, "............"), Verdict::Working);
    }

    #[test]
    fn two_lapses_mean_ignored_until_they_are_long_past() {
        assert_eq!(verdict(Form::Rule, 1.0, "x."), Verdict::TooEarly);
        assert_eq!(verdict(Form::Rule, 1.0, "x.x"), Verdict::Ignored);
        assert_eq!(verdict(Form::Rule, 1.0, "xx............"), Verdict::Working);
    }

    #[test]
    fn a_quiet_stretch_is_no_success_while_the_rate_is_what_it_was() {
        assert_eq!(verdict(Form::Rule, 0.2, "x.xx............"), Verdict::Ignored);
        assert_eq!(verdict(Form::Skill, 1.0, "xx.............."), Verdict::Ignored);
    }

    #[test]
    fn a_skill_is_judged_by_its_loads() {
        assert_eq!(verdict(Form::Skill, 1.0, "s.s"), Verdict::Working);
        assert_eq!(verdict(Form::Skill, 1.0, "x.x"), Verdict::Ignored);
        assert_eq!(verdict(Form::Skill, 1.0, &".".repeat(29)), Verdict::TooEarly);
        assert_eq!(verdict(Form::Skill, 1.0, &".".repeat(30)), Verdict::Unused);
        assert_eq!(verdict(Form::Skill, 1.0, &format!("ss{}", ".".repeat(30))), Verdict::Unused);
    }
}
