//! Our own log, on standard error, with secrets and escapes removed.

use std::io::{self, Write};

use patternd_model::text::printable;
use tracing_subscriber::EnvFilter;

/// `PATTERND_LOG` overrides `level`, which applies to our own crates only.
pub fn start(level: &str) {
    let chosen = EnvFilter::try_from_env("PATTERND_LOG");
    tracing_subscriber::fmt()
        .with_env_filter(chosen.unwrap_or_else(|_| format!("error,patternd={level}").into()))
        .with_target(false)
        .with_ansi(false)
        .with_writer(Entry::default)
        .init();
    std::panic::set_hook(Box::new(|panic| tracing::error!("patternd {panic}")));
}

/// Collects one entry, so that a secret cannot slip through in two pieces.
#[derive(Default)]
struct Entry(Vec<u8>);

impl Write for Entry {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Entry {
    fn drop(&mut self) {
        // A closed terminal or a full disk must not stop the daemon.
        let _ = io::stderr().write_all(clean(&String::from_utf8_lossy(&self.0)).as_bytes());
    }
}

fn clean(entry: &str) -> String {
    patternd_engine::redact(&printable(entry)).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_loses_its_passwords_and_escapes() {
        let entry = clean("cannot read \u{1b}[2Jpostgres://ann:opensesame@db/x\n");
        assert!(entry.starts_with("cannot read [2Jpostgres://") && entry.ends_with("db/x\n"));
        assert!(!entry.contains("opensesame"), "{entry}");
    }
}
