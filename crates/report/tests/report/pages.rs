use trafodiag_diagnosis::{
    Assessment, Chart, Diagnosis, Evidence, Finding, Plot, Severity, Transformer,
};
use trafodiag_report::{Html, Page};

use crate::HOSTILE;

fn hostile_chart() -> Chart {
    Chart::new(HOSTILE, HOSTILE, HOSTILE, Plot::lines(Vec::new()))
}

#[test]
fn names_and_labels_stay_text() {
    let diagnosis = Diagnosis {
        label: HOSTILE.into(),
        severity: Severity::Act,
        action: HOSTILE.into(),
        ..Diagnosis::unknown(Evidence::measured(HOSTILE, 1.0, HOSTILE).noting(HOSTILE))
    };
    let finding = Finding {
        part: Some(HOSTILE.into()),
        charts: vec![hostile_chart()],
        ..Finding::new(HOSTILE, HOSTILE, diagnosis)
    };
    let assessment =
        Assessment::ranked(vec![Transformer::new(HOSTILE, vec![finding], &[HOSTILE, "<script>"])]);
    let page = Page::new(HOSTILE)
        .heading(HOSTILE)
        .paragraph(HOSTILE)
        .table([HOSTILE], [[HOSTILE]])
        .charts([hostile_chart()])
        .to_html();
    for html in [Html::of_assessment(&assessment).unwrap(), page.unwrap()] {
        assert!(html.as_str().contains("alert("));
        assert!(!html.as_str().contains("<script") && !html.as_str().contains("<img src=x"));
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
