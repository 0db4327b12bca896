//! What installed skills and instruction files already say.

use std::collections::BTreeSet;
use std::sync::Arc;

use patternd_model::{Coverage, Form, Instruction, Kind, Pattern, Surroundings};

use crate::detectors::Finding;
use crate::words::{Term, Word, words_of};

/// An instruction, cut up once for all findings.
struct Text<'a> {
    instruction: &'a Instruction,
    lines: Vec<(&'a str, Vec<Word>)>,
}

/// Notes on each promising finding where it is already written down.
pub(super) fn mark(findings: &mut [Arc<Finding>], surroundings: &Surroundings) {
    let mut promising = findings
        .iter_mut()
        .filter(|finding| finding.is_promising() && finding.pattern.kind != Kind::Signature)
        .peekable();
    if promising.peek().is_none() {
        return;
    }
    let texts: Vec<_> = surroundings.instructions.iter().map(Text::new).collect();
    for finding in promising {
        let found = texts.iter().filter_map(|text| text.coverage(&finding.pattern));
        if let Some(coverage) = found.min_by_key(|coverage| coverage.missing.len()) {
            Arc::make_mut(finding).pattern.covered_by = Some(coverage);
        }
    }
}

impl<'a> Text<'a> {
    fn new(instruction: &'a Instruction) -> Self {
        Self {
            instruction,
            lines: instruction.text.lines().map(|line| (line, words_of(line))).collect(),
        }
    }

    fn coverage(&self, pattern: &Pattern) -> Option<Coverage> {
        let Instruction { path, skill, .. } = self.instruction;
        let missing = match pattern.form {
            Form::Rule => self.states_rule(pattern).then(Vec::new)?,
            Form::Skill => self.lacks(pattern)?,
        };
        (skill.is_some() || missing.is_empty()).then(|| Coverage {
            path: path.clone(),
            skill: skill.clone(),
            missing,
        })
    }

    fn states_rule(&self, pattern: &Pattern) -> bool {
        let spans: Vec<_> = pattern.title.split('`').skip(1).step_by(2).collect();
        match pattern.kind {
            Kind::Fix | Kind::Preference
                if pattern.steps.iter().any(|step| self.runs_exactly(step)) =>
            {
                self.lines.iter().any(|(line, _)| spans.iter().all(|span| line.contains(span)))
            }
            // A skill is loaded only for its own task, so a line in it is no standing rule.
            _ if self.instruction.skill.is_some() => false,
            Kind::Coedit => {
                self.lines.iter().any(|(line, _)| spans.iter().all(|span| line.contains(span)))
            }
            _ => self.says(&pattern.title),
        }
    }

    /// The lines of a procedure that the text lacks, if it describes the procedure at all.
    fn lacks(&self, pattern: &Pattern) -> Option<Vec<String>> {
        let (held, lacking): (Vec<_>, Vec<_>) =
            pattern.steps.iter().partition(|step| self.runs(step));
        let is_about_it = self.instruction.skill.is_some()
            && self
                .lines
                .iter()
                .take(8)
                .any(|(_, words)| has_all(words, &words_of(&pattern.title)));
        let is_procedure = held.len() > 1 && held.len() * 4 >= pattern.steps.len() * 3;
        let has_its_steps = is_procedure
            && (pattern.kind == Kind::Workflow
                || self.says(&pattern.title)
                || held.iter().any(|step| !step.starts_with("git "))
                    && self.instruction.skill.is_some());
        let notes = pattern
            .notes
            .iter()
            .filter(|note| !self.says(note.split_once(": ").map_or(note, |(_, said)| said)));
        (is_about_it || has_its_steps).then(|| lacking.into_iter().chain(notes).cloned().collect())
    }

    /// Whether one line has all the telling words of `phrase`, on the same side of any negation.
    fn says(&self, phrase: &str) -> bool {
        let wanted = words_of(phrase);
        self.lines
            .iter()
            .any(|(_, words)| words.len() <= 8 * wanted.len() && has_all(words, &wanted))
    }

    /// Whether the text has the step's program and subcommands.
    fn runs(&self, step: &str) -> bool {
        let name: Vec<_> = step
            .split(' ')
            .skip_while(|word| word.contains('='))
            .take_while(|word| !word.starts_with(['-', '<', '"']) && !word.contains('='))
            .take(3)
            .collect();
        let name = name
            .iter()
            .enumerate()
            .take_while(|(index, word)| *index == 0 || !word.contains('/'))
            .map(|(_, word)| *word)
            .collect::<Vec<_>>()
            .join(" ");
        !name.is_empty() && self.instruction.text.contains(&name)
    }

    fn runs_exactly(&self, step: &str) -> bool {
        self.instruction
            .text
            .contains(step.split('<').next().unwrap_or(step).trim_end_matches([' ', '"']))
    }
}

fn has_all(words: &[Word], wanted: &[Word]) -> bool {
    let held: BTreeSet<(Term, bool)> = words.iter().map(|word| (word.term, word.negated)).collect();
    let is_needed = |word: &&Word| word.is_telling() || wanted.len() <= 2;
    let mut needed = wanted.iter().filter(is_needed).peekable();
    needed.peek().is_some() && needed.all(|word| held.contains(&(word.term, word.negated)))
}
