//! Drafts, and what approval installs.
