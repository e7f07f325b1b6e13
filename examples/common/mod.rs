//! The arguments and the page that all studies have.

use std::error::Error;
use std::path::PathBuf;

use clap::Args;
use trafodiag::diagnosis::{Dataset, Simulator, TrainOptions};
use trafodiag::report::{Html, Page};

pub type Result<T = ()> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

#[derive(Args)]
pub struct Study {
    /// A labelled set; simulated data when none is given
    pub set: Option<PathBuf>,
    /// The page to write [default: KIND_study.html]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Labels that mean "nothing is wrong", besides healthy, normal, none and good
    #[arg(long, value_name = "LABEL,…", value_delimiter = ',')]
    normal: Vec<String>,
    /// The seed of every random choice
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
}

impl Study {
    pub fn options(&self) -> TrainOptions {
        TrainOptions {
            seed: self.seed,
            normal: self.normal.clone(),
            validate: false,
            ..TrainOptions::default()
        }
    }

    /// Reads or simulates the set, lets `fill` add the experiments to a page, and saves the page.
    pub fn run<P: Simulator>(
        &self,
        pipeline: &P,
        title: &str,
        fill: impl FnOnce(&Dataset<P::Input>, &mut Page) -> Result,
    ) -> Result {
        let out = self.out.clone().unwrap_or_else(|| format!("{}_study.html", P::KIND).into());
        Html::check_destination(&out)?;
        let (set, origin) = match &self.set {
            Some(path) => (pipeline.read_set(path)?, path.display().to_string()),
            None => {
                (pipeline.simulated_set(P::PRACTICE_COUNT, self.seed), "the simulator".to_owned())
            }
        };
        let mut page = Page::new(title);
        let caution = if set.simulated {
            " The data is simulated, so no figure here says how real equipment would score."
        } else {
            ""
        };
        page.paragraph(format!(
            "The paper's experiments on {} examples from {origin}, with seed {}.{caution}",
            set.examples.len(),
            self.seed
        ));
        fill(&set, &mut page)?;
        page.to_html()?.save(&out)?;
        println!("wrote {}", out.display());
        Ok(())
    }
}
