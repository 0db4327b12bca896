//! The daemon, its socket and the service.
