//! The socket, as scripts and faulty clients use it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::Shutdown;
use std::os::unix::net::{UnixListener, UnixStream};
use std::thread;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::support::{Daemon, Home, Run};

const STATUS: &[u8] = b"{\"version\":1,\"command\":\"status\"}\n";

fn connect(home: &Home) -> UnixStream {
    let stream = UnixStream::connect(home.folders().socket()).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    stream
}

fn response(stream: &UnixStream) -> Value {
    let mut line = String::new();
    BufReader::new(stream).read_line(&mut line).unwrap();
    serde_json::from_str(&line).unwrap()
}

fn exchange(home: &Home, request: &[u8]) -> Value {
    let mut stream = connect(home);
    stream.write_all(request).unwrap();
    response(&stream)
}

/// Stands in for a daemon of another release, for one request.
fn answer_once_with(home: &Home, line: Value) -> thread::JoinHandle<()> {
    std::fs::create_dir_all(home.folders().data).unwrap();
    let listener = UnixListener::bind(home.folders().socket()).unwrap();
    thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        response(&stream);
        writeln!(stream, "{line}").unwrap();
    })
}

#[test]
fn a_request_is_a_line_of_json_and_so_is_its_answer() {
    let home = Home::new();
    let daemon = home.start();

    let response = exchange(&home, STATUS);

    assert_eq!(response["version"], 1);
    assert_eq!(response["release"], env!("CARGO_PKG_VERSION"));
    assert_eq!(response["answer"]["pid"], daemon.pid());
}

#[test]
fn a_request_may_come_in_pieces_while_others_are_served() {
    let home = Home::new();
    let _daemon = home.start();
    let mut slow = connect(&home);

    for piece in STATUS.chunks(12) {
        assert!(exchange(&home, STATUS)["answer"].is_object());
        slow.write_all(piece).unwrap();
    }

    assert!(response(&slow)["answer"].is_object());
}

#[test]
fn a_request_may_end_with_the_stream_instead_of_a_newline() {
    let home = Home::new();
    let _daemon = home.start();
    let mut stream = connect(&home);

    stream.write_all(STATUS.trim_ascii()).unwrap();
    stream.shutdown(Shutdown::Write).unwrap();

    assert!(response(&stream)["answer"].is_object());
}

#[test]
fn silent_clients_make_way_for_one_that_speaks() {
    let home = Home::new();
    let _daemon = home.start();
    let mut silent: Vec<_> = (0..100).map(|_| connect(&home)).collect();

    home.ctl(&["status"]).success();

    assert_eq!(silent[0].read(&mut [0]).unwrap(), 0, "the oldest was let go");
}

#[test]
fn clients_that_leave_or_never_read_cost_nothing() {
    let home = Home::new();
    let daemon = home.start();
    let mut deaf = connect(&home);
    deaf.write_all(STATUS).unwrap();
    connect(&home).write_all(STATUS).unwrap();
    connect(&home).write_all(&STATUS[..9]).unwrap();

    home.ctl(&["status"]).success();
    daemon.stop();
}

#[test]
fn a_malformed_request_is_refused_with_its_cause() {
    let home = Home::new();
    let _daemon = home.start();
    let nested = format!("{{\"version\":1,\"command\":\"list\",\"x\":{}\n", "[".repeat(100_000));
    let requests: [(&[u8], &str); 7] = [
        (b"hello\n", "not a request"),
        (b"\n", "not a request"),
        (b"\xff\xfe\0\n", "not a request"),
        (nested.as_bytes(), "not a request"),
        (b"{\"command\":\"status\"}\n", "missing field `version`"),
        (b"{\"version\":1,\"command\":\"dance\"}\n", "no command \"dance\""),
        (b"{\"version\":1,\"command\":\"show\",\"id\":7}\n", "no command \"show\" with these"),
    ];

    for (request, cause) in requests {
        let error = exchange(&home, request)["error"].take();
        assert_eq!(error["code"], "bad_request");
        assert!(error["message"].as_str().unwrap().contains(cause), "{error}");
    }
    home.ctl(&["status"]).success();
}

#[test]
fn a_request_of_one_mebibyte_is_served_and_a_longer_one_refused_before_it_ends() {
    let home = Home::new();
    let _daemon = home.start();
    let mut request = STATUS.trim_ascii().to_vec();
    request.resize(1 << 20, b' ');

    assert!(exchange(&home, &[&request, &b"\n"[..]].concat())["answer"].is_object());
    assert_eq!(exchange(&home, &[&request, &b" "[..]].concat())["error"]["code"], "too_large");
}

#[test]
fn a_client_of_another_version_is_told_what_to_do_and_can_stop_the_daemon() {
    let home = Home::new();
    let daemon = home.start();

    let error = exchange(&home, b"{\"version\":2,\"command\":\"status\"}\n")["error"].take();
    assert_eq!(error["code"], "other_version");
    assert!(error["message"].as_str().unwrap().contains("patternctl restart"));

    assert_eq!(exchange(&home, b"{\"version\":2,\"command\":\"stop\"}\n")["answer"], json!({}));
    assert!(daemon.wait().0.success());
}

#[test]
fn the_client_notices_a_daemon_of_another_release_and_still_serves() {
    let home = Home::new();
    let daemon =
        answer_once_with(&home, json!({"version": 1, "release": "0.0.1", "answer": {"pid": 7}}));

    let run = home.ctl(&["status", "--json"]).success().says("the running patternd is 0.0.1");

    assert_eq!(run.says("patternctl restart").json()["pid"], 7);
    daemon.join().unwrap();
}

#[test]
fn the_client_notices_that_the_daemon_was_reinstalled() {
    let home = Home::new();
    let program = home.install(env!("CARGO_BIN_EXE_patternd"), "bin/patternd");
    let _daemon = Daemon::start(&mut home.command(&program));
    assert_eq!(home.ctl(&["status"]).success().stderr, "");

    std::fs::File::open(&program).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();

    home.ctl(&["status"]).success().says("reinstalled").says("patternctl restart");
}

#[test]
fn a_one_shot_speaks_the_same_lines_and_writes_nothing() {
    let home = Home::new();

    let run = Run::of(home.patternd().arg("--once"), "{\"version\":1,\"command\":\"scan\"}\n");

    assert_eq!(run.success().json()["answer"]["candidates"], json!([]));
    assert_eq!(home.path().read_dir().unwrap().count(), 0);
}
