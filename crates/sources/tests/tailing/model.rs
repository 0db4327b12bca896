//! Random writes, cuts, rotations and restarts, against a list of the records written.

use std::collections::BTreeSet;
use std::fs;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::rig::{Rig, prompt, prompts};

#[derive(Clone, Copy, Debug)]
enum Step {
    /// Writes this many more bytes, wherever in a line or character that ends.
    Write(usize),
    Rotate,
    MoveOut,
    Truncate,
    Rewrite,
    Replace,
    Delete,
    Look,
    ReadOneBatch,
    Read,
    Restart,
}

fn steps() -> impl Strategy<Value = Vec<(usize, Step)>> {
    use Step::*;
    let others = vec![
        Rotate, MoveOut, Truncate, Rewrite, Replace, Delete, Look, ReadOneBatch, Read, Read,
        Restart,
    ];
    let step = prop_oneof![(1..300usize).prop_map(Write), prop::sample::select(others)];
    prop::collection::vec((0..2usize, step), 1..60)
}

#[derive(Default)]
struct Writer {
    /// The number of the record being written, and what is left of it.
    unwritten: Option<(usize, Vec<u8>)>,
}

#[derive(Default)]
struct Model {
    writers: [Writer; 2],
    begun: usize,
    complete: BTreeSet<usize>,
}

impl Model {
    fn write(&mut self, rig: &Rig, index: usize, log: &str, mut bytes: usize) {
        while bytes > 0 {
            let (number, mut rest) = self.writers[index].unwritten.take().unwrap_or_else(|| {
                self.begun += 1;
                (self.begun, prompt(self.begun).into_bytes())
            });
            let piece: Vec<_> = rest.drain(..bytes.min(rest.len())).collect();
            bytes -= piece.len();
            rig.append(log, piece);
            // A record is whole before its newline is written.
            if rest.len() <= 1 {
                self.complete.insert(number);
            }
            self.writers[index].unwritten = (!rest.is_empty()).then_some((number, rest));
        }
    }
}

fn run(steps: &[(usize, Step)]) {
    let (mut rig, mut model) = (Rig::new(), Model::default());
    for (count, &(index, step)) in steps.iter().enumerate() {
        let log = format!(".claude/projects/shop/{index}.jsonl");
        rig.append(&log, "");
        let path = rig.path(&log);
        if matches!(step, Step::Truncate | Step::MoveOut | Step::Delete) {
            // No tailer can promise what is destroyed before it has looked.
            rig.read();
        }
        match step {
            Step::Write(bytes) => model.write(&rig, index, &log, bytes),
            Step::Rotate => fs::rename(&path, rig.path(&format!("{log}.{count}"))).unwrap(),
            Step::MoveOut => fs::rename(&path, rig.path(&format!("{count}.jsonl"))).unwrap(),
            Step::Truncate => fs::write(&path, "").unwrap(),
            Step::Delete => fs::remove_file(&path).unwrap(),
            Step::Rewrite => fs::write(&path, fs::read(&path).unwrap()).unwrap(),
            Step::Replace => {
                fs::copy(&path, rig.path("copy")).unwrap();
                fs::rename(rig.path("copy"), &path).unwrap();
            }
            Step::Look => rig.tailer.look(),
            Step::ReadOneBatch => rig.read_batch(),
            Step::Read => assert_eq!(rig.read(), prompts(model.complete.clone())),
            Step::Restart => rig.restart(),
        }
        if matches!(step, Step::Rotate | Step::MoveOut | Step::Truncate | Step::Delete) {
            model.writers[index].unwritten = None;
        }
    }
    assert_eq!(rig.read(), prompts(model.complete.clone()));
    assert_eq!((rig.counts.skipped_lines, rig.warnings()), (0, String::new()));
    if !steps.iter().any(|(_, step)| matches!(step, Step::Rewrite | Step::Replace | Step::Rotate)) {
        assert_eq!(rig.delivered, model.complete.len(), "a record was read twice");
    }
    rig.restart();
    rig.tailer.catch_up();
    assert!(!rig.tailer.has_backlog(), "a restart found work");
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_whole_record_is_read_whatever_happens_to_its_log(steps in steps()) {
        run(&steps);
    }
}
