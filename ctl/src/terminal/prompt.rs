//! Questions. On a terminal a choice takes one key; from a pipe, one line, and nothing is asked.

use std::io::{self, IsTerminal};

use anyhow::{Result, bail};
use console::{Key, Term};

use super::{Text, bold, dim, markdown, output, plain};

/// An answer: its key, the word that holds that key, and what it stands for.
pub type Choice<T> = (char, &'static str, T);

pub fn is_interactive() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// None at the end of input, or on Ctrl-C or Ctrl-D.
pub fn choose<T: Copy>(choices: &[Choice<T>]) -> Result<Option<T>> {
    let chosen = if is_interactive() { choose_by_key(choices)? } else { choose_by_line(choices)? };
    Ok(chosen.map(|&(_, _, value)| value))
}

/// A line of free text. None at the end of input.
pub fn line(question: &str) -> io::Result<Option<String>> {
    if is_interactive() {
        show(&(markdown(question) + " "));
    }
    let mut answer = Vec::new();
    let length = io::BufRead::read_until(&mut io::stdin().lock(), b'\n', &mut answer)?;
    Ok((length > 0).then(|| String::from_utf8_lossy(&answer).trim().to_owned()))
}

/// Asks before something that cannot be taken back, unless `--yes` was given. Fails on a no.
pub fn confirm(question: &str, yes: bool) -> Result<()> {
    if yes {
        return Ok(());
    }
    if !is_interactive() {
        bail!("nothing was changed: there is no terminal to ask on; add --yes to go ahead");
    }
    if !agrees(question)? {
        bail!("nothing was changed");
    }
    Ok(())
}

pub fn agrees(question: &str) -> io::Result<bool> {
    let answer = line(&format!("{question} [y/N]"))?.unwrap_or_default();
    Ok(matches!(answer.to_lowercase().as_str(), "y" | "yes"))
}

fn choose_by_key<T>(choices: &[Choice<T>]) -> io::Result<Option<&Choice<T>>> {
    let menu = choices.iter().fold(Text::default(), |menu, &(key, word, _)| {
        let (before, after) = word.split_once(key).unwrap_or(("", word));
        menu + before + dim("[") + bold(key) + dim("]") + after + " "
    });
    show(&(menu + bold("› ")));
    let chosen = loop {
        match Term::stderr().read_key_raw()? {
            Key::CtrlC | Key::Char('\u{4}') => break None,
            Key::Char(pressed) => {
                let pressed = pressed.to_ascii_lowercase();
                if let Some(choice) = choices.iter().find(|choice| choice.0 == pressed) {
                    break Some(choice);
                }
            }
            _ => {}
        }
    };
    show(&(plain(chosen.map_or("", |choice| choice.1)) + "\n"));
    Ok(chosen)
}

/// An unknown answer ends the run: the answers after it would land on the wrong questions.
fn choose_by_line<T>(choices: &[Choice<T>]) -> Result<Option<&Choice<T>>> {
    let Some(answer) = line("")?.map(|answer| answer.to_lowercase()) else { return Ok(None) };
    let fits = |choice: &&Choice<T>| answer == choice.1 || answer == choice.0.to_string();
    let Some(choice) = choices.iter().find(fits) else {
        let words: Vec<_> = choices.iter().map(|choice| choice.1).collect();
        bail!("{answer:?} is not a choice here; answer {}", words.join(", "));
    };
    Ok(Some(choice))
}

fn show(text: &Text) {
    output::print_aside(&text.render(output::colours(&io::stderr())));
}
