//! Model files, the assessment of a fleet, and its report.

use criterion::Criterion;
use trafodiag::report::Html;
use trafodiag::{AssessOptions, Fra, Model, Oil, Simulator, assess, assessors};

/// Writes a fleet whose transformers have measurements of one kind, in every state in turn.
fn write_fleet<S: Simulator>(fleet: &std::path::Path, count: usize) {
    for (unit, label) in S::CLASSES.iter().cycle().take(count).enumerate() {
        let folder = fleet.join(format!("T{unit}")).join(S::KIND);
        std::fs::create_dir_all(&folder).unwrap();
        S::default().write_unit(&folder, label, unit as u64).unwrap();
    }
}

pub fn benches(criterion: &mut Criterion) {
    criterion.bench_function("assessment/open the built-in fra model", |b| {
        b.iter(|| Model::<Fra>::built_in().unwrap())
    });
    for count in [100, 1000] {
        let fleet = std::cell::LazyCell::new(|| {
            let fleet = tempfile::tempdir().unwrap();
            write_fleet::<Fra>(fleet.path(), count);
            write_fleet::<Oil>(fleet.path(), count);
            fleet
        });
        let run = |fleet: &tempfile::TempDir| {
            assess(fleet, &assessors(), &AssessOptions::default()).unwrap()
        };
        criterion.bench_function(&format!("assessment/fra and oil, {count} transformers"), |b| {
            let fleet = &*fleet;
            b.iter(|| run(fleet));
        });
        criterion.bench_function(&format!("assessment/report, {count} transformers"), |b| {
            let assessment = run(&fleet);
            b.iter(|| Html::of_assessment(&assessment).unwrap());
        });
    }
}
