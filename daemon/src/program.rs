//! Noticing an upgrade, even one that keeps the version number.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Our own program file, as it was at the start.
#[derive(Clone)]
pub struct Program {
    path: PathBuf,
    modified: Option<SystemTime>,
}

impl Program {
    pub fn current() -> Self {
        let path = std::env::current_exe().unwrap_or_default();
        Self { modified: modified(&path), path }
    }

    pub fn was_replaced(&self) -> bool {
        modified(&self.path) != self.modified
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|metadata| metadata.modified()).ok()
}
