//! The error as a rule quotes it: only what the sessions have in common.

use super::cause;
use super::strike::Strike;
use crate::words::phrasing;

const QUOTED_BYTES: usize = 110;

/// The commonest message, with an ellipsis for whatever differs between the sessions.
pub(super) fn common_message(strikes: &[&Strike]) -> String {
    let mut one_each = strikes.to_vec();
    one_each.dedup_by_key(|strike| &strike.member.origin.session);
    let messages: Vec<_> = one_each.iter().map(|strike| cause::message(&strike.line)).collect();
    let holding = |text: &str| messages.iter().filter(|message| message.contains(text)).count();
    let is_shared = |text: &str| holding(text) * 4 >= messages.len() * 3;
    let mut words = Vec::<String>::new();
    for word in phrasing::by_frequency(messages.iter().copied())[0].split_whitespace() {
        let is_prose = word.trim_end_matches([':', ',']).chars().all(char::is_alphabetic);
        let is_hash = word.len() >= 12 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
        let folder = word.rmatch_indices('/').map(|(end, _)| &word[..=end]).find(|folder| {
            folder.len() > 2
                && !folder.trim_start_matches(['\'', '"']).starts_with('/')
                && (is_shared(folder)
                    || folder.starts_with('~') && holding(folder) * 2 > messages.len())
        });
        let word = if (is_shared(word) || is_prose) && !is_hash {
            word.to_owned()
        } else {
            format!("{}…", folder.unwrap_or_default().trim_start_matches(['\'', '"']))
        };
        if word != "…" || !words.last().is_some_and(|last| last.ends_with('…')) {
            words.push(word);
        }
    }
    let message = words.join(" ").replace('"', "'");
    abridged(message.split("; ").next().unwrap_or_default().trim_end_matches(['.', ':', ' ']))
}

/// A long message by its start and, where it is a chain of causes, its last link.
fn abridged(message: &str) -> String {
    if message.len() <= QUOTED_BYTES {
        return message.to_owned();
    }
    let last = message.rsplit_once(": ").map(|(_, last)| last.split(" [").next().unwrap_or(last));
    let last = last.filter(|last| last.len() < QUOTED_BYTES / 2).unwrap_or_default();
    let start = &message[..message.floor_char_boundary(QUOTED_BYTES - last.len() - 20)];
    let end = start.rfind(": ").filter(|end| *end > 30).or(start.rfind(' ')).unwrap_or(start.len());
    format!("{} … {last}", start[..end].trim_end_matches(['…', ' '])).trim_end().to_owned()
}
