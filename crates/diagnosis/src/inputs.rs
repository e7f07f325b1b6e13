//! The files that a caller names, where one bad input does not stop the rest.

use std::path::PathBuf;

use serde::ser::{Serialize, Serializer};
use trafodiag_io::list_files;

use crate::error::{Error, Result};
use crate::pipeline::Pipeline;

/// The result for one input: a file, or a row, channel or trace of one.
#[derive(Debug)]
pub struct InputResult<T> {
    /// The file, and the row, channel or trace when it has several.
    pub input: String,
    /// The result, or why there is none.
    pub result: Result<T>,
    /// Remarks on the whole file. Its first result carries them.
    pub notes: Vec<String>,
}

impl<T: Serialize> Serialize for InputResult<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        #[derive(serde::Serialize)]
        struct Line<'a, T> {
            input: &'a str,
            #[serde(flatten)]
            value: Option<&'a T>,
            #[serde(skip_serializing_if = "Option::is_none")]
            error: Option<String>,
        }
        let error = self.result.as_ref().err().map(Error::to_string);
        Line { input: &self.input, value: self.result.as_ref().ok(), error }.serialize(serializer)
    }
}

/// The files of kind `P` that these files and folders hold. An input without any stays, with its error.
pub fn files_of_kind<P: Pipeline>(inputs: &[PathBuf]) -> Vec<(PathBuf, Result<()>)> {
    let files_of = |input: &PathBuf| match list_files(input, P::EXTENSIONS) {
        Ok(files) if files.is_empty() => {
            let found = format!("no {} measurements in the folder", P::KIND);
            let needed = format!("files ending in {}", P::EXTENSIONS.join(", "));
            vec![(input.clone(), Err(Error::unsuitable(found, needed)))]
        }
        Ok(files) => files.into_iter().map(|file| (file, Ok(()))).collect(),
        Err(error) => vec![(input.clone(), Err(error.into()))],
    };
    inputs.iter().flat_map(files_of).collect()
}
