//! What one session was for, and how it went.
