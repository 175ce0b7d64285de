//! Copies of a built-in assignment's solution, each with a planted change.

use assert_cmd::assert::Assert;
use serde_json::Value;

use crate::support::{Desk, edited, fixture_text, shortfalls, submission};

/// The edits, the items that must then fall short, and words that the first of them must say.
pub type Mutant = (&'static [(&'static str, &'static str)], &'static str, &'static str);

/// Grades the mutants as one class, named `m0`, `m1` and so on.
#[track_caller]
pub fn grade_mutants(assignment: &str, mutants: &[Mutant]) -> (Desk, Value) {
    let (desk, solution) = (Desk::new(), fixture_text(&format!("{assignment}/solution.cpp")));
    let names: Vec<String> = (0..mutants.len()).map(|number| format!("m{number}.cpp")).collect();
    for (name, (edits, ..)) in names.iter().zip(mutants) {
        desk.write(name, edits.iter().fold(solution.clone(), |text, (from, to)| edited(&text, from, to)));
    }
    let results = desk.grade(&[assignment].into_iter().chain(names.iter().map(String::as_str)).collect::<Vec<_>>());
    let mut wrong = Vec::new();
    for (number, (edits, expected, words)) in mutants.iter().enumerate() {
        let graded = submission(&results, &format!("m{number}"));
        let lost = graded["items"].as_array().unwrap().iter().filter(|item| item["verdict"] != "pass");
        let messages: Vec<&str> = lost.map(|item| item["message"].as_str().unwrap()).collect();
        if shortfalls(graded) != *expected || !messages.first().unwrap_or(&"").contains(words) {
            wrong.push(format!("{edits:?}\n  wanted {expected} `{words}`\n  got {} {messages:#?}", shortfalls(graded)));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    (desk, results)
}

/// Runs the command that ends an item's message.
pub fn replay_of(desk: &Desk, item: &Value) -> Assert {
    let command = item["message"].as_str().unwrap().rsplit_once("Replay: keypeg ").unwrap().1;
    desk.keypeg(&[]).args(shlex::split(command).unwrap()).assert()
}
