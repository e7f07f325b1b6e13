use trafodiag_diagnosis::{
    Basis, Chart, Class, Classification, Diagnosis, Indication, Plot, Severity,
};
use trafodiag_fleet::{Assessment, Finding, Transformer};
use trafodiag_report::{Html, Page};

use crate::HOSTILE;
use crate::fleets::{AS_OF, REMARK, named, unit, varied};

fn page(assessment: &Assessment) -> String {
    Html::of_assessment(assessment).unwrap().as_str().to_owned()
}

/// The words of the part with this id, up to the end of its section.
fn part(page: &str, id: &str) -> String {
    let rest = page.split_once(&format!(r#"id="{id}">"#)).expect(id).1;
    let markup = rest.split("</section>").next().unwrap().split("</header>").next().unwrap();
    let text: String = markup.split('<').map(|piece| piece.rsplit('>').next().unwrap()).collect();
    Vec::from_iter(text.split_whitespace()).join(" ")
}

#[track_caller]
fn says(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "`{phrase}` is not in: {text}");
    }
}

#[test]
fn the_first_page_has_the_date_the_counts_the_deadlines_and_what_is_missing() {
    let summary = part(&page(&varied()), "summary");
    says(
        &summary,
        &["As of 2026-05-04, for 4 transformers in service", "1 unit out of service (1 act)"],
    );
    says(&summary, &["1 ■ act", "1 ▲ watch", "1 ? unknown", "1 ● good"]);
    says(
        &summary,
        &["wet ■ act Quay within 30 days by 2026-05-20 Oil: water 41 mg/kg in wet (2026-04-20)"],
    );
    says(
        &summary,
        &[
            "1 got worse: wet.",
            "1 was cleared: repaired.",
            "by now: old.",
            "not read: old/scan.pdf",
        ],
    );
    assert!(!summary.contains("withdrawn"));
}

#[test]
fn a_deadline_does_not_move_with_the_day_of_the_report() {
    let later = Assessment { as_of: "2026-09-01".parse().unwrap(), ..varied() };
    says(&part(&page(&later), "summary"), &["within 30 days was due 2026-05-20"]);
}

#[test]
fn changes_and_units_are_told_in_full_and_a_shared_note_once() {
    let page = page(&varied());
    says(
        &part(&page, "changes"),
        &["Got worse: 1 wet Quay good → ■ act", "Cleared: 1 repaired", "not cleared: 1 eased"],
    );
    says(&part(&page, "overdue"), &["gases due 2026-04-24, last measured 2024-04-24"]);
    says(
        &part(&page, "t1"),
        &["at Quay · 138 kV · made in 1978", "10 times, last on 2026-04-20", "See note 1"],
    );
    assert_eq!(page.matches(REMARK).count(), 1);
}

#[test]
fn each_action_has_its_own_deadline_and_files_lose_their_shared_folder() {
    let asking = |days, action| {
        Indication::new("oil", Severity::Act, Basis::Limit, "").within_days(days).advising(action)
    };
    let tank = Diagnosis::of(vec![
        asking(365, "Reclaim it."),
        asking(0, "Switch off."),
        asking(0, "Switch off."),
    ]);
    let findings = vec![
        Finding::new("oil", "/año/fleet/lab.csv:2 (T1/A)", tank),
        Finding::new("fan", "/año/fleet/fan/1.wav", Diagnosis::of(vec![asking(30, "Oil it.")])),
    ];
    let page = page(&Assessment::ranked(vec![Transformer::new("T1", findings, &[])], AS_OF));
    let order = "Oil, now: Switch off. Fan sound, within 30 days (by 2026-06-03): Oil it. Oil, within a year (by 2027-05-04): Reclaim it.";
    says(&part(&page, "t1"), &[order, "undated · lab.csv:2 (T1/A)", "undated · fan/1.wav"]);
    says(&part(&page, "closing"), &["in /año/fleet/."]);
}

#[test]
fn only_a_model_that_decides_gives_a_probability() {
    let classes = [true, false].map(|good| Class { label: good.to_string(), good, examples: 9 });
    let card = serde_json::json!({
        "kind": "oil", "recipe": "default", "classes": classes, "simulated": false, "false_alarm_rate": 0.01,
    });
    let decided_by = |basis| {
        let opinion = Indication::new("quality", Severity::Good, Basis::Model, "looks dry");
        let class = Classification { label: "bad".into(), probability: 0.75, familiar: true };
        let diagnosis = Diagnosis::new(
            class,
            vec![opinion, Indication::new("quality", Severity::Act, basis, "wet")],
        );
        let finding = Finding {
            model: serde_json::from_value(card.clone()).unwrap(),
            ..Finding::new("oil", "", diagnosis)
        };
        part(
            &page(&Assessment::ranked(vec![Transformer::new("T1", vec![finding], &[])], AS_OF)),
            "t1",
        )
    };
    says(&decided_by(Basis::Model), &["“bad” with probability 0.75"]);
    assert!(!decided_by(Basis::Limit).contains("probability"));
}

#[test]
fn a_thousand_units_take_under_ten_megabytes_and_every_link_leads_somewhere() {
    let severity = |number: usize| if number < 900 { Severity::Act } else { Severity::Good };
    let units = (0..1000).map(|number| unit(&format!("T{number}"), severity(number)));
    let page = page(&Assessment::ranked(units.collect(), AS_OF));
    assert!(page.len() < 10_000_000, "{}", page.len());
    says(&part(&page, "t1"), &["poor: 30", "test 19"]);
    says(&part(&page, "t900"), &["water 41 mg/kg in T899", "Assess this unit alone"]);
    let after = |start| page.split(start).skip(1).map(|rest| rest.split('"').next().unwrap());
    let ids: std::collections::HashSet<&str> = after(r#" id=""#).collect();
    assert!(ids.contains("r1000") && !ids.contains("t901"));
    assert_eq!(after(r##"href="#"##).find(|target| !ids.contains(target)), None);
}

#[test]
fn an_empty_fleet_has_a_page() {
    says(&part(&page(&Assessment::ranked(Vec::new(), AS_OF)), "summary"), &["0 transformers"]);
}

#[test]
fn names_and_labels_stay_text() {
    let study = Page::new(HOSTILE)
        .heading(HOSTILE)
        .paragraph(HOSTILE)
        .table([HOSTILE], [[HOSTILE]])
        .charts([Chart::new(HOSTILE, HOSTILE, HOSTILE, Plot::lines(Vec::new()))])
        .to_html();
    for (html, scripts) in [(page(&named(HOSTILE)).as_str(), 1), (study.unwrap().as_str(), 0)] {
        assert!(html.contains("alert(") && !html.contains("<img") && !html.contains("& \""));
        assert_eq!(html.matches("<script").count(), scripts);
    }
}

#[test]
fn a_page_replaces_only_a_page() {
    let folder = tempfile::tempdir().unwrap();
    let (page, other) = (folder.path().join("page.html"), folder.path().join("mine.html"));
    std::fs::write(&other, "<!DOCTYPE html><p>mine").unwrap();
    for title in ["first", "second"] {
        Page::new(title).to_html().unwrap().save(&page).unwrap();
    }
    assert!(std::fs::read_to_string(&page).unwrap().contains("second"));
    let refusal = Page::new("third").to_html().unwrap().save(&other).unwrap_err();
    assert!(refusal.to_string().contains("not overwritten"), "{refusal}");
    assert_eq!(std::fs::read_to_string(&other).unwrap(), "<!DOCTYPE html><p>mine");
}
