use crate::support::Home;

fn home_with_a_fix() -> Home {
    let home = Home::new();
    let error = "zsh:1: command not found: pytest";
    home.log_fix(&home.project("shop"), "pytest tests", error, "uv run pytest tests");
    home
}

fn candidates(home: &Home) -> usize {
    home.json(&["scan"])["candidates"].as_array().unwrap().len()
}

#[test]
fn settings_saved_by_any_editor_take_effect() {
    let home = home_with_a_fix();
    assert_eq!(candidates(&home), 1);

    let text = "\u{feff}# Mine\r\nnotifications = False\r\nwindow_hours = \"50\"\r\nexclude = \"~/shop\"\r\n";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        home.write(home.folders().settings_file(), bytes);
        assert_eq!(candidates(&home), 0);
    }
}

#[test]
fn a_bad_setting_is_named_with_its_line() {
    let home = Home::new();
    home.configure("\nwindow_hours = 24\n");
    home.ctl(&["scan"])
        .exits(1)
        .says("line 2: `window_hours` must be a whole number from 48 to 80");
}

#[test]
fn a_projects_own_files_switch_detection_off() {
    for (file, text) in [
        (
            "shop/config/BUDGET.md",
            "<!-- Budget -->\r\n---\r\npattern_detection: No # for now\r\n---\r\n",
        ),
        ("shop/.claude/auto-skill.local.md", "\u{feff}---\nenabled: False\n---\n"),
    ] {
        let home = home_with_a_fix();
        home.write(file, text);
        assert_eq!(candidates(&home), 0, "{file}");
    }
}
