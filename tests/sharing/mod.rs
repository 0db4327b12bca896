//! Export, import and integration with agents.
