//! A scratch home, the two programs inside it, and invented logs for them to read.

mod daemon;
mod home;
mod run;
mod transcript;

pub use daemon::{Cleanup, Daemon};
pub use home::Home;
pub use run::Run;
pub use transcript::{Transcript, days_ago, hours_ago};
