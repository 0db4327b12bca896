//! Values as people type them, whichever file they stand in.

use std::fmt::Display;
use std::ops::RangeInclusive;

use serde_json::Value;

/// Each error completes the sentence "`key` …".
pub type Read<T> = Result<T, String>;

pub fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.trim().to_owned()),
        Value::Bool(_) | Value::Number(_) => Some(value.to_string()),
        _ => None,
    }
}

pub fn switch(value: &Value) -> Read<bool> {
    match text(value).unwrap_or_default().to_lowercase().as_str() {
        "true" | "yes" | "on" | "y" | "1" => Ok(true),
        "false" | "no" | "off" | "n" | "0" => Ok(false),
        _ => Err(must_be("true or false", value)),
    }
}

pub fn whole(value: &Value, range: RangeInclusive<u32>) -> Read<u32> {
    let (low, high) = range.into_inner();
    let fits = |n: &f64| n.fract() == 0.0 && (f64::from(low)..=f64::from(high)).contains(n);
    let wanted = || must_be(format_args!("a whole number from {low} to {high}"), value);
    number(value).filter(fits).map(|n| n as u32).ok_or_else(wanted)
}

pub fn fraction(value: &Value) -> Read<f64> {
    let fits = |n: &f64| (0.0..=1.0).contains(n);
    number(value).filter(fits).ok_or_else(|| must_be("a number from 0 to 1", value))
}

/// One of `choices`, in any case and with any separator between its words.
pub fn choice<T: Copy + Display>(value: &Value, choices: &[T]) -> Read<T> {
    let plain = |text: String| text.to_lowercase().replace(['-', '_', ' '], "");
    let given = text(value).map(plain);
    choices.iter().copied().find(|choice| Some(plain(choice.to_string())) == given).ok_or_else(
        || {
            let names: Vec<String> = choices.iter().map(T::to_string).collect();
            must_be(format_args!("one of {}", names.join(", ")), value)
        },
    )
}

/// A list of strings; a lone string is a list of one.
pub fn list(value: &Value) -> Read<Vec<String>> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let texts: Option<Vec<String>> = items.iter().map(text).collect();
    let mut texts = texts.ok_or_else(|| must_be("a list of strings", value))?;
    texts.retain(|text| !text.is_empty());
    Ok(texts)
}

pub fn must_be(wanted: impl Display, value: &Value) -> String {
    format!("must be {wanted}, not {}", crate::text::shorten(&value.to_string(), 40))
}

fn number(value: &Value) -> Option<f64> {
    text(value)?.parse().ok()
}
