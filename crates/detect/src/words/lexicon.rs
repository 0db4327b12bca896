//! What is known about words in advance: grammar, and the vocabulary that all software work shares.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::terms::stem;

/// What a word contributes to a clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    /// A verb that fits any object: "make", "check".
    Light,
    /// A word that fits any subject: "thing", "code".
    Vague,
    /// Says that something went wrong.
    Trouble,
    /// Belongs to the process of making software, not to any one product: "changelog", "lint".
    Process,
    /// Any other word, in any language.
    Open,
}

/// Each group counts as its first word.
const LIGHT_VERBS: &[&str] = &[
    "make create open raise file log add write give generate cut start put include prepare",
    "check look read see inspect examine view",
    "fix resolve address handle solve repair sort tackle correct",
    "use using prefer stick nimm nutze benutze verwende verwenden utilise utiliser utilisez usa usar \
     utiliza используй использовать 用 使用 使 사용",
    "run rerun execute invoke launch",
    "update refresh",
    "remove delete drop",
    "keep",
    "show tell explain print display list",
    "implement change move try get set go continue proceed work finish help find think investigate apply",
];
const PROCESS: &[&str] = &[
    "pr mr",
    "doc documentation document 文档 ドキュメント doku",
    "lint linter linting",
    "format fmt formatter formatting",
    "ticket",
    "commit 提交 コミット 커밋",
    "push 推送 プッシュ",
    "branch 分支 ブランチ rama",
    "merge",
    "rebase",
    "squash",
    "amend",
    "conflict",
    "tag",
    "release",
    "version",
    "deploy deployment 部署 デプロイ",
    "publish",
    "test 测试 テスト prueba",
    "coverage",
    "typecheck",
    "build",
    "ci",
    "review 审查 レビュー",
    "comment feedback",
    "changelog",
    "readme",
    "plan",
    "todo",
    "migration",
    "worktree",
    "screenshot",
    "subagent",
    "docstring",
    "benchmark bench",
    "dependency deps dep 依赖",
    "translation",
    "refactor",
    "emoji",
    "lockfile",
    "summary",
];
const TROUBLE: &[&str] = &[
    "fail failure broken broke red",
    "missing forgot forget forgotten",
    "wrong mess messes messed bad error",
];
const VAGUE: &str = "thing stuff code changes issue problem bug way one two three time idea sense \
    part bit lot case point question option step item approach line next last first new old other \
    same good better right current latest recent sure fine quick small little able need want like know \
    mean seem back rest everything anything something done ready today project repo task feature";

/// Words that carry no subject, in the languages that have a list. Others still work, less well.
const FILLER: &str = "a about above actually after again ah all already also always am an and another \
    any anyway are aren't as at be because been before being below both but by can can't could did \
    didn't do does doesn't doing down each either else etc even ever every few for from further had \
    has have haven't having he here hey hmm how i i'd i'll i'm i've if in into is isn't it it's its \
    itself just let let's lets maybe me might more most much must my myself no now of off oh ok okay \
    on once only onto or our ours out over own per perhaps please pls probably really shall she should \
    so some still such than thank thanks that that's thats the their them then there there's these \
    they this those though through to too under until up us very via was wasn't we we'd we'll we're \
    we've well were what what's when where whether which while who why will with won't would yeah yep \
    yes yet you you're you've your yours cool great nice perfect lol sorry plz ur im ive youre whats ugh worries carry ahead";
const FOREIGN_FILLER: &str = "aber alle als auch auf aus bitte das dann dass dem den der des die du ein eine einen es für ich \
    immer ist ja jetzt kannst mal mit nein noch nur oder sie und von weiter wir zu zum \
    au aux avec ce cette dans de des du en est et il je la le les mais merci non nous oui par peux \
    plaît pour que qui sur toujours tu un une vous \
    al com como con da del el eso esto favor gracias las lo los o os para por puedes se si siempre sí \
    um uma una y che di grazie e \
    а в всегда да для и из как на нет но по пожалуйста с спасибо что это я";

/// Negate the words after them, up to the next comma.
pub(super) const NEGATIONS: &[&str] = &[
    "not", "don't", "dont", "never", "stop", "avoid", "without", "shouldn't", "mustn't", "instead",
    "rather", "nicht", "nie", "niemals", "kein", "keine", "keinen", "statt", "anstatt", "ohne",
    "ne", "pas", "jamais", "lieu", "nunca", "não", "vez", "sem", "sin", "sans", "senza", "nada",
    "не", "никогда", "вместо",
];
pub(super) const NEGATIONS_UNSPACED: &[&str] =
    &["而不是", "不要再", "不要", "不准", "不许", "禁止", "别再", "别", "別", "勿"];
/// Japanese and Korean negate the words before them.
pub(super) const NEGATIONS_AFTER: &[&str] =
    &["ないで", "ではなく", "じゃなく", "禁止です", "말고", "지 마", "대신"];
