//! Cuts a prompt into the clauses that its writer meant as instructions.

pub(crate) fn split(prompt: &str) -> Vec<String> {
    prompt.lines().take(12).map(|line| patternd_model::text::shorten(line, 200).into()).collect()
}
