//! Names a command by its program and subcommands, with no list of task runners.

use super::role::is_utility;

/// Subcommands whose next word is a thing (a package, a branch), not a further subcommand.
const TAKE_OPERANDS: &[&str] = &[
    "add",
    "api",
    "checkout",
    "clone",
    "diff",
    "fetch",
    "get",
    "i",
    "install",
    "log",
    "logs",
    "merge",
    "pull",
    "push",
    "rebase",
    "remove",
    "rm",
    "show",
    "switch",
    "uninstall",
];
const INTERPRETERS: &[&str] =
    &["bash", "node", "perl", "php", "python", "python3", "ruby", "sh", "zsh"];
const GIT_GROUPS: &[&str] = &["bisect", "lfs", "remote", "stash", "submodule", "worktree"];

/// `gh pr create` for `gh pr create --draft`.
pub(super) fn name_of(words: &[String]) -> Option<String> {
    let (program, arguments) = words.split_first()?;
    let is_installed = program.starts_with(['/', '~']) && program.contains("bin/");
    let program = if is_installed { program.rsplit('/').next()? } else { program };
    let mut name = vec![program];
    let mut arguments = arguments.iter().map(String::as_str).peekable();
    if program == "export" {
        name.extend(arguments.next().and_then(|assignment| assignment.split('=').next()));
    } else if INTERPRETERS.contains(&program) {
        name.extend(arguments.next_if_eq(&"-m"));
        name.extend(arguments.next_if(|script| !script.starts_with(['-', '"', '\'', '<'])));
    } else if !is_utility(program) {
        while let Some(word) = arguments.next() {
            let last = name[name.len() - 1];
            let is_full = match name[..] {
                [.., "git", command] => !GIT_GROUPS.contains(&command),
                _ => name.len() > 2 + usize::from(matches!(last, "run" | "exec")),
            };
            if matches!(word, "-C" | "-c") && !is_full {
                arguments.next();
            } else if is_full || TAKE_OPERANDS.contains(&last) || !is_subcommand(word) {
                break;
            } else {
                name.push(word);
            }
        }
    }
    Some(name.join(" "))
}

fn is_subcommand(word: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_:".contains(&byte);
    word.starts_with(|c: char| c.is_ascii_lowercase())
        && word.bytes().all(is_plain)
        && word.bytes().filter(u8::is_ascii_digit).count() < 2
}

#[cfg(test)]
mod tests {
    use crate::steps::parse;

    #[test]
    fn a_name_holds_subcommands_but_no_operands() {
        for (command, name) in [
            ("git -C web push origin main", "git push"),
            ("git branch topic", "git branch"),
            ("gh pr create --draft", "gh pr create"),
            ("just db:seed", "just db:seed"),
            ("npm install left-pad", "npm install"),
            ("python -m pytest tests", "python -m pytest"),
            ("/usr/bin/make all", "make all"),
            ("mkdir build", "mkdir"),
        ] {
            assert_eq!(parse(command)[0].name, name);
        }
    }
}
