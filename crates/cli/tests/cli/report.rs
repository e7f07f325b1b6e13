//! The demo's report in a real browser.

use std::process::Command;

use crate::Folder;

/// Loads the report in a frame of a width, and writes what it finds.
const PROBE: &str = r#"<!DOCTYPE html><body><script>
const measure = width => new Promise(done => {
  const frame = Object.assign(document.createElement("iframe"), { src: "trafodiag-demo.html", width, height: 900 });
  frame.onload = () => {
    const page = frame.contentDocument;
    page.querySelectorAll("section").forEach(section => section.style.contentVisibility = "visible");
    done({
      transformers: page.querySelectorAll("section.transformer").length,
      without_picture: [...page.querySelectorAll("article")].filter(finding => !finding.querySelector("svg")).length,
      broken: [...page.querySelectorAll("svg")].filter(chart => chart.getBoundingClientRect().height < 80 || !chart.querySelector("text")).length,
      outside: page.querySelectorAll("script, link, [src], [href]:not([href^='#'], [href^='data:'])").length,
      too_wide: page.documentElement.scrollWidth > page.documentElement.clientWidth,
      first_badge: page.querySelector(".ranking .badge").textContent,
    });
  };
  document.body.append(frame);
});
Promise.all([1280, 680].map(measure)).then(found => document.body.textContent = "FOUND" + JSON.stringify(found) + "FOUND");
</script>"#;

#[test]
fn the_demo_ranks_a_fleet_and_its_report_opens_in_chromium() {
    let folder = Folder::new();
    let assessment = folder.json("demo");
    let transformers = assessment["transformers"].as_array().unwrap();
    assert!(
        transformers[0]["findings"][0]["label"] == "short-circuit"
            && transformers.last().unwrap()["severity"] == "good",
        "{assessment}"
    );
    let html = std::fs::read_to_string(folder.path("trafodiag-demo.html")).unwrap();
    assert!(html.contains("Simulated measurements") && html.contains("on simulated data only"));

    folder.write("probe.html", PROBE);
    let mut chromium = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-background-networking",
        "--disable-component-update",
        "--no-first-run",
    ]);
    chromium.args(["--allow-file-access-from-files", "--virtual-time-budget=20000", "--dump-dom"]);
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&folder.path("probe.html").metadata().unwrap()) == 0 {
        // Chromium refuses to start as root with its sandbox on.
        chromium.arg("--no-sandbox");
    }
    let output = match chromium
        .arg(format!("--user-data-dir={}", folder.path("profile").display()))
        .arg(folder.path("probe.html"))
        .output()
    {
        Err(error) if std::env::var_os("CI").is_none() => {
            return eprintln!("the browser part is skipped: chromium: {error}");
        }
        output => String::from_utf8(output.unwrap().stdout).unwrap(),
    };
    let expected = serde_json::json!({
        "transformers": transformers.len(), "without_picture": 0, "broken": 0, "outside": 0, "too_wide": false, "first_badge": "■&nbsp;act",
    });
    let found: Vec<serde_json::Value> =
        serde_json::from_str(output.split("FOUND").nth(1).expect(&output)).expect(&output);
    assert_eq!(found, [expected.clone(), expected]);
}
