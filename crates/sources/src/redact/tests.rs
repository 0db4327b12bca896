use super::*;

#[test]
fn every_providers_token_is_removed() {
    for (prefix, least) in shapes::TOKENS {
        let token = format!("{prefix}{}", &"A1b2".repeat(12)[..*least]);
        assert_eq!(redact(&format!("use {token}, then")), "use REDACTED, then");
        assert_eq!(redact(&format!("\"a\\n{token}\"")), "\"a\\nREDACTED\"");
    }
}

#[test]
fn passwords_go_and_their_surroundings_stay() {
    for template in [
        "DB_URL=postgres://u:§@db/x make migrate",
        "redis://:§@cache:6379",
        "PGPASSWORD=§ psql",
        "export STRIPE_KEY='§' && make",
        "API_TOKEN=\"§\"",
        "deploy --password § --yes",
        "deploy --api-key=§",
        "mysql -u root -p§ shop",
        "docker login -u ci -p § example.com",
        "sshpass -p '§' ssh -p 22 host",
        "curl -u admin:§ https://example.com",
        "curl -H 'Authorization: Bearer §' x",
        "curl -H \"Authorization: Basic §\" x",
        "curl -H 'X-Api-Key: §' x",
        "https://example.com/?access_token=§&page=2",
        r#"{"clientSecret": "§", "a": 1}"#,
        r#"-d "{\"password\":\"§\"}""#,
        "password: §\nuser: ci",
        "aws configure set aws_secret_access_key §",
        "the password is § for now",
    ] {
        let text = template.replace('§', "FAKE4pw9xyz");
        assert_eq!(redact(&text), template.replace('§', PLACEHOLDER));
    }
}

#[test]
fn a_password_goes_whole_whatever_it_holds() {
    assert_eq!(redact("amqp://u:p@ss:w@mq/x"), "amqp://u:REDACTED@mq/x");
    assert_eq!(redact("amqp://u:pa/ss@mq"), "amqp://u:REDACTED@mq");
    assert_eq!(redact(r#"--password "a \" b" go"#), r#"--password "REDACTED" go"#);
    assert_eq!(redact("-H 'Cookie: a=1; b=2' x"), "-H 'Cookie: REDACTED' x");
}

#[test]
fn keys_and_web_tokens_go_whole() {
    let key =
        ["-----BEGIN RSA PRIVATE", "KEY-----\nAAAA\n-----END RSA PRIVATE", "KEY-----"].join(" ");
    assert_eq!(redact(&format!("a {key} b")), "a REDACTED b");
    assert_eq!(redact(&format!("a {}", &key[..36])), "a REDACTED");
    assert_eq!(redact("eyJhbGciOiJub25lIn0.eyJzdWIiOiJ0ZXN0In0.c2ln."), "REDACTED.");
}

#[test]
fn ordinary_text_is_left_alone() {
    for text in [
        "git show 3f786850e387550fdab836ed7e6dc881de23001b",
        "SyntaxError: unexpected token: identifier",
        "GH_TOKEN=$(gh auth token) make; curl -H \"Authorization: Bearer $TOKEN\"",
        "docker login --password-stdin && mkdir -p out && git push -u origin main",
        "mysql -p shop",
        "max_tokens=4096 npm_config_user_agent_override_setting=1",
        "http://localhost:3000/@scope/name ssh://git@example.com/a",
        "the password is wrong. Reset the token afterwards",
        "fn login(password: String, token: Token)",
    ] {
        assert_eq!(redact(text), text);
    }
}

/// Quadratic work on any of these would take hours.
#[test]
fn hostile_text_takes_linear_time() {
    assert_eq!(redact(&format!("token={}", "a".repeat(5 << 20))), "token=REDACTED");
    for piece in [
        "token", "token=", "token:\"", "a://", "a://b:", "sk-", "eyJ.", "cookie:", "cookie: a ",
        "curl -u", "bearer ",
    ] {
        let text = piece.repeat((256 << 10) / piece.len());
        assert!(redact(&text).len() <= 3 * text.len(), "{piece}");
    }
}
