//! The command line: one file for each subcommand. This layer alone prints and exits.

mod bundle;
mod doctor;
mod export;
mod grade;
mod options;
mod output;
mod play;
mod publish;
mod replay;
mod review;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::data::error::{Error, Result};

/// A scriptable, deterministic judge for students' interactive console programs
#[derive(Parser)]
#[command(name = "keypeg", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Grade(grade::Grade),
    Play(play::Play),
    Replay(replay::Replay),
    Review(review::Review),
    Export(export::Export),
    Bundle(bundle::Bundle),
    Doctor(doctor::Doctor),
}

/// How a job that could be done came out. The numbers are exit statuses, and are released.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Done = 0,
    /// A diff, a failed `verify` or a score under `--fail-under`.
    FellShort = 1,
    BadInput = 2,
    JudgeFailed = 3,
}

fn run(command: Command) -> Result<Status> {
    match command {
        Command::Grade(grade) => grade::run(&grade),
        Command::Play(play) => play::run(&play),
        Command::Replay(replay) => replay::run(&replay),
        Command::Review(review) => review::run(&review),
        Command::Export(export) => export::run(&export),
        Command::Bundle(bundle) => bundle::run(&bundle),
        Command::Doctor(doctor) => doctor::run(&doctor),
    }
}

pub fn main() -> ExitCode {
    let status = run(Cli::parse().command).unwrap_or_else(|error| {
        output::error(&error.to_string());
        match error {
            Error::Input(_) => Status::BadInput,
            Error::Judge(_) => Status::JudgeFailed,
        }
    });
    ExitCode::from(status as u8)
}
