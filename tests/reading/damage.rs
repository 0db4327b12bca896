//! A damaged line costs that line at most.

use std::fs::File;

use super::{prompts_and_skips, totals};
use crate::support::{Home, Transcript, hours_ago};

#[test]
fn a_record_written_in_pieces_counts_once() {
    let home = Home::new();
    let _daemon = home.start();
    let mut session = Transcript::claude("/srv/shop", hours_ago(1));
    let (log, line) = (session.log_path(), session.prompt("rename café").take_lines());
    let (inside_character, newline) = (line.find('é').unwrap() + 1, line.len() - 1);

    home.append(&log, &line.as_bytes()[..inside_character]);
    assert_eq!(prompts_and_skips(&home), (0, 0));
    home.append(&log, &line.as_bytes()[inside_character..newline]);
    assert_eq!(prompts_and_skips(&home), (1, 0));
    home.append(&log, "\n");
    home.log(session.prompt("and the tests"));
    assert_eq!(prompts_and_skips(&home), (2, 0));
}

#[test]
fn records_survive_padding_joining_and_bad_encoding() {
    let home = Home::new();
    let mut session = Transcript::claude("/srv/shop", hours_ago(1));
    let mut record = || session.prompt("see § here").take_lines().trim_end().to_owned();
    let invalid = record().into_bytes().into_iter().filter(|&byte| byte != 0xc2);
    let lines = [
        format!("\u{feff}{}\r\n", record()).into_bytes(),
        format!("{}{}\n", record(), record()).into_bytes(),
        format!("\0\0\0{}\n\n", record()).into_bytes(),
        format!("{}\n", record().replace('§', "\\ud83d")).into_bytes(),
        invalid.chain(*b"\n\0\0").collect(),
    ];
    home.write(session.log_path(), lines.concat());
    assert_eq!(totals(&home.json(&["scan"])), (6, 0));
}

#[test]
fn junk_and_an_oversized_line_are_skipped_and_counted() {
    let home = Home::new();
    let mut session = Transcript::claude("/srv/shop", hours_ago(1));
    let log = home.append(session.log_path(), "not json at all\n");
    home.log(session.prompt("first"));
    File::options().append(true).open(&log).unwrap().set_len(100_000_000).unwrap();
    home.append(&log, "\n");
    home.log(session.prompt("second"));

    let _daemon = home.start();
    home.json(&["list"]);
    assert_eq!(prompts_and_skips(&home), (2, 2));
}

#[test]
fn a_known_log_with_nothing_we_recognise_raises_a_warning() {
    let home = Home::new();
    let mut session = Transcript::claude("/srv/shop", hours_ago(1));
    home.log(session.prompt("fine"));
    let _daemon = home.start();
    assert!(!home.ctl(&["status"]).mentions("format may have changed"));

    home.write(".codex/sessions/rollout-new.jsonl", "{\"kind\":\"turn\",\"parts\":[]}\n");
    home.ctl(&["status"]).success().says("format may have changed").says("rollout-new.jsonl");
}
