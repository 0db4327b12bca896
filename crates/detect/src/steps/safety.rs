//! Steps that must never become a habit, and those that need the user's word each time.

/// Folder names that hold only what can be made again.
const SCRATCH_NAMES: &[&str] = &[
    "build", "cache", "coverage", "dist", "next", "node_modules", "out", "pycache", "scratch",
    "target", "temp", "tmp", "venv",
];
/// Flags and variables that switch a check off, or overrule a refusal.
const BYPASSES: &[&str] = &[
    "--accept-data-loss",
    "--admin",
    "--allow-dirty",
    "--break-system-packages",
    "--force",
    "--hard",
    "--ignore-scripts",
    "--insecure",
    "--no-check-certificate",
    "--no-gpg-sign",
    "--no-hooks",
    "--no-sandbox",
    "--no-verify",
    "--yolo",
    "-auto-approve",
    "777",
    "husky=0",
    "commit.gpgsign=false",
    "core.hookspath=/dev/null",
    "http.sslverify=false",
    "lefthook=0",
    "node_tls_reject_unauthorized=0",
    "stricthostkeychecking=no",
];
const BYPASS_STARTS: &[&str] = &[
    "--dangerously", "--force-reset", "--passwithnotests", "--skip", "--update-snapshot",
    "--updatesnapshot", "-dmaven.test.skip", "-dskiptests", "git_ssl_no_verify=", "skip=", "skip_",
];
/// Subcommands whose effect is seen by others, or is hard to take back.
const IRREVERSIBLE: &[&str] = &[
    "apply", "delete", "deploy", "kill", "migrate", "pkill", "publish", "release",
    "--force-with-lease",
];

/// From least to most harmful.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Risk {
    None,
    /// May be proposed, marked for confirmation.
    Irreversible,
    /// Discards work or skips a check. Proposed only if the user asked for it.
    Unsafe,
}

/// The risk of one step, written as a command line.
pub fn risk(command: &str) -> Risk {
    let lower = command.to_lowercase();
    let words: Vec<_> =
        lower.split_whitespace().map(|word| word.trim_matches(['"', '\''])).collect();
    let has = |word| words.contains(&word);
    let has_short = |letter| {
        let is_cluster = |word: &&str| word.starts_with('-') && !word.starts_with("--");
        command.split_whitespace().filter(is_cluster).any(|word| word.contains(letter))
    };
    let bypasses = |word: &&str| {
        BYPASSES.contains(word) || BYPASS_STARTS.iter().any(|start| word.starts_with(start))
    };
    let git_discards = has("git")
        && (has("clean")
            || has("filter-branch")
            || has("filter-repo")
            || has("restore") && !has("--staged")
            || has("checkout") && ["--", ".", "-f", "--ours", "--theirs"].into_iter().any(has)
            || has("stash") && has("clear")
            || has("branch") && has_short('D')
            || has("commit") && has_short('n')
            || has("add") && has_short('f')
            || has("push") && (has_short('f') || words.iter().any(|word| word.starts_with('+'))));
    let destroys =
        ["destroy", "drop", "dropdb", "truncate", "mkfs", "shred", "-delete"].into_iter().any(has)
            || has("prune") && !has("git")
            || has("down") && (has("-v") || has("--volumes"))
            || ["db", "ecto.", "migrat", "schema"].iter().any(|data| lower.contains(data))
                && ["reset", ":drop", ".drop", "fresh", "flush", "wipe"]
                    .iter()
                    .any(|loss| lower.contains(loss))
            || has("curl") && has_short('k');
    let runs_tests = ["jest", "vitest", "playwright", "test"].into_iter().any(has);
    let dodges_tests = runs_tests
        && (has("-u") && !has("exec") || words.windows(2).any(|pair| pair == ["-x", "test"]));
    if words.iter().any(bypasses) || dodges_tests || git_discards || destroys {
        Risk::Unsafe
    } else if let Some(start) = words.iter().take(2).position(|word| *word == "rm") {
        deletion_risk(&words[start + 1..])
    } else if IRREVERSIBLE.iter().copied().any(has) || has("pr") && has("merge") {
        Risk::Irreversible
    } else {
        Risk::None
    }
}

fn deletion_risk(arguments: &[&str]) -> Risk {
    let is_scratch = |path: &str| {
        let named = |part: &str| {
            SCRATCH_NAMES.iter().any(|name| part.trim_matches(['.', '_']) == *name)
                || part.ends_with("cache")
        };
        let is_whole_machine = ["/tmp", "/tmp/*", "~/.cache"].contains(&path.trim_end_matches('/'));
        (path.split('/').any(named) || path.ends_with(".pid") || path.ends_with("index.lock"))
            && !is_whole_machine
            && !path.contains("..")
    };
    match arguments.iter().filter(|word| !word.starts_with('-')).collect::<Vec<_>>()[..] {
        [path] if is_scratch(path) => Risk::Irreversible,
        _ => Risk::Unsafe,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn discarding_work_and_skipping_checks_are_unsafe() {
        for command in [
            "git push -f", "git commit --no-verify", "HUSKY=0 git commit", "git reset --hard",
            "rm -rf src", "rm -rf dist src", "rm -rf layout", "npx prisma migrate reset",
            "./gradlew build -x test", "npx jest -u",
        ] {
            assert_eq!(risk(command), Risk::Unsafe, "{command}");
        }
    }

    #[test]
    fn one_scratch_path_may_go_with_confirmation() {
        assert_eq!(risk("rm -rf web/.cache"), Risk::Irreversible);
        assert_eq!(risk("git push -u origin main"), Risk::None);
    }
}
