//! The requests and answers on the local socket.
//!
//! This API is internal to patternd and may change in any release.
