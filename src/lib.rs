//! A scriptable, deterministic judge for students' interactive console programs.

mod class;
mod cli;
mod data;
mod judging;
mod reports;
mod rules;
mod running;

/// Runs the `keypeg` command on this process's arguments.
#[doc(hidden)]
pub fn main() -> std::process::ExitCode {
    cli::main()
}
