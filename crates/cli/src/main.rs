//! The `trafodiag` command: arguments, progress and printing. The libraries do the rest.

mod console;
mod error;
mod fleet;
mod kinds;
mod monitor;
mod options;
mod ranking;
mod show;
mod tasks;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use console::Console;
use error::{Error, Result};
use kinds::{DischargeOptions, FanOptions, FraOptions, OilOptions, ThermalOptions};
use tasks::Task;

const EXAMPLES: &str = "\
Examples:
  trafodiag demo
  trafodiag assess fleet --report fleet.html
  trafodiag fra diagnose today.s2p --reference factory.s2p
  trafodiag oil diagnose lab.xlsx --kv 110
  trafodiag fan diagnose today.wav --reference healthy
  trafodiag discharge train records --model discharge.model
  trafodiag thermal evaluate pictures --recipe paper

Exit status: 0 done, 1 some input failed, 2 wrong usage, 3 a unit is as bad as --fail-on.";

/// Tells how a power transformer is doing, from five measurements
#[derive(Parser)]
#[command(name = "trafodiag", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print JSON
    #[arg(long, global = true, help_heading = "General")]
    json: bool,
    /// The seed of every random choice
    #[arg(long, global = true, help_heading = "General", value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The number of threads [default: one per core]
    #[arg(long, global = true, help_heading = "General", value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Command {
    /// Simulate a small fleet, train, assess it and write the report
    Demo(fleet::Demo),
    /// Assess one transformer or a fleet, worst first
    Assess(fleet::Assess),
    /// The sound of cooling fans
    #[command(subcommand)]
    Fan(FanTask),
    /// Acoustic partial-discharge records
    #[command(subcommand)]
    Discharge(Task<DischargeOptions>),
    /// Thermal images
    #[command(subcommand)]
    Thermal(Task<ThermalOptions>),
    /// Frequency response sweeps
    #[command(subcommand)]
    Fra(Task<FraOptions>),
    /// Laboratory tests of the oil
    #[command(subcommand)]
    Oil(Task<OilOptions>),
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Subcommand)]
enum FanTask {
    #[command(flatten)]
    Common(Task<FanOptions>),
    /// Follow a long recording or a live stream, a line per window
    Monitor(monitor::Monitor),
}

fn run(Cli { command, seed, threads, .. }: Cli, console: &mut Console) -> Result {
    // With this thread in the pool, small pieces of work do not wait for another to wake.
    let pool = rayon::ThreadPoolBuilder::new().use_current_thread();
    (pool.num_threads(threads.map_or(0, usize::from)).build_global())
        .map_err(|error| Error::Usage(format!("could not start the threads: {error}")))?;
    match command {
        Command::Demo(demo) => demo.run(seed, console),
        Command::Assess(assess) => assess.run(seed, console),
        Command::Fan(FanTask::Common(task)) => task.run(seed, console),
        Command::Fan(FanTask::Monitor(monitor)) => monitor.run(seed, console),
        Command::Discharge(task) => task.run(seed, console),
        Command::Thermal(task) => task.run(seed, console),
        Command::Fra(task) => task.run(seed, console),
        Command::Oil(task) => task.run(seed, console),
        Command::Completions { shell } => {
            // The generator panics when a write fails, so it writes to memory.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "trafodiag", &mut script);
            Ok(console.out.write_all(&script)?)
        }
    }
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let mut console = Console::new(cli.json);
    let result = run(cli, &mut console);
    console.end_progress();
    let flushed = console.out.flush().map_err(Error::from);
    match result.and(flushed) {
        Err(error) if !error.is_closed_pipe() => {
            console.tell(format_args!("error: {error}"));
            error.exit_code()
        }
        _ => ExitCode::SUCCESS,
    }
}

#[test]
fn the_arguments_are_consistent() {
    Cli::command().debug_assert();
}
