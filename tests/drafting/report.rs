use crate::support::{Home, Run};

const MARKUP: &str = "</pre><script>document.title='taken'</script><img src=x onerror=alert(1)>";

/// Writes `report.html` about one approved rule, and candidates whose text is full of markup.
fn reported() -> Home {
    let home = Home::new();
    let shop = home.project("shop");
    home.log_fix(&shop, "pytest tests", "zsh:1: command not found: pytest", "uv run pytest tests");
    let _daemon = home.start();
    home.ctl(&["approve", &home.only_candidate()]).success();
    home.log_fix(
        &shop,
        "make docs",
        &format!("error: no module named {MARKUP}"),
        "uv run make docs",
    );
    let long = "x".repeat(300);
    home.write(
        "i.md",
        format!("---\nid: a\n---\n# {MARKUP} {long}\n## Action\n`{MARKUP}` {long}\n"),
    );
    home.ctl(&["import", "i.md"]).success();
    home.ctl(&["report", "--output", "report.html"]).success().says("report.html");
    home
}

#[test]
fn the_report_holds_every_section_and_refers_to_nothing_outside_it() {
    let page = reported().read("report.html");

    for part in ["<svg", "pytest", "too early", "make docs", "testing", "&lt;script&gt;"] {
        assert!(page.contains(part), "no {part}");
    }
    for outside in ["<script", "<img", "http:", "https:", "url(", "@import"] {
        assert!(!page.contains(outside), "{outside}");
    }
}

#[test]
fn an_empty_report_says_why() {
    let home = Home::new();
    let _daemon = home.start();
    let path = home.json(&["report"])["path"].as_str().unwrap().to_owned();
    assert!(home.read(path).contains("Nothing recurs yet"));
}

/// Frames the report at a phone's width, and prints what the browser made of it.
const PROBE: &str = r#"<iframe src="report.html" style="width: 360px; height: 9000px" onload="
  const page = this.contentDocument;
  page.querySelectorAll('details').forEach(details => details.open = true);
  const shade = getComputedStyle(page.body).backgroundColor.match(/\d+/)[0];
  document.body.textContent = [
    'title=' + page.title,
    'injected=' + page.querySelectorAll('script, img').length,
    'quoted=' + page.body.innerText.includes('onerror=alert(1)'),
    'overflows=' + (page.documentElement.scrollWidth > 360),
    'drawn=' + (page.querySelector('.columns rect').getBoundingClientRect().height > 20),
    'dark=' + (shade < 128),
  ].join(' ')"></iframe>"#;

#[test]
#[ignore = "needs `chromium`"]
fn a_browser_shows_log_text_as_text_on_a_phone_in_light_and_dark() {
    let home = reported();
    let probe = home.write("probe.html", PROBE);

    for (scheme, is_dark) in [(1, false), (0, true)] {
        let mut browser = home.command("chromium");
        browser.args([
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--host-resolver-rules=MAP * ~NOTFOUND",
            "--allow-file-access-from-files",
            "--dump-dom",
        ]);
        // Chromium refuses to start its sandbox as root.
        browser.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
        browser.arg(format!("--user-data-dir={}", home.join("browser").display()));
        browser.arg(format!("--blink-settings=preferredColorScheme={scheme}")).arg(&probe);

        Run::of(&mut browser, "").success().says(&format!(
            "title=patternd report injected=0 quoted=true overflows=false drawn=true dark={is_dark}"
        ));
    }
}
