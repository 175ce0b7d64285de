//! Counts the verdicts that disagree with the labels of each practice class.

mod support;

use std::process::Output;

use support::labels::{Class, Scorecard};

fn main() {
    println!("| Class | Programs | Verdicts | Wrong | For review |\n|---|---|---|---|---|");
    for assignment in support::ASSIGNMENTS {
        for folder in support::practice_classes(assignment) {
            let class: Class = Class::read(&folder);
            let graded: Output =
                support::keypeg().args(["grade", "--json", assignment]).args(&class.sources).output().expect("it runs");
            let Scorecard { verdicts, wrong, review } =
                class.score(&serde_json::from_slice(&graded.stdout).expect("it prints JSON"));
            let (name, programs): (String, usize) = (support::stem(&folder), class.sources.len());
            println!("| `{name}` | {programs} | {verdicts} | {} | {} |", wrong.len(), review.len());
            wrong.iter().for_each(|told| eprintln!("wrong: {told}"));
            review.iter().for_each(|told| eprintln!("review: {told}"));
        }
    }
}
