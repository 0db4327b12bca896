use super::*;

fn project(contents: &[(&str, &str)]) -> (tempfile::TempDir, ProjectFiles) {
    let root = tempfile::tempdir().unwrap();
    for (name, text) in contents {
        files::write_atomically(&root.path().join(name), text.as_bytes()).unwrap();
    }
    let files = ProjectFiles::read(root.path());
    (root, files)
}

#[test]
fn a_project_without_files_has_the_defaults() {
    let files = ProjectFiles::read(Path::new("/no/such/project"));
    assert!(files.detection && files.discovery && files.warnings.is_empty());
    assert_eq!((files.privacy, &files.parent_sync), (PrivacyMode::Abstract, &None));
    assert_eq!(files.tune(&Settings::default()), Settings::default());
}

#[test]
fn detection_is_switched_off_in_any_spelling() {
    for text in [
        "<!-- budget -->\n---\npattern_detection: false # off\n---\n",
        "\u{feff}---\r\npattern_detection: False\r\n---\r\n",
        "---\npattern_detection: \"no\"\n---",
        "# Budget\n\npattern_detection: off\n",
    ] {
        let (_root, files) = project(&[(BUDGET, text)]);
        assert_eq!((files.detection, files.warnings), (false, vec![]), "{text}");
    }
}

#[test]
fn a_privacy_mode_that_cannot_be_read_is_the_strictest() {
    for text in ["---\nmode: lokal\n---\n", "---\nmode: [exact\n---\n"] {
        let (_root, files) = project(&[(PRIVACY, text)]);
        assert_eq!(files.privacy, PrivacyMode::LocalOnly);
        assert!(files.warnings[0].contains("PRIVACY.md"), "{:?}", files.warnings);
    }
    assert_eq!(
        project(&[(PRIVACY, "---\nmode: Local_Only\n---\n")]).1.privacy,
        PrivacyMode::LocalOnly
    );
    let policy = project(&[(PRIVACY, "# Privacy policy\n\nWe keep: nothing at all.\n")]).1;
    assert_eq!((policy.privacy, policy.warnings), (PrivacyMode::Abstract, vec![]));
}

#[test]
fn thresholds_are_tuned_and_a_bad_one_costs_only_itself() {
    let (_root, files) = project(&[
        (INTEGRATION, r#"{"min_cluster_size": "4", "similarity_threshold": 0.7}"#),
        (AUTO_SKILL, "---\ndetection:\n  min_occurrences: '5'\n  min_confidence: 7\n---\n"),
    ]);
    let expected =
        Settings { min_samples: 4, epsilon: 0.3, min_occurrences: 5, ..Settings::default() };
    assert_eq!(files.tune(&Settings { epsilon: 0.9, ..Settings::default() }), expected);
    assert!(
        files.warnings[0]
            .ends_with("`detection.min_confidence` must be a number from 0 to 1, not 7")
    );
}

#[test]
fn a_project_names_no_command_and_no_outside_path() {
    for outside in ["../elsewhere", "/var/elsewhere", "~/elsewhere"] {
        let json = format!(r#"{{"draft_skill_output": "{outside}", "refine_command": "true"}}"#);
        let (root, files) = project(&[
            (INTEGRATION, &json),
            (AUTO_SKILL, "---\nrefine_command: \"true\"\n---\n"),
            (PARENT_SYNC, "---\nenabled: true\nchild_id: ../../x\n---\n"),
        ]);
        assert_eq!(files.draft_output, root.path().join(".claude/drafts"));
        assert_eq!(files.tune(&Settings::default()).refine_command, None);
        assert!(!files.parent_sync.unwrap().child_id.contains('/'));
        assert_eq!(files.warnings.len(), 2);
    }
}
