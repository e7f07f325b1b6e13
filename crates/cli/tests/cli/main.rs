//! Tests that run the real command on real files.

mod assess;
mod contract;
mod discharge;
mod fan;
mod files;
mod fra;
mod oil;
mod report;
mod thermal;

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

/// A temporary folder to run the command in.
struct Folder(tempfile::TempDir);

/// What the command printed, and how it ended.
#[derive(Debug)]
struct Ran {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, and the folders above it.
    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    /// The command for a line of words. `$SHARED` in a word stands for [`shared`].
    fn command(&self, line: &str) -> Command {
        let shared = shared().unwrap_or_default();
        let mut command = Command::new(env!("CARGO_BIN_EXE_trafodiag"));
        command.current_dir(self.0.path()).args(
            line.split_whitespace().map(|word| word.replace("$SHARED", shared.to_str().unwrap())),
        );
        command
    }

    fn run(&self, line: &str) -> Ran {
        let output = self.command(line).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// Runs a line that must succeed.
    #[track_caller]
    fn ok(&self, line: &str) -> Ran {
        let ran = self.run(line);
        assert_eq!(ran.status, Some(0), "{line}: {ran:#?}");
        ran
    }

    /// Runs a line with `--json`, which must succeed and print one value.
    #[track_caller]
    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{line} --json")).stdout).unwrap()
    }
}

impl Ran {
    /// Standard output as lines of JSON.
    fn lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// The folder of real measurements, when there is one.
fn shared() -> Option<PathBuf> {
    std::env::var_os("TRAFODIAG_SHARED").filter(|path| !path.is_empty()).map(PathBuf::from)
}
