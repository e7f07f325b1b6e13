use trafodiag_optim::{Error, GridSearch, Space, best_of};

fn tried(space: &Space, steps: usize) -> Result<Vec<String>, Error> {
    let search = GridSearch { steps }.maximise(space, |_| Ok::<_, Error>(0.0))?;
    Ok(search.trials().iter().map(|trial| trial.candidate.to_string()).collect())
}

#[test]
fn ranges_are_spread_evenly_with_both_ends() {
    assert_eq!(tried(&Space::new().real("x", -1.0, 1.0), 3).unwrap(), ["x = -1", "x = 0", "x = 1"]);
    assert_eq!(
        tried(&Space::new().log("x", 0.01, 1.0), 3).unwrap(),
        ["x = 0.01", "x = 0.1", "x = 1"]
    );
    assert_eq!(tried(&Space::new().integer("n", 0, 10), 3).unwrap(), ["n = 0", "n = 5", "n = 10"]);
}

#[test]
fn every_discrete_value_is_tried_once() {
    for count in 1..60 {
        let expected: Vec<_> = (0..count).map(|n| format!("n = {n}")).collect();
        assert_eq!(tried(&Space::new().integer("n", 0, count - 1), 100).unwrap(), expected);
    }
    let space = Space::new().categorical("k", &["a", "b"]).values("v", &[4.0, 2.0, 9.0]);
    let all = tried(&space, 2).unwrap();
    assert_eq!((all.len(), &*all[1], &*all[5]), (6, "k = a, v = 2", "k = b, v = 9"));
}

#[test]
fn bad_spaces_are_named() {
    for (space, expected) in [
        (Space::new(), "no parameters"),
        (Space::new().real("x", 1.0, 0.0), "low end first"),
        (Space::new().real("x", 0.0, f64::NAN), "finite"),
        (Space::new().log("x", 0.0, 1.0), "above 0"),
        (Space::new().categorical("x", &[]), "at least one choice"),
        (Space::new().real("x", 0.0, 1.0).integer("x", 0, 1), "twice"),
        (Space::new().real("x", 0.0, 1.0).real("y", 0.0, 1.0), "4000000 points"),
    ] {
        let message = tried(&space, 2000).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_misspelt_parameter_is_an_error() {
    let space = Space::new().real("rate", 0.0, 1.0);
    let error = GridSearch::default().maximise(&space, |point| point.real("rat")).unwrap_err();
    assert!(error.to_string().contains("named `rat`"));
}

#[test]
fn the_first_tie_wins_and_the_first_error_is_reported() {
    let search = best_of(0..100, |&n| Ok::<_, Error>(f64::from(n % 10))).unwrap();
    assert_eq!(search.into_best().candidate, 9);
    let failing = |&n: &i32| -> Result<f64, Box<dyn std::error::Error + Send + Sync>> {
        if n >= 40 { Err(format!("at {n}").into()) } else { Ok(0.0) }
    };
    assert_eq!(best_of(0..100, failing).unwrap_err().to_string(), "at 40");
    assert!(best_of([1], |_| Ok::<_, Error>(f64::NAN)).is_err());
    assert!(best_of([1; 0], |_| Ok::<_, Error>(0.0)).is_err());
}
