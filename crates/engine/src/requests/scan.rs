//! `scan`: the whole analysis once, with no stored decision and nothing written.

use std::collections::BTreeSet;
use std::path::PathBuf;

use patternd_model::{Detected, Folders, Review};
use patternd_protocol::{Error, Listing, Now};

use super::status::project_warning;
use crate::ledger::Ledger;
use crate::pipeline::Reading;

pub(super) fn scan(
    folders: &Folders,
    paths: &[PathBuf],
    now: Option<Now>,
    all: bool,
) -> Result<Listing, Error> {
    let Reading { mut pipeline, now, newest_event, sources, mut warnings } =
        Reading::of(folders, paths, now)?;
    let mut taken = BTreeSet::new();
    let with_id = |mut detected: Detected| {
        Ledger::give_free_id(&mut detected, &mut taken);
        detected.pattern
    };
    let patterns: Vec<_> = pipeline.patterns(now).into_iter().map(with_id).collect();
    warnings.extend(pipeline.projects.problems().into_iter().map(project_warning));
    Ok(Listing {
        candidates: patterns
            .iter()
            .filter(|each| each.review == Review::Pending)
            .cloned()
            .collect(),
        patterns: all.then_some(patterns),
        read: Some(pipeline.totals),
        newest_event,
        sources,
        warnings,
    })
}
