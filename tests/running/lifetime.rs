//! Starting and ending the daemon itself.

use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixDatagram;
use std::time::Duration;

use rustix::process::Signal;

use crate::support::{Daemon, Home, Run};

#[test]
fn of_twenty_started_at_once_one_runs_and_the_others_say_so() {
    let home = Home::new();
    let started: Vec<_> = (0..20).map(|_| Daemon::spawn(&mut home.patternd())).collect();

    let mut running = Vec::new();
    for mut daemon in started {
        if daemon.wait_for_log("patternd ").contains("is already running") {
            assert_eq!(daemon.wait().0.code(), Some(1));
        } else {
            running.push(daemon);
        }
    }

    assert_eq!(running.len(), 1);
    assert_eq!(home.json(&["status"])["pid"], running[0].pid());
}

#[test]
fn a_signal_ends_it_cleanly_and_removes_the_socket() {
    for signal in [Signal::TERM, Signal::INT] {
        let home = Home::new();
        let daemon = home.start();
        daemon.signal(signal);

        assert!(daemon.wait().0.success());
        assert!(!home.folders().socket().exists());
    }
}

#[test]
fn a_hang_up_leaves_it_running() {
    let home = Home::new();
    let daemon = home.start();
    daemon.signal(Signal::HUP);

    home.ctl(&["status"]).success();
    daemon.stop();
}

#[test]
fn a_killed_daemons_lock_and_socket_are_no_obstacle() {
    let home = Home::new();
    home.start().kill();
    assert!(home.folders().socket().exists());
    home.ctl(&["status"]).exits(3);

    let daemon = home.start();
    assert_eq!(home.json(&["status"])["pid"], daemon.pid());
}

#[test]
fn a_daemon_whose_folder_was_deleted_makes_way_for_the_next() {
    let home = Home::new();
    let mut orphan = home.start();
    home.ctl(&["list"]).success();
    std::fs::rename(home.folders().data, home.join("trash")).unwrap();
    let successor = home.start();

    orphan.wait_for_log("was deleted");

    assert_eq!(orphan.wait().0.code(), Some(1));
    assert_eq!(home.json(&["status"])["pid"], successor.pid());
}

#[test]
fn the_service_manager_hears_when_it_is_ready_and_when_it_stops() {
    let mut home = Home::new();
    let manager = UnixDatagram::bind(home.join("manager")).unwrap();
    manager.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    home.set_variable("NOTIFY_SOCKET", home.join("manager"));
    let hear = || {
        let mut message = [0; 64];
        let length = manager.recv(&mut message).unwrap();
        String::from_utf8_lossy(&message[..length]).trim().to_owned()
    };

    let daemon = Daemon::spawn(&mut home.patternd());
    assert_eq!(hear(), "READY=1");
    home.ctl(&["status"]).success();
    daemon.stop();
    assert_eq!(hear(), "STOPPING=1");
}

#[test]
fn one_variable_places_everything_in_a_folder_closed_to_others() {
    let mut home = Home::new();
    let folder = home.join("own place");
    std::fs::create_dir(&folder).unwrap();
    home.set_variable("PATTERND_HOME", &folder);
    let _daemon = home.start();
    home.ctl(&["config", "set", "window_hours", "50"]).success();

    assert_eq!(home.json(&["status"])["window"]["hours"], 50);
    assert_eq!(folder.metadata().unwrap().permissions().mode() & 0o777, 0o700);
    assert_eq!(home.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_socket_path_that_is_too_long_is_named_with_its_remedy() {
    let mut home = Home::new();
    home.set_variable("PATTERND_HOME", home.join("deep".repeat(30)));

    Run::of(&mut home.patternd(), "").exits(1).says("set PATTERND_HOME to a shorter folder");
    home.ctl(&["doctor"]).exits(1).says("too long for a socket");
}

#[test]
fn without_a_desktop_a_first_read_of_forty_candidates_is_one_log_line() {
    let home = Home::new();
    home.log_candidates("shop", 40);
    let mut daemon = home.start();

    assert!(daemon.wait_for_log("new candidate").contains("40 new candidates"));
    assert_eq!(home.candidates().len(), 40);
    assert_eq!(daemon.stop().matches("new candidate").count(), 1);

    let daemon = home.start();
    assert_eq!(home.candidates().len(), 40);
    assert!(!daemon.stop().contains("new candidate"));
}
