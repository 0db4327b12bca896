//! Secrets that can be told by what precedes them: a variable, a flag, a header or a field.

use std::ops::Range;

use super::run;

/// Endings of names whose value is always a secret.
const PASSWORDS: &[&str] = &["password", "passwd", "passphrase", "_pass", "-pass", "_pwd", "_pw"];

/// Endings of names that prose and code use too, so that the value must look the part.
const KEYS: &[&str] = &[
    "token", "secret", "apikey", "api_key", "api-key", "accesskey", "access_key", "access-key",
    "secretkey", "secret_key", "secret-key", "privatekey", "private_key", "private-key",
    "accountkey", "secret_key_base", "credential", "credentials", "_auth", "signature",
];

/// Programs, and the short flag by which each takes a password.
const SHORT_FLAGS: &[(&str, &str)] = &[
    ("curl", "-u"),
    ("login", "-p"),
    ("mariadb", "-p"),
    ("mongosh", "-p"),
    ("mysql", "-p"),
    ("mysqladmin", "-p"),
    ("mysqldump", "-p"),
    ("redis-cli", "-a"),
    ("sqlcmd", "-P"),
    ("sshpass", "-p"),
];

/// A value with no closing quote or space within this distance is taken to end at the next space.
const QUOTED_BYTES: usize = 1024;

#[derive(Clone, Copy, PartialEq)]
enum Name {
    Password,
    Key,
    /// `Authorization` or `Cookie`.
    Header,
}

pub fn is_secret(name: &str) -> bool {
    kind_of(name).is_some()
}

/// Remembers which program's arguments are being read.
#[derive(Default)]
pub struct Names {
    program: Option<(&'static str, &'static str)>,
    /// Where the previous word ended.
    position: usize,
}

impl Names {
    pub fn secret_after(&mut self, text: &str, word: Range<usize>) -> Option<Range<usize>> {
        let gap = std::mem::replace(&mut self.position, word.end)..word.start;
        if self.program.is_some() && text[gap].replace("\\\n", "").contains(['\n', ';', '|', '&']) {
            self.program = None;
        }
        let name = &text[word.clone()];
        if name.starts_with('-') {
            if let Some(secret) = self.after_short_flag(text, word.clone()) {
                return Some(secret);
            }
        } else if let Some(program) = SHORT_FLAGS.iter().find(|(program, _)| *program == name) {
            self.program = Some(*program);
        } else if name.eq_ignore_ascii_case("bearer") && text[word.end..].starts_with(' ') {
            return value_at(text, word.end + 1).filter(|value| looks_random(&text[value.clone()]));
        }
        after_name(text, word)
    }

    fn after_short_flag(&mut self, text: &str, word: Range<usize>) -> Option<Range<usize>> {
        let (program, flag) = self.program?;
        let given = &text[word.clone()];
        let flag = if program == "curl" && given == "--user" { given } else { flag };
        let end = given.starts_with(flag).then_some(word.start + flag.len())?;
        let is_apart = text[end..].starts_with([' ', '=']);
        // After a bare `-p`, MySQL asks for the password; the next word is the database.
        if is_apart && (program.starts_with("mysql") || program == "mariadb") {
            return None;
        }
        self.program = None;
        let value = value_at(text, end + usize::from(is_apart))?;
        match program {
            "curl" => value_at(text, value.start + text[value.clone()].find(':')? + 1)
                .map(|password| password.start..value.end),
            _ => Some(value),
        }
    }
}

fn kind_of(name: &str) -> Option<Name> {
    let ends = |ending: &&str| {
        let start = name.len().checked_sub(ending.len());
        start.is_some_and(|start| name.as_bytes()[start..].eq_ignore_ascii_case(ending.as_bytes()))
    };
    if name.len() < 4 {
        None
    } else if PASSWORDS.iter().any(ends) {
        Some(Name::Password)
    } else if KEYS.iter().any(ends) || name.ends_with("_KEY") {
        Some(Name::Key)
    } else {
        ["authorization", "cookie"].iter().any(ends).then_some(Name::Header)
    }
}

