//! The inputs, the clock and the answers of one run.

use std::hint::black_box;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use ndarray_npy::{ReadNpyExt, WriteNpyExt, read_npy, write_npy};
use serde::de::DeserializeOwned;

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

pub struct Job {
    pub folder: PathBuf,
    params: serde_json::Value,
}

impl Job {
    pub fn open(folder: PathBuf) -> Result<Self> {
        Ok(Self {
            params: serde_json::from_slice(&std::fs::read(folder.join("params.json"))?)?,
            folder,
        })
    }

    /// An input array, whose element type must be the one that Python saved.
    pub fn array<A: ReadNpyExt>(&self, name: &str) -> Result<A> {
        Ok(read_npy(self.folder.join(format!("{name}.npy")))?)
    }

    /// An input array of class numbers.
    pub fn classes(&self, name: &str) -> Result<Vec<usize>> {
        Ok(self.array::<ndarray::Array1<i64>>(name)?.iter().map(|&class| class as usize).collect())
    }

    pub fn param<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        T::deserialize(&self.params[name])
            .map_err(|error| format!("parameter {name}: {error}").into())
    }

    /// Prints the fastest of several runs, by the rule in `harness.py`, and returns the last result.
    pub fn time<T, E: std::error::Error + Send + Sync + 'static>(
        &self,
        mut work: impl FnMut() -> std::result::Result<T, E>,
    ) -> Result<T> {
        let (budget, long) = (
            Duration::from_secs_f64(self.param("budget_seconds")?),
            Duration::from_secs_f64(self.param("long_seconds")?),
        );
        let (start, mut fastest) = (Instant::now(), Duration::MAX);
        for runs in 1_u32.. {
            let before = Instant::now();
            let result = black_box(work()?);
            fastest = fastest.min(before.elapsed());
            if fastest > 5 * long
                || (runs >= 3 && start.elapsed() > budget)
                || (runs >= 2 && start.elapsed() > long)
            {
                println!("{}", fastest.as_secs_f64() * 1e3);
                return Ok(result);
            }
        }
        Err("the clock does not advance".into())
    }

    /// Leaves an answer for Python to compare with the peer's.
    pub fn answer(&self, name: &str, array: &impl WriteNpyExt) -> Result {
        Ok(write_npy(self.folder.join(format!("answer-{name}.npy")), array)?)
    }
}
