//! `config`: showing and changing the settings. The daemon notices a change by itself.

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use patternd_model::{SETTING_KEYS, Settings};
use serde_json::json;

use crate::context::Context;
use crate::terminal::{Column, Page, Table, bold, dim, plain, words};

/// Show or change the settings
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  patternctl config\n  patternctl config set window_hours 48\n  \
                        patternctl config set exclude '[\"~/clients/*\"]'"
)]
pub struct Config {
    #[command(subcommand)]
    action: Option<Action>,
    /// Short for `get KEY`
    #[arg(value_parser = known_keys(), hide_possible_values = true)]
    key: Option<String>,
    /// Short for `set KEY VALUE`
    value: Option<String>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Show every setting (the default)
    #[command(after_help = "Example:\n  patternctl config show --json")]
    Show,
    /// Print one value
    #[command(after_help = "Example:\n  patternctl config get window_hours")]
    Get(Key),
    /// Change one value, keeping the rest of the file as it is
    #[command(after_help = "Example:\n  patternctl config set notifications off")]
    Set {
        #[command(flatten)]
        key: Key,
        /// Quotes are optional; a list goes in brackets
        #[arg(allow_hyphen_values = true)]
        value: String,
    },
    /// Go back to one setting's default
    #[command(after_help = "Example:\n  patternctl config unset notifications")]
    Unset(Key),
}

#[derive(clap::Args)]
struct Key {
    /// As `patternctl config` lists it
    #[arg(value_name = "KEY", value_parser = known_keys(), hide_possible_values = true)]
    name: String,
}

fn known_keys() -> PossibleValuesParser {
    PossibleValuesParser::new(SETTING_KEYS.iter().map(|key| key.name))
}

impl Config {
    fn into_action(self) -> Action {
        match (self.action, self.key.map(|name| Key { name }), self.value) {
            (Some(action), ..) => action,
            (None, Some(key), Some(value)) => Action::Set { key, value },
            (None, Some(key), None) => Action::Get(key),
            (None, None, _) => Action::Show,
        }
    }

    pub fn run(self, context: &Context) -> Result<()> {
        let file = context.folders.settings_file();
        let (name, settings, changed) = match self.into_action() {
            Action::Show => {
                let settings = Settings::load(&file)?;
                return context.print(&json!({"file": file, "settings": settings}), |page, _| {
                    table(page, &settings);
                    let absent = if file.exists() { "" } else { " (not there yet)" };
                    page.gap().unwrapped(dim("File: ") + words::path(&file) + absent);
                    page.say("`patternctl config set KEY VALUE` changes one.");
                });
            }
            Action::Get(Key { name }) => (name, Settings::load(&file)?, false),
            Action::Set { key: Key { name }, value } => {
                let settings = Settings::store(&file, &name, Some(&value))?;
                (name, settings, true)
            }
            Action::Unset(Key { name }) => {
                let settings = Settings::store(&file, &name, None)?;
                (name, settings, true)
            }
        };
        let value = serde_json::to_value(&settings)?[&name].take();
        context.print(&json!({"key": name, "value": value}), |page, _| {
            let spelled = settings.value_of(&name);
            page.unwrapped(match (changed, spelled) {
                (true, Some(spelled)) => format!("{name} = {spelled}"),
                (true, None) => format!("{name} is not set"),
                (false, spelled) => value.as_str().map(Into::into).or(spelled).unwrap_or_default(),
            });
        })
    }
}

fn table(page: &mut Page, settings: &Settings) {
    /// A longer value moves under its meaning, to leave that room.
    const WIDEST_VALUE: usize = 15;

    let defaults = Settings::default();
    let mut table =
        Table::new([Column::Left("KEY"), Column::Left("VALUE"), Column::Wrapping("MEANING")]);
    for key in SETTING_KEYS {
        let spell = |settings: &Settings| settings.value_of(key.name).unwrap_or("none".into());
        let (value, default) = (spell(settings), spell(&defaults));
        let mut about = dim(key.about);
        if value == default {
            table.row([plain(key.name), plain(value), about]);
            continue;
        }
        let value = bold(value);
        about = about + dim(format!(" (default {default})"));
        if value.width() > WIDEST_VALUE {
            about = about + "\n" + value.clone();
        }
        table.row([bold(key.name), value.truncate(WIDEST_VALUE), about]);
    }
    page.table(&table);
}
