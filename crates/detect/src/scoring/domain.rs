//! Files a piece of text under one of the fixed domains.

use patternd_model::Domain;

/// Whole words, or beginnings where they end in `*`. On a tie the earlier domain wins.
const KEYWORDS: &[(Domain, &str)] = &[
    (Domain::Review, "review* comments feedback findings reviewer"),
    (Domain::Docs, "doc docs document* readme changelog md docstring* description"),
    (
        Domain::Planning,
        "plan plans planning issue issues ticket* todo* roadmap milestone* backlog spec",
    ),
    (Domain::Security, "secret* credential* auth vulnerab* audit security"),
    (Domain::Testing, "test tests testing pytest jest vitest rspec coverage tdd e2e 测试 テスト"),
    (
        Domain::CodeStyle,
        "lint* fmt format* style naming prettier eslint clippy ruff indent* tabs refactor* simplif* duplicat* reuse",
    ),
    (
        Domain::Deployment,
        "deploy* release* publish* docker kubectl helm terraform staging production",
    ),
    (Domain::Data, "database db sql psql migrat* schema seed postgres* sqlite mysql redis"),
    (
        Domain::Dependencies,
        "install* dependenc* package* pip pnpm yarn npm uv poetry lockfile venv",
    ),
    (
        Domain::Git,
        "git gh commit* branch* merge* rebase* push* pr prs pull amend* conflict* worktree* 提交",
    ),
    (Domain::Build, "build* rebuild compil* make cmake bundle tsc typecheck gradle mvn"),
    (Domain::Debugging, "debug* logs trace* crash* reproduc* bug bugs"),
    (
        Domain::Environment,
        "path shell zsh bash sudo sandbox* permission* permitted export env cd port",
    ),
];

/// The domain with the most keywords in `text`, which may be a title, a prompt or a step's name.
pub fn domain_of(text: &str) -> Domain {
    let text = text.to_lowercase();
    let words: Vec<_> =
        text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let hits = |keyword: &str| match keyword.strip_suffix('*') {
        Some(start) => words.iter().filter(|word| word.starts_with(start)).count(),
        None if keyword.is_ascii() => words.iter().filter(|word| **word == keyword).count(),
        None => text.matches(keyword).count(),
    };
    let scored = KEYWORDS
        .iter()
        .rev()
        .map(|(domain, keywords)| (*domain, keywords.split(' ').map(hits).sum::<usize>()));
    scored
        .filter(|(_, hits)| *hits > 0)
        .max_by_key(|(_, hits)| *hits)
        .map(|(domain, _)| domain)
        .unwrap_or_default()
}
