//! Reduces text to terms that survive inflection, synonyms and most typos.

use frostem::{Algorithm, Stemmer};
use patternd_model::RecordId;

use super::lexicon::{
    self, Class, FILLER_CHARACTERS, NEGATIONS, NEGATIONS_AFTER, NEGATIONS_UNSPACED,
};

/// Keeping only the start of a word folds endings in any language, and typos late in the word.
const TERM_CHARS: usize = 6;
const LONGEST_EXTENSION: usize = 4;
/// Files that hold a project's notes. A source file, in contrast, is the topic of the week.
const NOTE_FILES: &[&str] = &["md", "mdx", "rst", "txt", "org"];

/// A word's identity. Lessons hold these, so the way they are made must not change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Term(pub u64);

impl Term {
    pub fn of(word: &str) -> Self {
        Self(RecordId::of(&[word]).0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Word {
    pub term: Term,
    pub class: Class,
    /// It stands after "don't", "instead of" or the like.
    pub negated: bool,
    /// A preposition or conjunction stands between it and the word before.
    pub starts_phrase: bool,
}

impl Word {
    /// Saving the work, which ends most turns and needs no lesson.
    pub fn is_everyday(&self) -> bool {
        self.term == Term::of("commit") || self.term == Term::of("push")
    }

    /// Whether it names a subject by itself.
    pub fn is_telling(&self) -> bool {
        matches!(self.class, Class::Process | Class::Open)
    }
}

/// The English stem of a lower-case word. Other languages pass nearly unchanged.
pub(crate) fn stem(word: &str) -> String {
    Stemmer::new(Algorithm::English).stem(word).into_owned()
}

/// The words of `text` that carry meaning, in order.
pub(crate) fn words_of(text: &str) -> Vec<Word> {
    let mut text = text.to_lowercase().replace('’', "'");
    for long in ["pull request", "merge request"] {
        if text.contains(long) {
            text = text.replace(long, "pr");
        }
    }
    let mut words = Vec::new();
    for segment in text.split([',', '，', '、', ';', '(', ')']) {
        let postfix = NEGATIONS_AFTER
            .iter()
            .filter(|_| !segment.is_ascii())
            .find_map(|marker| segment.split_once(marker));
        let (before, rest) = postfix.unwrap_or(("", segment));
        read_segment(before, true, &mut words);
        read_segment(rest, false, &mut words);
    }
    words.shrink_to_fit();
    words
}

fn read_segment(segment: &str, mut negated: bool, words: &mut Vec<Word>) {
    let named = segment.split_whitespace().filter(|token| slot_for(token).is_none());
    let mut tokens = named.flat_map(pieces).peekable();
    let mut starts_phrase = true;
    if tokens.next_if_eq(&"no").is_some() {
        negated |= tokens.peek().is_some_and(|next| lexicon::can_be_banned(next));
    }
    while let Some(token) = tokens.next() {
        if token.starts_with(is_unspaced) {
            let marker = NEGATIONS_UNSPACED.iter().find_map(|marker| token.split_once(marker));
            let (before, after) = marker.unwrap_or((token, ""));
            read_unspaced(before, negated, words);
            negated |= marker.is_some();
            read_unspaced(after, negated, words);
        } else if NEGATIONS.contains(&token) {
            // "Use this instead" and "I'd rather have" negate nothing.
            let needs = [("instead", "of"), ("rather", "than")]
                .into_iter()
                .find(|(word, _)| *word == token);
            negated |= needs.is_none_or(|(_, link)| tokens.peek() == Some(&link));
        } else if token == "but" {
            negated = false;
        } else if let Some((term, class)) = classify(token) {
            words.push(Word { term, class, negated, starts_phrase });
            starts_phrase = false;
        } else {
            starts_phrase |= lexicon::is_link(token);
        }
    }
}

/// Splits at punctuation and changes of script. A path gives only its file's name.
fn pieces(token: &str) -> impl Iterator<Item = &str> {
    let is_path = token.contains('/') && token.trim_end_matches('.').contains('.');
    // A dot joins a file to its extension, but parts the names in `Clock.Today`.
    let ending = token
        .trim_end_matches(|c: char| !c.is_alphanumeric())
        .rsplit('.')
        .next()
        .unwrap_or_default();
    let joiners = if ending.len() <= LONGEST_EXTENSION { "'._" } else { "'_" };
    let mut rest = if is_path { token.rsplit('/').next().unwrap_or(token) } else { token };
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
        let unspaced = rest.starts_with(is_unspaced);
        let continues =
            |c: char| is_unspaced(c) == unspaced && (c.is_alphanumeric() || joiners.contains(c));
        let (piece, after) = rest.split_at(rest.find(|c| !continues(c)).unwrap_or(rest.len()));
        rest = after;
        Some(piece.trim_end_matches(['.', '\'', '_'])).filter(|piece| !piece.is_empty())
    })
}

fn classify(token: &str) -> Option<(Term, Class)> {
    if let Some((name, ending)) = token.rsplit_once('.') {
        return match NOTE_FILES.contains(&ending) {
            true => Some((classify(name).map_or(Term::of(name), |(term, _)| term), Class::Process)),
            false => token.contains(char::is_alphabetic).then(|| (Term::of(token), Class::Open)),
        };
    }
    let digits = token.bytes().filter(u8::is_ascii_digit).count();
    if lexicon::is_filler(token) || token.len() < 2 || digits > 1 {
        return None;
    }
    let known = |(class, word)| (Term::of(word), class);
    if let Some(found) = lexicon::look_up(token) {
        return Some(known(found));
    }
    // The stemmer leaves the plural of a short word alone.
    let stem = stem(
        token
            .strip_suffix('s')
            .filter(|short| short.len() == 3 && !short.ends_with('s'))
            .unwrap_or(token),
    );
    let stem = if stem.len() > 5 { stem.replace("our", "or") } else { stem };
    // Korean endings follow a stem that is nearly always two syllables.
    let length = if token.starts_with(|c| ('가'..='힣').contains(&c)) { 2 } else { TERM_CHARS };
    let start = stem.char_indices().nth(length).map_or(&*stem, |(end, _)| &stem[..end]);
    let found = lexicon::look_up(&stem).or_else(|| lexicon::misspelt(token));
    Some(found.map_or((Term::of(start), Class::Open), known))
}

/// Chinese and Japanese have no spaces, so each pair of neighbouring characters is a term.
fn read_unspaced(run: &str, negated: bool, words: &mut Vec<Word>) {
    let is_filler = |c: char| FILLER_CHARACTERS.contains(c) || ('ぁ'..='ゟ').contains(&c);
    for part in run.split(is_filler).flat_map(apart_from_use).filter(|part| !part.is_empty()) {
        let starts: Vec<_> =
            part.char_indices().map(|(start, _)| start).chain([part.len()]).collect();
        let is_loanword = part.chars().all(|c| ('ァ'..='ヿ').contains(&c));
        let size = if is_loanword { starts.len() } else { starts.len().min(3) };
        for gram in starts.windows(size).map(|ends| &part[ends[0]..ends[size - 1]]) {
            let open = if gram.chars().count() > 1 { Class::Open } else { Class::Vague };
            let (class, word) = lexicon::look_up(gram).unwrap_or((open, gram));
            words.push(Word { term: Term::of(word), class, negated, starts_phrase: false });
        }
    }
}

/// "用中文" is the verb "use" and its object, but "用户" is a word.
fn apart_from_use(part: &str) -> [&str; 2] {
    let object = ["使用", "都用", "用"].iter().find_map(|verb| part.strip_prefix(verb));
    object
        .filter(|object| !object.starts_with(['户', '例', '法']))
        .map_or(["", part], |object| ["用", object])
}

pub(super) fn is_unspaced(c: char) -> bool {
    matches!(c, 'ぁ'..='ヿ' | '\u{3400}'..='\u{9fff}' | '\u{e01}'..='\u{e4e}')
}

/// The slot for a token that names one ticket, branch or page, and so differs each time.
pub(super) fn slot_for(token: &str) -> Option<&'static str> {
    let token = token.trim_end_matches(|c: char| !c.is_alphanumeric());
    let is_file =
        token.rsplit_once('.').is_some_and(|(_, ending)| ending.chars().all(char::is_alphabetic));
    let digits = token.bytes().filter(u8::is_ascii_digit).count();
    match () {
        () if token.contains("://") => Some("<url>"),
        () if is_file || token.contains(is_unspaced) => None,
        () if token.contains('/') && (digits > 0 || token.contains('-')) => Some("<branch>"),
        () if digits > 0 && token.contains('#') || digits > 1 && token.contains('-') => {
            Some("<ticket>")
        }
        () => None,
    }
}

/// The words in a command or tool name, however they are joined.
pub(crate) fn words_in_command(command: &str) -> Vec<Word> {
    words_of(&command.replace(['_', '-', ':', '/', '<', '>', '=', '.'], " "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inflection_synonyms_and_typos_give_the_same_terms() {
        let words_of = |text| Vec::from_iter(words_of(text).iter().map(|word| word.term));
        assert_eq!(words_of("Open a pull request for AB-12"), words_of("create the PRs"));
        assert_eq!(words_of("update docs/CHANGELOG.md"), words_of("updating the changleog"));
    }

    #[test]
    fn negation_covers_only_the_rejected_choice() {
        for text in [
            "use pnpm instead of npm",
            "nimm pnpm statt npm",
            "用 pnpm，别用 npm",
            "npmではなくpnpmを使って",
        ] {
            let negated = |word| {
                words_of(text).iter().find(|each| each.term == Term::of(word)).unwrap().negated
            };
            assert!(negated("npm") && !negated("pnpm"), "{text}");
        }
    }
}
