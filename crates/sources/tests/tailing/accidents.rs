//! What a file system does to logs over months.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::sync::mpsc;
use std::time::{Duration, SystemTime};

use jiff::Timestamp;

use crate::rig::{LOG, Rig, prompt, prompts};

fn set_modified(rig: &Rig, log: &str, time: SystemTime) {
    File::options().append(true).open(rig.path(log)).unwrap().set_modified(time).unwrap();
}

#[test]
fn the_last_lines_of_a_deleted_log_are_read() {
    let mut rig = Rig::new();
    rig.append(LOG, prompt(1));
    rig.read();
    rig.append(LOG, prompt(2));
    fs::remove_dir_all(rig.path(".claude")).unwrap();
    assert_eq!(rig.read(), prompts(1..=2));
    assert!(rig.cursors.is_empty());
}

#[test]
fn a_log_rotated_while_stopped_is_followed_to_its_new_name() {
    let mut rig = Rig::new();
    rig.append("logs/events.log", prompt(1));
    rig.add_root("logs/events.log");
    rig.read();
    rig.append("logs/events.log", prompt(2));
    fs::rename(rig.path("logs/events.log"), rig.path("logs/events.log.1")).unwrap();
    rig.append("logs/events.log", prompt(3));
    rig.restart();
    assert_eq!(rig.read(), prompts(1..=3));
    assert_eq!(rig.delivered, 3);
}

#[test]
fn links_are_followed_once_and_their_loops_end() {
    let mut rig = Rig::new();
    rig.append(LOG, prompt(1));
    rig.append("elsewhere/b.jsonl", prompt(2));
    let link = |target: &str, name: &str| symlink(rig.path(target), rig.path(name)).unwrap();
    link(LOG, ".claude/projects/shop/0-alias.jsonl");
    link("elsewhere", ".claude/projects/linked");
    link(".claude/projects", "elsewhere/back");
    link(".claude/projects/self.jsonl", ".claude/projects/self.jsonl");
    link("nowhere", ".claude/projects/dangling.jsonl");
    for _ in 0..3 {
        assert_eq!(rig.read(), prompts(1..=2));
    }
    assert_eq!((rig.counts.files, rig.delivered), (2, 2));
}

#[test]
fn a_pipe_named_like_a_log_does_not_block() {
    let mut rig = Rig::new();
    let pipe = rig.path(".claude/projects/pipe.jsonl");
    assert!(std::process::Command::new("mkfifo").arg(pipe).status().unwrap().success());
    rig.append(LOG, prompt(1));
    assert_eq!(rig.read(), prompts([1]));
}

#[test]
fn an_unreadable_log_is_reported_until_it_is_mended() {
    let mut rig = Rig::new();
    rig.append(LOG, b"\x28\xb5\x2f\xfd\xff\xff\xff\xff not a frame");
    rig.append(".claude/projects/shop/b.jsonl", prompt(1));
    assert_eq!(rig.read(), prompts([1]));
    assert!(rig.warnings().contains("cannot read") && rig.warnings().contains("a.jsonl"));
    fs::write(rig.path(LOG), prompt(2)).unwrap();
    assert_eq!(rig.read(), prompts(1..=2));
    assert_eq!(rig.warnings(), "");
}

#[test]
fn a_clock_that_jumps_loses_nothing() {
    let mut rig = Rig::new();
    rig.tailer.pass_over_before(Timestamp::now());
    for (number, seconds) in [(1, 4_000_000_000), (2, 1), (3, 1)] {
        rig.append(LOG, prompt(number));
        set_modified(&rig, LOG, SystemTime::UNIX_EPOCH + Duration::from_secs(seconds));
        assert_eq!(rig.read(), prompts(1..=number));
    }
}

#[test]
fn an_old_log_is_passed_over_until_it_changes() {
    let mut rig = Rig::new();
    rig.append(LOG, prompt(1));
    set_modified(&rig, LOG, SystemTime::UNIX_EPOCH + Duration::from_secs(1));
    rig.tailer.pass_over_before("2020-01-01T00:00:00Z".parse().unwrap());
    assert_eq!(rig.read(), prompts([]));
    rig.append(LOG, prompt(2));
    assert_eq!(rig.read(), prompts(1..=2));
}

#[test]
fn a_busy_log_does_not_starve_a_quiet_one() {
    let mut rig = Rig::new();
    rig.append(LOG, prompt(1) + &(" ".repeat(1 << 16) + "\n").repeat(200));
    rig.read_batch();
    rig.tailer.catch_up();
    rig.read_batch();
    rig.append(".claude/projects/shop/quiet.jsonl", prompt(2));
    rig.tailer.catch_up();
    rig.read_batch();
    assert_eq!(rig.events().len(), 2);
    assert!(rig.tailer.has_backlog());
}

#[test]
fn a_line_too_long_is_skipped_once_though_it_comes_in_pieces() {
    let mut rig = Rig::new();
    rig.append(LOG, prompt(1));
    for size in [65 << 20, 66 << 20] {
        File::options().append(true).open(rig.path(LOG)).unwrap().set_len(size).unwrap();
        rig.read();
        rig.restart();
    }
    rig.append(LOG, prompt(2) + &prompt(3));
    assert_eq!(rig.read(), prompts([1, 3]));
    assert_eq!(rig.counts.skipped_lines, 1);
}

#[test]
fn a_notification_leads_to_a_log_in_a_new_folder() {
    let (mut rig, (wake, woken)) = (Rig::new(), mpsc::channel());
    rig.append(LOG, prompt(1));
    rig.tailer.watch(move || _ = wake.send(()));
    rig.read();
    rig.append(".claude/projects/new/deep/b.jsonl", prompt(2));
    while rig.events().len() < 2 {
        woken.recv_timeout(Duration::from_secs(60)).unwrap();
        rig.tailer.look();
        rig.read_batch();
    }
    assert_eq!(rig.counts.files, 2);
}
