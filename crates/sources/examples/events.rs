//! Prints the events that patternd reads from the given logs, one JSON object a line.
//!
//! `cargo run -p patternd-sources --example events -- PATH…`

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use patternd_model::Folders;
use patternd_sources::{Counts, Roots, Tailer};

fn main() -> io::Result<()> {
    let paths = std::env::args_os().skip(1).map(PathBuf::from);
    let mut tailer = Tailer::new(Roots::only(&Folders::below(Path::new("/")), paths), []);
    let mut output = BufWriter::new(io::stdout().lock());
    let mut counts = Counts::default();
    tailer.look();
    while tailer.has_backlog() {
        let batch = tailer.read();
        counts += batch.counts;
        for event in batch.events {
            writeln!(output, "{}", serde_json::to_string(&event)?)?;
        }
    }
    eprintln!("{counts:?}");
    tailer.warnings().iter().for_each(|warning| eprintln!("{warning}"));
    output.flush()
}
