//! Desktop notifications, on a private bus with a stand-in for the desktop.

use std::collections::HashMap;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use futures_lite::StreamExt;
use zbus::{Connection, MessageStream};

use crate::support::{Home, Run};

const NAME: &str = "org.freedesktop.Notifications";
const PATH: &str = "/org/freedesktop/Notifications";
const BUS: &str = "org.freedesktop.DBus";
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Debug)]
struct Notification {
    sender: String,
    summary: String,
    body: String,
    actions: Vec<String>,
}

struct Desktop {
    bus: Child,
    connection: Connection,
    shown: Receiver<Notification>,
}

impl Desktop {
    fn start(home: &mut Home) -> Self {
        let address = format!("unix:path={}", home.join("bus").display());
        // A configuration of our own, so that the bus can start none of the machine's services.
        let configuration = format!(
            "<busconfig><type>session</type><listen>{address}</listen><policy context='default'>\
             <allow send_destination='*'/><allow receive_sender='*'/><allow own='*'/>\
             </policy></busconfig>"
        );
        let mut command = home.command("dbus-daemon");
        command.args(["--nofork", "--print-address", "--config-file"]);
        command.arg(home.write("bus.conf", configuration));
        let mut bus = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        BufReader::new(bus.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        home.set_variable("DBUS_SESSION_BUS_ADDRESS", &address);

        let builder = zbus::connection::Builder::address(address.as_str());
        let connection = zbus::block_on(builder.build()).unwrap();
        let (sender, shown) = mpsc::channel();
        let (server, calls) = (connection.clone(), MessageStream::from(&connection));
        thread::spawn(move || zbus::block_on(serve(server, calls, sender)));
        let path = "/org/freedesktop/DBus";
        let name = (NAME, 0u32);
        zbus::block_on(connection.call_method(Some(BUS), path, Some(BUS), "RequestName", &name))
            .unwrap();
        Self { bus, connection, shown }
    }

    fn next(&self) -> Notification {
        self.shown.recv_timeout(PATIENCE).unwrap()
    }

    fn click(&self, notification: &Notification) {
        let (to, action) = (Some(notification.sender.as_str()), (1u32, "default"));
        zbus::block_on(self.connection.emit_signal(to, PATH, NAME, "ActionInvoked", &action))
            .unwrap();
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        let _ = self.bus.kill();
        let _ = self.bus.wait();
    }
}

async fn serve(connection: Connection, mut calls: MessageStream, shown: Sender<Notification>) {
    type Hints = HashMap<String, zbus::OwnedVariant>;
    type Notify = (String, u32, String, String, String, Vec<String>, Hints, i32);

    while let Some(Ok(call)) = calls.next().await {
        let header = call.header();
        match header.member().map(|member| member.as_str()) {
            Some("GetCapabilities") => {
                connection.reply(&header, &vec!["actions", "body-markup"]).await.unwrap();
            }
            Some("GetServerInformation") => {
                connection.reply(&header, &("stand-in", "tests", "1", "1.2")).await.unwrap();
            }
            Some("Notify") => {
                let (_, _, _, summary, body, actions, ..): Notify =
                    call.body().deserialize().unwrap();
                connection.reply(&header, &1u32).await.unwrap();
                let sender = header.sender().unwrap().to_string();
                let _ = shown.send(Notification { sender, summary, body, actions });
            }
            _ => {}
        }
    }
}

#[test]
#[ignore = "needs dbus-daemon"]
fn a_fix_logged_while_the_daemon_runs_raises_one_notification() {
    let mut home = Home::new();
    let desktop = Desktop::start(&mut home);
    home.write(".claude/projects/.keep", "");
    let daemon = home.start();
    home.ctl(&["doctor"]).success().says("shown by stand-in");

    let project = home.log_candidate("shop");
    let notification = desktop.next();
    assert!(notification.body.contains("uv run"), "{notification:?}");
    assert!(!notification.summary.is_empty());

    home.log_candidate(project.to_str().unwrap());
    home.only_candidate();
    assert_eq!(daemon.stop().matches("new candidate").count(), 1);
    assert!(desktop.shown.try_recv().is_err());
}

#[test]
#[ignore = "needs dbus-daemon"]
fn log_text_is_not_markup_in_a_notification() {
    let mut home = Home::new();
    let desktop = Desktop::start(&mut home);
    let error = "error: THEME is not set";
    home.log_fix(&home.project("shop"), "'<r&d>' page", error, "THEME=dark '<r&d>' page");
    let _daemon = home.start();

    let body = desktop.next().body;

    assert!(body.contains("&lt;r&amp;d&gt;") && !body.contains('<'), "{body}");
}

#[test]
#[ignore = "needs dbus-daemon"]
fn a_click_opens_the_candidate_in_a_terminal() {
    let mut home = Home::new();
    let desktop = Desktop::start(&mut home);
    Run::of(home.command("mkfifo").arg("opened"), "").success();
    home.set_variable("TERMINAL", home.script("terminal", r#"echo "$@" > "$HOME/opened""#));
    home.log_candidate("shop");
    let _daemon = home.start();
    let notification = desktop.next();
    assert_eq!(notification.actions, ["default", "Review"]);

    let (sender, opened) = mpsc::channel();
    let pipe = home.join("opened");
    thread::spawn(move || sender.send(std::fs::read_to_string(pipe).unwrap()));
    // The daemon listens for a click only once it has heard back, which we cannot see.
    let attempt = |_| {
        desktop.click(&notification);
        opened.recv_timeout(PATIENCE / 600).ok()
    };
    let command = (0..600).find_map(attempt).unwrap();

    let client = env!("CARGO_BIN_EXE_patternctl");
    assert_eq!(command.trim(), format!("-e {client} review {}", home.only_candidate()));
}
