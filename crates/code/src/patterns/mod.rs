//! Judges design patterns from what the code does. No name that its author chose is evidence.

mod architectural;
mod coding;
mod project;

use std::path::Path;

use patternd_model::text::shorten;
use patternd_model::{Design, DesignPattern};

use self::project::Project;
use crate::files;
use crate::outline::Outline;

const EXAMPLE_LINES: usize = 6;

/// One occurrence of a design.
struct Site<'a> {
    file: &'a str,
    line: u32,
    indicator: String,
}

type Finder = for<'a> fn(&Project<'a>) -> Vec<Site<'a>>;

/// Each design, with the number of sites it takes. One use of a language feature is no design.
const FINDERS: [(Design, usize, Finder); 14] = [
    (Design::Mvc, 1, architectural::mvc),
    (Design::Repository, 1, architectural::repository),
    (Design::Factory, 1, architectural::factory),
    (Design::Singleton, 1, architectural::singleton),
    (Design::Strategy, 1, architectural::strategy),
    (Design::Observer, 1, architectural::observer),
    (Design::Adapter, 1, architectural::adapter),
    (Design::DependencyInjection, 1, architectural::dependency_injection),
    (Design::ErrorFirst, 2, coding::error_first),
    (Design::RestApi, 2, coding::rest_api),
    (Design::Async, 2, coding::asynchronous),
    (Design::Decorator, 1, coding::decorator),
    (Design::ContextManager, 1, coding::context_manager),
    (Design::Builder, 1, coding::builder),
];

pub fn find(root: &Path, outlines: &[Outline]) -> Vec<DesignPattern> {
    let project = Project::new(outlines);
    let judge = |(design, needed, finder): (Design, usize, Finder)| {
        let sites = Some(finder(&project)).filter(|sites| sites.len() >= needed)?;
        let example = example(root, sites.first()?);
        let found = sites.into_iter().map(|site| (site.indicator, vec![site.file.into()]));
        Some(DesignPattern::new(design, found.collect(), example))
    };
    FINDERS.into_iter().filter_map(judge).collect()
}

/// The lines from the site on, until its block or paragraph ends.
fn example(root: &Path, site: &Site) -> String {
    let text = files::read(&root.join(site.file)).unwrap_or_default();
    let mut lines = text.lines().skip(site.line as usize - 1).peekable();
    let indent = lines.peek().map_or("", |line| &line[..line.len() - line.trim_start().len()]);
    let inside = lines.map_while(|line| line.strip_prefix(indent).filter(|rest| !rest.is_empty()));
    inside.take(EXAMPLE_LINES).map(|line| shorten(line, 120)).collect::<Vec<_>>().join("\n")
}
