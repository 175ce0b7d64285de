//! What the benchmarks share.

// Each benchmark is its own program, and uses only a part of this.
#![allow(dead_code)]

pub mod labels;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

pub const ASSIGNMENTS: [&str; 2] = ["prog2", "hw5"];

pub fn in_project(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

pub fn keypeg() -> Command {
    Command::new(env!("CARGO_BIN_EXE_keypeg"))
}

/// What a folder holds, in order of name.
pub fn listing(folder: &Path) -> Vec<PathBuf> {
    let inside = std::fs::read_dir(folder).expect("the folder can be listed");
    let mut paths: Vec<PathBuf> = inside.map(|entry| entry.expect("the folder can be listed").path()).collect();
    paths.sort();
    paths
}

pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn practice_classes(assignment: &str) -> Vec<PathBuf> {
    listing(&in_project("fixtures/practice")).into_iter().filter(|each| stem(each).starts_with(assignment)).collect()
}

/// The solution of a built-in assignment, compiled into `folder`.
pub fn solution(assignment: &str, folder: &Path) -> PathBuf {
    let binary: PathBuf = folder.join(format!("{assignment}-solution"));
    let source: PathBuf = in_project(&format!("fixtures/{assignment}/solution.cpp"));
    assert!(succeeds(Command::new("g++").arg(source).arg("-o").arg(&binary)));
    binary
}

pub fn succeeds(command: &mut Command) -> bool {
    command.stdout(Stdio::null()).stderr(Stdio::null()).status().is_ok_and(|status| status.success())
}

pub fn seconds(work: impl FnOnce()) -> f64 {
    let start: Instant = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

/// The words after `cargo bench --bench NAME --`.
pub fn arguments() -> Vec<String> {
    std::env::args().skip(1).filter(|word| word != "--bench").collect()
}
