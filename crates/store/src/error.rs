//! The ways in which storage fails, told apart by what has to be done next.

use rusqlite::ErrorCode;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the database is damaged ({0})")]
    Damaged(String),
    #[error("the database has version {found}, and this release knows only up to {known}")]
    Newer { found: i64, known: i64 },
    /// A full disk, say. The same operation may work later.
    #[error("{0}")]
    Unavailable(String),
}

impl From<rusqlite::Error> for Error {
    fn from(cause: rusqlite::Error) -> Self {
        use rusqlite::Error::{FromSqlConversionFailure, InvalidColumnType, Utf8Error};

        let is_damage =
            matches!(cause, FromSqlConversionFailure(..) | InvalidColumnType(..) | Utf8Error(..))
                || matches!(
                    cause.sqlite_error_code(),
                    // The last is how SQLite reports a table that is gone.
                    Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase | ErrorCode::Unknown)
                );
        if is_damage {
            Self::Damaged(cause.to_string())
        } else {
            Self::Unavailable(cause.to_string())
        }
    }
}

impl From<rusqlite_migration::Error> for Error {
    fn from(cause: rusqlite_migration::Error) -> Self {
        match cause {
            rusqlite_migration::Error::RusqliteError { err, .. } => err.into(),
            other => Self::Damaged(other.to_string()),
        }
    }
}

/// Only we write the documents, so one that does not parse has been damaged.
impl From<serde_json::Error> for Error {
    fn from(cause: serde_json::Error) -> Self {
        Self::Damaged(format!("a stored document is invalid at column {}", cause.column()))
    }
}
