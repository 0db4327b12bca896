//! The projects that `exclude` names.

use std::path::Path;

use globset::{Glob, GlobBuilder, GlobSet};

use super::Settings;

#[derive(Clone, Debug, Default)]
pub struct Exclusions(GlobSet);

impl Exclusions {
    /// Whether `root`, or a folder above it, is excluded.
    pub fn covers(&self, root: &str) -> bool {
        !self.0.is_empty() && Path::new(root).ancestors().any(|folder| self.0.is_match(folder))
    }
}

impl Settings {
    pub fn exclusions(&self, home: &Path) -> Exclusions {
        let home = globset::escape(home.to_string_lossy().trim_end_matches('/'));
        let anchor = |glob: &str| match glob.strip_prefix('~') {
            Some(rest) if rest.is_empty() || rest.starts_with('/') => format!("{home}{rest}"),
            _ if glob.starts_with('/') => glob.to_owned(),
            _ => format!("**/{glob}"),
        };
        let mut set = GlobSet::builder();
        for glob in &self.exclude {
            // `work/**` is meant to cover `work` too, and every glob covers what lies below it.
            let folder = glob.trim_end_matches("/**").trim_end_matches('/');
            if let Ok(glob) = compile(&anchor(folder)) {
                set.add(glob);
            }
        }
        Exclusions(set.build().unwrap_or_default())
    }
}

pub(super) fn compile(glob: &str) -> Result<Glob, globset::Error> {
    GlobBuilder::new(glob).literal_separator(true).build()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn globs_cover_their_folders_and_what_lies_below() {
        let exclude = ["~/clients/*", "/srv/vault/", "scratch-*", "/opt/x/**"].map(String::from);
        let settings = Settings { exclude: exclude.into(), ..Settings::default() };
        let exclusions = settings.exclusions(Path::new("/home/[me]"));

        for root in ["/home/[me]/clients/a/web", "/srv/vault", "/tmp/scratch-1", "/opt/x"] {
            assert!(exclusions.covers(root), "{root}");
        }
        for root in ["/home/[me]/shop", "/srv/vaults", "/tmp/my-scratch-1"] {
            assert!(!exclusions.covers(root), "{root}");
        }
    }
}
