//! A model file that was changed and sealed again is refused, or loads and can be used.

use std::collections::BTreeMap;

use rand::Rng;
use rand::seq::{IteratorRandom, SliceRandom};
use rmpv::Value;
use trafodiag::diagnosis::{Model, NamedRecipe, Simulator, TrainOptions, Trainable};

use crate::mutation::{Random, fuzz, is_long_run, mutated};
use crate::{for_each_kind, small_model};

const WHOLE: [u64; 10] = [0, 1, 2, 3, 255, 65_536, 1 << 24, u32::MAX as u64, 1 << 40, u64::MAX];
const REAL: [f64; 9] = [0.0, -1.0, 1e-300, 1e-9, 1e9, 1e300, -1e300, f64::INFINITY, f64::NAN];

/// A model file taken apart.
struct Parts {
    header: Vec<u8>,
    body: Value,
    /// The ways to every value, by its field. Drawing a field first gives a lone setting the same
    /// chance as all the nodes of a forest.
    fields: BTreeMap<String, Vec<Vec<usize>>>,
}

impl Parts {
    fn of<P: Trainable>(model: &Model<P>) -> Self {
        let bytes = model.to_bytes().unwrap();
        let kind_at = bytes.windows(P::KIND.len()).position(|w| w == P::KIND.as_bytes()).unwrap();
        let (header, mut rest) = bytes.split_at(kind_at + P::KIND.len());
        let body = rmpv::decode::read_value(&mut rest).unwrap();
        let mut fields = BTreeMap::new();
        survey(&body, "", &[], &mut fields);
        Self { header: header.to_vec(), body, fields }
    }

    fn mutated(&self, random: &mut Random) -> Vec<u8> {
        let mut body = self.body.clone();
        let changes = *[0, 1, 1, 1, 1, 1, 2, 3].choose(random).unwrap();
        for _ in 0..changes {
            let way = self.fields.values().choose(random).unwrap().choose(random).unwrap();
            if let Some(value) = way.iter().try_fold(&mut body, |value, &step| child(value, step)) {
                change(value, random);
            }
        }
        let mut encoded = Vec::new();
        rmpv::encode::write_value(&mut encoded, &body).unwrap();
        if changes == 0 {
            encoded = mutated(&encoded, random);
        }
        let mut file = [&self.header[..], &encoded].concat();
        file.extend(crc32fast::hash(&file).to_le_bytes());
        file
    }
}

fn survey(
    value: &Value,
    field: &str,
    way: &[usize],
    fields: &mut BTreeMap<String, Vec<Vec<usize>>>,
) {
    fields.entry(field.to_owned()).or_default().push(way.to_vec());
    let mut descend = |step, name: &str, value| {
        survey(value, &format!("{field}.{name}"), &[way, &[step]].concat(), fields)
    };
    match value {
        Value::Array(items) => {
            let spread = items.iter().enumerate().step_by(items.len() / 20 + 1);
            spread.for_each(|(step, item)| descend(step, "", item));
        }
        Value::Map(entries) => {
            for (step, (name, item)) in entries.iter().enumerate() {
                descend(step, name.as_str().unwrap_or_default(), item);
            }
        }
        _ => {}
    }
}

fn child(value: &mut Value, step: usize) -> Option<&mut Value> {
    match value {
        Value::Array(items) => items.get_mut(step),
        Value::Map(entries) => entries.get_mut(step).map(|(_, item)| item),
        _ => None,
    }
}

/// Changes a value within its type, so that it gets past the decoder to the checks behind it.
fn change(value: &mut Value, random: &mut Random) {
    match value {
        _ if random.gen_ratio(1, 12) => *value = Value::Nil,
        Value::Nil => *value = Value::from(*WHOLE.choose(random).unwrap()),
        Value::Boolean(flag) => *flag = !*flag,
        Value::Integer(number) => {
            let own = number.as_u64().unwrap_or(0);
            let near = [own.wrapping_add(1), own.saturating_sub(1), own / 2, own.saturating_mul(2)];
            *value = Value::from(*WHOLE.iter().chain(&near).choose(random).unwrap());
        }
        Value::F32(number) => *number = *REAL.choose(random).unwrap() as f32,
        Value::F64(number) => {
            *number = *REAL.iter().chain(&[*number * 1e3, *number / 1e3]).choose(random).unwrap()
        }
        Value::String(_) => {
            *value = Value::from(*["", "good", "anomaly", "é"].choose(random).unwrap())
        }
        Value::Binary(bytes) => *bytes = mutated(bytes, random),
        Value::Array(items) => match random.gen_range(0..5) {
            0 => items.clear(),
            1 => drop(items.pop()),
            2 => items.extend(items.last().cloned()),
            3 => items.truncate(1),
            _ => items.shuffle(random),
        },
        Value::Map(entries) => drop(entries.pop()),
        Value::Ext(..) => {}
    }
}

fn no_model_file_causes_a_panic<P: Simulator>() {
    let pipeline = P::default();
    let simulate = |label| pipeline.simulate(label, 7, 7).unwrap();
    let measurements = [simulate(P::CLASSES[0]), simulate(P::CLASSES[P::CLASSES.len() - 1])];
    let recipes = P::Recipe::all().into_iter().filter(|recipe| is_long_run() || recipe.is_quick());
    let mut models: Vec<Model<P>> = recipes.map(|recipe| small_model(&recipe)).collect();
    let mut healthy = pipeline.simulated_set(12 * P::CLASSES.len(), 2);
    healthy.examples.retain(|example| example.label == P::CLASSES[0]);
    models.extend(Model::train(
        &pipeline,
        &P::Recipe::default(),
        &healthy,
        &TrainOptions::default(),
    ));
    models.extend(Model::built_in());

    let seeds: Vec<_> = models.iter().map(Parts::of).collect();
    let draw = |random: &mut Random| ("model", seeds.choose(random).unwrap().mutated(random));
    fuzz(&format!("{}-model", P::KIND), 60, draw, |path| {
        let Ok(model) = Model::<P>::load(path) else { return false };
        for diagnosis in measurements.iter().flat_map(|measurement| model.diagnose(measurement)) {
            assert!((0.0..=1.0).contains(&diagnosis.probability), "{diagnosis:?}");
        }
        true
    });
}
for_each_kind!(no_model_file_causes_a_panic);
