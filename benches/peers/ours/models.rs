use ndarray::{Array1, Array2, s};
use trafodiag::models::linfa::DatasetBase;
use trafodiag::models::linfa::traits::Fit;
use trafodiag::models::{
    self, Classifier, ForestParams, GradientBoostingParams, KnnParams, Learner, SvmParams,
    Training, TreeEnsemble,
};

use crate::Workload;
use crate::job::{Job, Result};

pub const WORKLOADS: &[Workload] = &[
    ("forest fit", |job| fit(job, ForestParams::random_forest(100))),
    ("forest probabilities", forest_probabilities),
    ("forest probabilities, one row", forest_probabilities),
    ("gradient boosting fit", |job| {
        fit(job, GradientBoostingParams { l2: 0.0, min_samples_leaf: 20, ..Default::default() })
    }),
    ("TreeSHAP", tree_shap),
    ("5-NN, few features", neighbours),
    ("5-NN, many features", neighbours),
    ("cubic SVM fit", |job| fit(job, SvmParams::cubic())),
];

struct Table {
    x: Array2<f64>,
    y: Vec<usize>,
    new: Array2<f64>,
}

impl Table {
    fn read(job: &Job) -> Result<Self> {
        Ok(Self { x: job.array("x")?, y: job.classes("y")?, new: job.array("new")? })
    }

    fn train<L: Learner>(&self, learner: &L) -> models::Result<L::Model> {
        let classes = self.y.iter().max().map_or(0, |last| last + 1);
        learner.train(&Training::new(self.x.view(), &self.y, classes)?, 0)
    }
}

fn answer_labels(job: &Job, labels: Vec<usize>) -> Result {
    job.answer("labels", &labels.into_iter().map(|label| label as i64).collect::<Array1<_>>())
}

fn fit(job: &Job, learner: impl Learner) -> Result {
    let table = Table::read(job)?;
    let model = job.time(|| table.train(&learner))?;
    answer_labels(job, model.classify(table.new.view())?)
}

fn forest_probabilities(job: &Job) -> Result {
    let table = Table::read(job)?;
    let forest = table.train(&ForestParams::random_forest(100))?;
    let batch = table.new.slice(s![..job.param::<usize>("batch")?, ..]);
    job.time(|| forest.probabilities(batch))?;
    answer_labels(job, forest.classify(table.new.view())?)
}

fn tree_shap(job: &Job) -> Result {
    let (forest, new): (TreeEnsemble, Array2<f64>) = (job.param("forest")?, job.array("new")?);
    job.answer("values", &job.time(|| forest.shap(new.view()))?.values)
}

/// Like the peer, this is given `f32` rows and may keep a reference to them.
fn neighbours(job: &Job) -> Result {
    let Table { x, y, new } = Table::read(job)?;
    let [x, new] = [x, new].map(|rows| rows.mapv(|value| value as f32).into_shared());
    let dataset = DatasetBase::new(x, Array1::from(y));
    answer_labels(job, job.time(|| KnnParams::new(5).fit(&dataset)?.classify(&new))?)
}
