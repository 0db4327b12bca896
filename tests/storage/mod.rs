//! What is kept, through restarts, kills and accidents, and what is erased.

mod accidents;
mod erasing;
mod kills;
mod restarts;
mod upgrades;
