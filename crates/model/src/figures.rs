//! How a pattern's figures are counted and rounded, the same at every stage.

use jiff::Timestamp;

/// To three decimals, as confidences and rates are stored and printed.
pub fn rounded(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0
}

/// The UTC day of `time`, counted from 1970.
pub fn day_number(time: Timestamp) -> i64 {
    time.as_second().div_euclid(24 * 3600)
}
