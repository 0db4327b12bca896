//! Tool calls reduced to their meaning.

mod change;
mod generalise;
mod name;
mod role;
pub mod safety;
mod shell;
mod slots;

use std::sync::Arc;

use patternd_model::{RecordId, Step, StepKind};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub(crate) use change::{Change, changes};
pub use generalise::{command_line, generalise, identity};
pub use role::{Role, role};
pub use shell::parse;

/// Beyond this many distinct commands the cache starts again, so that it cannot grow for ever.
const CACHED_COMMANDS: usize = 8192;
const LONGEST_VALUE: usize = 40;

/// Parses each distinct command once, and shares its steps between sightings.
#[derive(Default)]
pub(crate) struct StepCache(FxHashMap<RecordId, Arc<[Step]>>);

impl StepCache {
    /// Parses those of `commands` that are new, on all cores.
    pub fn prepare<'a>(&mut self, commands: impl Iterator<Item = &'a str>) {
        if self.0.len() > CACHED_COMMANDS {
            self.0.clear();
        }
        let keyed = commands.map(|command| (RecordId::of(&[command]), command));
        let new: FxHashMap<_, _> = keyed.filter(|(key, _)| !self.0.contains_key(key)).collect();
        self.0.par_extend(new.into_par_iter().map(|(key, command)| (key, parse(command).into())));
    }

    pub fn steps_of(&self, command: &str) -> Arc<[Step]> {
        self.0.get(&RecordId::of(&[command])).cloned().unwrap_or_else(|| parse(command).into())
    }
}

pub(crate) fn skill_step(name: &str) -> Step {
    let name = format!("/{}", name.trim_start_matches('/'));
    Step { kind: StepKind::Skill, variables: Vec::new(), words: vec![name.clone()], name }
}

pub(crate) fn tool_step(tool: &str, arguments: &[(String, String)]) -> Step {
    let argument = |(name, value): &(String, String)| match value {
        _ if value.len() > LONGEST_VALUE || value.contains('\n') => format!("{name}=<{name}>"),
        _ if value.contains(' ') && !value.contains('"') => format!("{name}=\"{value}\""),
        _ => format!("{name}={value}"),
    };
    let words = [tool.to_owned()].into_iter().chain(arguments.iter().map(argument)).collect();
    Step { kind: StepKind::Tool, name: tool.to_owned(), variables: Vec::new(), words }
}
