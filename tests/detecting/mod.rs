//! What is proposed, and what is not.
