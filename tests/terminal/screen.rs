//! `patternctl` on a pseudo-terminal, with a person at the keys.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use rustix::fs::{Mode, OFlags};
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{Winsize, tcsetwinsize};

const PATIENCE: Duration = Duration::from_secs(60);

pub struct Screen {
    child: Child,
    keyboard: File,
    output: Receiver<Vec<u8>>,
    shown: Vec<u8>,
    /// How much of `shown` earlier waits have used up.
    seen: usize,
}

impl Screen {
    pub fn open(mut command: Command, columns: u16) -> Self {
        let near = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        fcntl_setfd(&near, FdFlags::CLOEXEC).unwrap();
        grantpt(&near).and_then(|()| unlockpt(&near)).unwrap();
        let name = ptsname(&near, []).unwrap();
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let path = std::ffi::OsStr::from_bytes(name.as_bytes());
        let far = rustix::fs::open(path, flags, Mode::empty()).unwrap();
        let size = Winsize { ws_row: 40, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 };
        tcsetwinsize(&far, size).unwrap();

        command.env("TERM", "xterm").stdin(far.try_clone().unwrap());
        let child = command.stdout(far.try_clone().unwrap()).stderr(far).spawn().unwrap();
        let keyboard = File::from(near);
        let mut display = keyboard.try_clone().unwrap();
        let (sender, output) = mpsc::channel();
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = display.read(&mut buffer) {
                let _ = sender.send(buffer[..length].to_vec());
            }
        });
        Self { child, keyboard, output, shown: Vec::new(), seen: 0 }
    }

    /// Answers the next menu.
    #[track_caller]
    pub fn choose(&mut self, answer: &str) -> &mut Self {
        self.answer("›", answer)
    }

    /// What Ctrl-C sends.
    pub fn interrupt(&mut self) {
        kill_process(Pid::from_child(&self.child), Signal::INT).unwrap();
        self.child.wait().unwrap();
    }

    #[track_caller]
    pub fn answer(&mut self, question: &str, answer: &str) -> &mut Self {
        self.wait_for(question);
        writeln!(self.keyboard, "{answer}").unwrap();
        self
    }

    #[track_caller]
    pub fn wait_for(&mut self, phrase: &str) -> &mut Self {
        loop {
            let mut windows = self.shown[self.seen..].windows(phrase.len());
            if let Some(start) = windows.position(|window| window == phrase.as_bytes()) {
                self.seen += start + phrase.len();
                return self;
            }
            match self.output.recv_timeout(PATIENCE) {
                Ok(bytes) => self.shown.extend(bytes),
                Err(_) => panic!("no {phrase:?} in:\n{}", String::from_utf8_lossy(&self.shown)),
            }
        }
    }

    /// Waits for the program to end with `code`, and returns all that it showed.
    #[track_caller]
    pub fn exits(&mut self, code: i32) -> String {
        while let Ok(bytes) = self.output.recv_timeout(PATIENCE) {
            self.shown.extend(bytes);
        }
        let shown = String::from_utf8_lossy(&self.shown).replace("\r\n", "\n");
        assert_eq!(self.child.wait().unwrap().code(), Some(code), "{shown}");
        shown
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
