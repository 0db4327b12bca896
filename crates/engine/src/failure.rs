//! Why the engine could not do something.

use patternd_draft::Refusal;
use patternd_protocol::{Error, ErrorCode};

pub(crate) type Result<T> = std::result::Result<T, Failure>;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    /// Concerns the whole engine, which pauses or recovers.
    #[error(transparent)]
    Storage(#[from] patternd_store::Error),
    /// Concerns one request.
    #[error(transparent)]
    Refused(#[from] Error),
}

impl Failure {
    pub fn refused(message: impl ToString) -> Self {
        Error::failed(message).into()
    }

    pub fn not_found(message: impl ToString) -> Self {
        Error::new(ErrorCode::NotFound, message).into()
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        let code = match refusal {
            Refusal::NameTaken { .. } | Refusal::BadName { .. } => ErrorCode::NameTaken,
            Refusal::Lint(_) => ErrorCode::InvalidDraft,
            _ => ErrorCode::Failed,
        };
        Error::new(code, refusal).into()
    }
}
