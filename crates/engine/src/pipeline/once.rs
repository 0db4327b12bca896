//! Reads logs once, from their start, for the commands that need no daemon.

use std::path::PathBuf;

use jiff::Timestamp;
use patternd_model::{Folders, Settings};
use patternd_protocol::{Error, ErrorCode, Now, Source, Warning};
use patternd_sources::{Roots, Tailer};

use super::{Pipeline, source_list, warning};
use crate::switches::Switches;

/// A pipeline that has seen every log, with nothing written anywhere.
pub(crate) struct Reading {
    pub pipeline: Pipeline,
    pub now: Timestamp,
    pub newest_event: Option<Timestamp>,
    pub sources: Vec<Source>,
    pub warnings: Vec<Warning>,
}

impl Reading {
    /// Without `paths`, reads the agents' default places. Events after a given time are left out.
    pub fn of(folders: &Folders, paths: &[PathBuf], now: Option<Now>) -> Result<Self, Error> {
        let settings = Settings::load(&folders.settings_file()).map_err(Error::failed)?;
        if let Some((path, cause)) = paths.iter().find_map(|at| Some((at, at.metadata().err()?))) {
            let message = format!("cannot read {}: {cause}; check the path", path.display());
            return Err(Error::new(ErrorCode::NotFound, message));
        }
        let roots = match paths {
            [] => Roots::defaults(folders),
            _ => Roots::only(folders, paths.iter().cloned()),
        };
        let mut tailer = Tailer::new(roots, []);
        let mut pipeline = Pipeline::new(settings, folders);
        let (clock, switches) = (Timestamp::now(), Switches::default());
        let present = |newest: Option<Timestamp>| match now {
            Some(Now::At(time)) => time,
            Some(Now::Latest) => newest.unwrap_or(clock),
            None => clock,
        };

        let mut newest_event = None;
        tailer.read_all(|batch| {
            let mut admitted = pipeline.admit(batch.events, batch.counts, &switches);
            newest_event = newest_event.max(admitted.events.iter().map(|event| event.at).max());
            if let Some(Now::At(end)) = now {
                admitted.events.retain(|event| event.at <= end);
            }
            pipeline.detection.expire_window(present(newest_event));
            pipeline.detection.observe(admitted.events);
        });

        let now = present(newest_event);
        pipeline.detection.expire(now);
        let warnings = tailer.warnings().iter().map(warning).collect();
        Ok(Self { pipeline, now, newest_event, sources: source_list(&tailer), warnings })
    }
}