fn after_name(text: &str, word: Range<usize>) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let name = &text[word.clone()];
    let spaces = |from: usize| from + run(&bytes[from..], |byte| byte == b' ' || byte == b'\t');
    let closed = word.end + run(&bytes[word.end..], |byte| b"\\\"'".contains(&byte));
    let sign = spaces(closed);
    // `is_certain`: the form leaves no doubt that a value follows.
    let (start, is_certain) = match &bytes[sign..] {
        [b'=', b'=', ..] | [b':', b':', ..] => return None,
        [b'=', b'>', ..] | [b':', b'=', ..] => (spaces(sign + 2), false),
        [b'=', ..] if sign == word.end => (sign + 1, true),
        [b'=' | b':', ..] => (spaces(sign + 1), false),
        [b'i', b's', b' ', ..] if sign > closed => (sign + 3, false),
        [first, ..] if name.starts_with("--") && sign > closed => (sign, *first != b'-'),
        _ if sign > closed && name.contains('_') => (sign, false),
        _ => return None,
    };
    let kind = kind_of(name).filter(|_| !name.starts_with("--no-"))?;
    if kind == Name::Header {
        return header_value(text, start, name).filter(|_| bytes[sign] == b':' || is_certain);
    }
    // A backtick straight after the sign closes a code span.
    let value = value_at(text, start).filter(|_| !text[sign..].starts_with(":`"))?;
    let (given, is_quoted) = (&text[value.clone()], value.start > start);
    let is_assigned = matches!(bytes[sign], b'=' | b':');
    let is_secret = match kind {
        _ if is_certain || is_quoted && is_assigned => kind == Name::Password || given.len() >= 4,
        Name::Password if is_assigned => !given.contains('(') && !is_type_or_prose(given),
        Name::Password => {
            given.len() >= 4
                && !given.trim_end_matches(['.', '!', '?', ':']).chars().all(char::is_alphabetic)
        }
        _ => looks_random(given),
    };
    is_secret.then_some(value)
}

fn header_value(text: &str, start: usize, name: &str) -> Option<Range<usize>> {
    let start = start + run(&text.as_bytes()[start..], |byte| b"\\\"'".contains(&byte));
    if name.ends_with(['e', 'E']) {
        let first = value_at(text, start)?;
        let length = || run(&text.as_bytes()[start..], |byte| !b"\"'`\n\\".contains(&byte));
        let is_cookie = text[first.clone()].contains('=') || first.len() > QUOTED_BYTES / 2;
        return is_cookie.then(|| start..first.end.max(start + length()));
    }
    let first = value_at(text, start)?;
    let is_scheme = ["basic", "bearer", "token", "bot", "apikey", "digest"]
        .iter()
        .any(|scheme| text[first.clone()].eq_ignore_ascii_case(scheme));
    match is_scheme {
        true => text[first.end..].starts_with(' ').then(|| value_at(text, first.end + 1))?,
        false => looks_random(&text[first.clone()]).then_some(first),
    }
}

/// The value that starts at `start`, without its quotes, unless it only refers to a secret.
fn value_at(text: &str, start: usize) -> Option<Range<usize>> {
    let rest = &text[start..];
    let quote = ["\"", "'", "\\\"", "`"].into_iter().find(|quote| rest.starts_with(quote));
    let inner = &rest[quote.map_or(0, str::len)..];
    let start = text.len() - inner.len();
    let is_reference =
        inner.starts_with(['<', '{', '[', '*']) || inner.starts_with('$') && quote != Some("'");
    if is_reference
        || ["process.env", "os.environ", "~/", "./"].iter().any(|known| inner.starts_with(known))
    {
        return None;
    }
    let quoted =
        quote.and_then(|quote| closing(&inner[..inner.floor_char_boundary(QUOTED_BYTES)], quote));
    let length = quoted.unwrap_or_else(|| {
        let bytes = &inner.as_bytes()[..inner.floor_char_boundary(QUOTED_BYTES)];
        run(bytes, |byte| !byte.is_ascii_whitespace() && !b"\"'`;&|,)}\\".contains(&byte))
    });
    let is_switch = ["", "true", "false", "null", "none", "nil"]
        .iter()
        .any(|word| inner[..length].eq_ignore_ascii_case(word));
    // The distance is bounded for values that are turned down; one that is taken goes whole.
    let overhang = match length + 4 > QUOTED_BYTES {
        true => run(&inner.as_bytes()[length..], |byte| {
            !byte.is_ascii_whitespace() && !b"\"'".contains(&byte)
        }),
        false => 0,
    };
    (!is_switch).then_some(start..start + length + overhang)
}

fn closing(inner: &str, quote: &str) -> Option<usize> {
    let mut quotes = inner.match_indices(quote).map(|(index, _)| index);
    quotes.find(|&index| quote != "\"" || !inner[..index].ends_with('\\'))
}

fn looks_random(value: &str) -> bool {
    let has = |class: fn(&u8) -> bool| value.bytes().any(|byte| class(&byte));
    value.len() >= 24 && !value.contains(['(', '/']) && !value.contains("::")
        || value.len() >= 8 && has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic)
        || value.len() > QUOTED_BYTES / 2
}

fn is_type_or_prose(value: &str) -> bool {
    let words = ["string", "str", "text", "required", "the", "a", "is", "not", "permission", "no"];
    words.iter().any(|word| value.eq_ignore_ascii_case(word))
}