/// Chinese characters that only join or soften the words around them.
pub(super) const FILLER_CHARACTERS: &str =
    "的了吗呢吧啊请把和与我你您们这那个一下是在也都就要再帮给好样可以对不继续";

/// Verbs that start an order, besides the light and process ones.
const ORDERS: &str = "answer ask be bring have bump call clean close compare confirm copy debug describe do \
    double-check ensure extract fetch follow install leave link mark mention name note pass pick \
    pull record reference reset rename replace reply report respond restart reuse revert save search send \
    simplify skip speak split stage summarise summarize switch sync take touch translate upgrade validate \
    verify wait wrap";

struct Lexicon {
    /// By spelling and by stem, with the word that each counts as.
    known: FxHashMap<String, (Class, &'static str)>,
    filler: FxHashSet<&'static str>,
}

static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    let mut known = FxHashMap::default();
    let groups =
        [(Class::Light, LIGHT_VERBS), (Class::Process, PROCESS), (Class::Trouble, TROUBLE)];
    for (class, group) in
        groups.iter().flat_map(|(class, all)| all.iter().map(|group| (*class, group)))
    {
        let head = group.split(' ').next().unwrap_or_default();
        for word in group.split_whitespace() {
            known.extend([word.to_owned(), stem(word)].map(|key| (key, (class, head))));
        }
    }
    for word in VAGUE.split_whitespace() {
        known.insert(word.to_owned(), (Class::Vague, word));
        known.entry(stem(word)).or_insert((Class::Vague, word));
    }
    // As nouns these are not the verbs that they resemble.
    known.extend(["files", "logs"].map(|word| (word.to_owned(), (Class::Vague, word))));
    known.insert("prs".into(), (Class::Process, "pr"));
    Lexicon {
        known,
        filler: FILLER.split_whitespace().chain(FOREIGN_FILLER.split_whitespace()).collect(),
    }
});

pub(super) fn is_filler(word: &str) -> bool {
    LEXICON.filler.contains(word)
}

pub(super) fn look_up(spelling_or_stem: &str) -> Option<(Class, &'static str)> {
    LEXICON.known.get(spelling_or_stem).copied()
}

/// The process word that `word` is a slip of the finger away from.
pub(super) fn misspelt(word: &str) -> Option<(Class, &'static str)> {
    let is_near = |known: &&str| {
        known.len() > 5
            && known.len().abs_diff(word.len()) <= 1
            && known.as_bytes()[0] == word.as_bytes()[0]
            && strsim::osa_distance(known, word) == 1
    };
    PROCESS
        .iter()
        .filter_map(|group| group.split(' ').next())
        .find(is_near)
        .map(|known| (Class::Process, known))
}

/// Whether a clause that starts with `word` is an order.
pub(super) fn starts_an_order(word: &str) -> bool {
    const NOUNS: &[&str] = &[
        "pr", "mr", "ci", "ticket", "conflict", "coverage", "feedback", "version", "changelog",
        "readme",
    ];
    static VERBS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
        let light = LIGHT_VERBS.iter().flat_map(|group| group.split_whitespace());
        let process = PROCESS.iter().filter_map(|group| group.split(' ').next());
        let all = light.chain(process).chain(ORDERS.split_whitespace()).chain(["document"]);
        all.filter(|word| !NOUNS.contains(word) && *word != "using").collect()
    });
    VERBS.contains(word)
}

/// Whether `word` ends one noun phrase and leads to the next.
pub(super) fn is_link(word: &str) -> bool {
    const LINKS: &[&str] = &[
        "about", "after", "and", "as", "at", "before", "by", "for", "from", "if", "in", "into",
        "of", "on", "onto", "or", "so", "to", "when", "where", "which", "with",
    ];
    LINKS.contains(&word)
}

/// Whether `text` is written in another language than English, going by its letters and small words.
pub(super) fn is_foreign(text: &str) -> bool {
    static SMALL_WORDS: LazyLock<FxHashSet<&str>> =
        LazyLock::new(|| FOREIGN_FILLER.split_whitespace().filter(|word| word.len() > 1).collect());
    let is_small_word = |word: &str| SMALL_WORDS.contains(word);
    text.contains(|c: char| c.is_alphabetic() && !c.is_ascii())
        || text.split(' ').any(is_small_word)
}

/// Whether "no" in front of `word` forbids it, as it does not in "no worries" or "no I mean".
pub(super) fn can_be_banned(word: &str) -> bool {
    let is_noun =
        || look_up(word).is_none_or(|(class, _)| class == Class::Process && !starts_an_order(word));
    matches!(word, "more" | "new" | "extra")
        || !is_filler(word)
            && !NEGATIONS.contains(&word)
            && ![
                "biggie", "clue", "hurry", "longer", "luck", "need", "objections", "preference",
                "pressure", "rush", "stress", "wait", "wonder",
            ]
            .contains(&word)
            && is_noun()
}
