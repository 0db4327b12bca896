//! Invented sessions, written the way Claude Code and Codex write theirs.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

const REFUSAL: &str = "The user doesn't want to proceed with this tool use. The tool use was \
    rejected (eg. if it was a file edit, the new_string was NOT written to the file).";

pub fn hours_ago(hours: i64) -> Timestamp {
    Timestamp::now() - SignedDuration::from_hours(hours)
}

pub fn days_ago(days: i64) -> Timestamp {
    hours_ago(24 * days)
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Claude,
    Codex,
}

/// One session. Each record is a second later than the one before.
pub struct Transcript {
    pub session: String,
    format: Format,
    folder: PathBuf,
    clock: Timestamp,
    lines: String,
}

impl Transcript {
    pub fn claude(folder: impl AsRef<Path>, start: Timestamp) -> Self {
        let folder = folder.as_ref().to_owned();
        Self { session: new_id(), format: Format::Claude, folder, clock: start, lines: "".into() }
    }

    pub fn codex(folder: impl AsRef<Path>, start: Timestamp) -> Self {
        let mut new = Self { format: Format::Codex, ..Self::claude(folder, start) };
        let meta = json!({
            "id": new.session, "cwd": new.folder, "cli_version": "0.120.0", "source": "cli",
        });
        new.codex_record("session_meta", meta);
        new
    }

    pub fn prompt(&mut self, text: &str) -> &mut Self {
        match self.format {
            Format::Claude => self.claude_message("user", text.into()),
            Format::Codex => {
                self.codex_record("event_msg", json!({"type": "user_message", "message": text}))
            }
        }
    }

    pub fn shell(&mut self, command: &str) -> &mut Self {
        self.shell_with(command, 0, "ok")
    }

    pub fn shell_failed(&mut self, command: &str, output: &str) -> &mut Self {
        self.shell_with(command, 1, output)
    }

    pub fn shell_with(&mut self, command: &str, exit_code: i32, output: &str) -> &mut Self {
        if self.format == Format::Codex {
            let output = format!("Process exited with code {exit_code}\nOutput:\n{output}");
            return self.call("exec_command", json!({"cmd": command}), &output, false);
        }
        let header = if exit_code == 0 { "".into() } else { format!("Exit code {exit_code}\n") };
        self.call("Bash", json!({"command": command}), &(header + output), exit_code != 0)
    }

    /// A shell command that the human refuses, saying `feedback`.
    pub fn refused(&mut self, command: &str, feedback: &str) -> &mut Self {
        if self.format == Format::Codex {
            self.call("exec_command", json!({"cmd": command}), "aborted by user", false);
            return self.prompt(feedback);
        }
        let result = format!("{REFUSAL} To tell you how to proceed, the user said:\n{feedback}");
        self.call("Bash", json!({"command": command}), &result, true)
    }

    /// `path` is relative to the session's folder.
    pub fn edit(&mut self, path: &str) -> &mut Self {
        let path = self.folder.join(path).display().to_string();
        if self.format == Format::Claude {
            let input = json!({"file_path": path, "old_string": "a", "new_string": "b"});
            return self.call("Edit", input, "The file has been updated.", false);
        }
        let id = new_id();
        let patch = format!("*** Begin Patch\n*** Update File: {path}\n@@\n-a\n+b\n*** End Patch");
        let call = json!({"type": "custom_tool_call", "name": "apply_patch", "call_id": id, "input": patch});
        let output =
            json!({"type": "custom_tool_call_output", "call_id": id, "output": "Success."});
        self.codex_record("response_item", call).codex_record("response_item", output)
    }

    /// Claude Code displays a file.
    pub fn read(&mut self, path: &str, content: &str) -> &mut Self {
        self.call("Read", json!({"file_path": self.folder.join(path)}), content, false)
    }

    /// Claude Code loads a skill.
    pub fn skill(&mut self, name: &str) -> &mut Self {
        self.call("Skill", json!({"skill": name}), &format!("Launching skill: {name}"), false)
    }

    pub fn mcp(&mut self, server: &str, tool: &str, arguments: Value) -> &mut Self {
        self.call(&format!("mcp__{server}__{tool}"), arguments, "ok", false)
    }

    /// Any tool, with its result. Only Claude Code has a flag for `is_error`.
    pub fn call(&mut self, tool: &str, input: Value, result: &str, is_error: bool) -> &mut Self {
        let id = format!("call_{}", new_id());
        if self.format == Format::Claude {
            let call = json!([{"type": "tool_use", "id": id, "name": tool, "input": input}]);
            let result = json!([
                {"type": "tool_result", "tool_use_id": id, "content": result, "is_error": is_error}
            ]);
            return self.claude_message("assistant", call).claude_message("user", result);
        }
        let input = input.to_string();
        let call =
            json!({"type": "function_call", "name": tool, "call_id": id, "arguments": input});
        let output = json!({"type": "function_call_output", "call_id": id, "output": result});
        self.codex_record("response_item", call).codex_record("response_item", output)
    }

    /// Any Claude Code record. Its id, session, folder and time are filled in.
    pub fn claude_record(&mut self, mut record: Value) -> &mut Self {
        record["uuid"] = new_id().into();
        record["sessionId"] = self.session.as_str().into();
        record["cwd"] = json!(self.folder);
        record["version"] = "2.1.0".into();
        self.push(record)
    }

    pub fn codex_record(&mut self, kind: &str, payload: Value) -> &mut Self {
        self.push(json!({"type": kind, "payload": payload}))
    }

    /// Where its agent would keep it, relative to the home folder.
    pub fn log_path(&self) -> PathBuf {
        let slug = self.folder.to_string_lossy().replace(|c: char| !c.is_alphanumeric(), "-");
        match self.format {
            Format::Claude => format!(".claude/projects/{slug}/{}.jsonl", self.session).into(),
            Format::Codex => {
                format!(".codex/sessions/2026/01/01/rollout-{}.jsonl", self.session).into()
            }
        }
    }

    /// The lines added since the last call.
    pub fn take_lines(&mut self) -> String {
        std::mem::take(&mut self.lines)
    }

    fn claude_message(&mut self, role: &str, content: Value) -> &mut Self {
        self.claude_record(json!({"type": role, "message": {"role": role, "content": content}}))
    }

    fn push(&mut self, mut record: Value) -> &mut Self {
        record["timestamp"] = format!("{:.3}", self.clock).into();
        self.clock += SignedDuration::from_secs(1);
        self.lines += &format!("{record}\n");
        self
    }
}

fn new_id() -> String {
    static ISSUED: AtomicU64 = AtomicU64::new(1);
    let number = ISSUED.fetch_add(1, Ordering::Relaxed);
    format!("{number:08x}-0000-4000-8000-{number:012x}")
}
