use std::fs;
use std::path::Path;

use super::{LOCAL_ONLY, log_fix, proposed, text};
use crate::support::Home;

const SETTINGS: &str = "<!-- Sync -->\n---\nenabled: yes\nparent_path: ../platform\n---\n";

#[test]
fn instincts_are_copied_to_the_parent_read_only_and_can_be_imported_there() {
    let home = Home::new();
    log_fix(&home, "shop", "pytest", "uv run");
    let parent = home.project("platform");
    home.write("shop/config/PARENT_SYNC.md", SETTINGS);
    let _daemon = home.start();

    let pushed = home.json(&["sync", "--project", "shop", "--parent", "platform", "--yes"]);

    let (staged, target) = (Path::new(text(&pushed, "staged")), Path::new(text(&pushed, "target")));
    assert!(target.starts_with(parent.join("memory/sync/parent/shop")));
    assert!(home.read(target.join("manifest.json")).contains(r#""child_id": "shop""#));
    assert!(home.read(staged.join("PUSHED.log")).contains("approved_by"));
    let file = target.join("instincts.md");
    assert!(fs::metadata(&file).unwrap().permissions().readonly());
    assert_eq!(
        proposed(&home, &["import", file.to_str().unwrap(), "--project", "platform"]).len(),
        1
    );
}

#[test]
fn nothing_is_copied_unless_the_project_allows_it_and_the_user_names_the_place() {
    let home = Home::new();
    log_fix(&home, "shop", "pytest", "uv run");
    home.project("platform");
    let _daemon = home.start();
    let agreed = ["sync", "--project", "shop", "--parent", "platform", "--yes"];

    home.ctl(&agreed).exits(1).says("enabled: true");
    home.write("shop/config/PARENT_SYNC.md", SETTINGS);
    home.ctl(&agreed[..3]).exits(1).says("--parent");
    home.ctl(&agreed[..5]).exits(1).says("--yes");
    home.write("shop/PRIVACY.md", LOCAL_ONLY);
    home.ctl(&agreed).exits(1).says("local-only");

    assert!(!home.join("platform/memory").exists() && !home.join("shop/memory").exists());
}
