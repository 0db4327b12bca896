//! Finding, tailing and parsing logs.
