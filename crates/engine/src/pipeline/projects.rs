//! The user's settings, and what each project's own files change about them.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use patternd_detect::Context;
use patternd_model::{
    Exclusions, Folders, Place, ProjectFiles, ProjectRoot, Settings, Surroundings,
};

/// Reads a project's files when they are first needed, and again on [`Projects::refresh`].
pub(crate) struct Projects {
    settings: Settings,
    exclusions: Exclusions,
    folders: Folders,
    files: RefCell<BTreeMap<ProjectRoot, Arc<ProjectFiles>>>,
    surroundings: RefCell<BTreeMap<ProjectRoot, Surroundings>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Depth {
    /// The few small files that hold a project's settings.
    Settings,
    /// Its skills and instruction files too.
    Surroundings,
}

impl Projects {
    pub fn new(settings: Settings, folders: &Folders) -> Self {
        Self {
            exclusions: settings.exclusions(&folders.home),
            settings,
            folders: folders.clone(),
            files: RefCell::default(),
            surroundings: RefCell::default(),
        }
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub(super) fn configure(&mut self, settings: Settings) {
        *self = Self::new(settings, &self.folders);
    }

    pub fn excludes(&self, place: &Place, root: &ProjectRoot) -> bool {
        self.exclusions.covers(root.as_str())
            || self.exclusions.covers(&place.folder)
            || Path::new(&place.folder).starts_with(self.folders.refine())
    }

    pub fn files(&self, root: &ProjectRoot) -> Arc<ProjectFiles> {
        let mut files = self.files.borrow_mut();
        Arc::clone(files.entry(root.clone()).or_insert_with_key(read_files))
    }

    pub fn context(&self, root: &ProjectRoot) -> Context {
        let mut known = self.surroundings.borrow_mut();
        let read = |root: &ProjectRoot| patternd_draft::surroundings(path_of(root), &self.folders);
        Context {
            settings: self.files(root).tune(&self.settings),
            surroundings: known.entry(root.clone()).or_insert_with_key(read).clone(),
        }
    }

    /// Reads the files again, and returns whether any has changed.
    pub fn refresh(&mut self, depth: Depth) -> bool {
        let mut changed = refresh(self.files.get_mut(), read_files);
        if depth == Depth::Surroundings {
            let read = |root: &_| patternd_draft::surroundings(path_of(root), &self.folders);
            changed |= refresh(self.surroundings.get_mut(), read);
        }
        changed
    }

    /// Lets go of what was read, including that of projects which have since expired.
    pub fn clear(&mut self) {
        self.files.get_mut().clear();
        self.surroundings.get_mut().clear();
    }

    /// What could not be used in the projects' files.
    pub fn problems(&self) -> Vec<String> {
        self.files.borrow().values().flat_map(|files| files.warnings.clone()).collect()
    }
}

fn refresh<T: PartialEq>(
    known: &mut BTreeMap<ProjectRoot, T>,
    read: impl Fn(&ProjectRoot) -> T,
) -> bool {
    let mut changed = false;
    for (root, old) in known {
        let new = read(root);
        changed |= new != *old;
        *old = new;
    }
    changed
}

fn read_files(root: &ProjectRoot) -> Arc<ProjectFiles> {
    ProjectFiles::read(path_of(root)).into()
}

/// A root that is unknown, or from another system, must not be looked up in our working folder.
fn path_of(root: &ProjectRoot) -> &Path {
    Some(Path::new(root.as_str())).filter(|path| path.is_absolute()).unwrap_or("/dev/null".as_ref())
}
