//! A labelled class, and how far a grading of it agrees with its labels.

use std::path::{Path, PathBuf};

use serde_json::Value;

struct Label {
    id: String,
    /// The items that must lose points, and those that may.
    short: String,
    open: String,
}

pub struct Class {
    labels: Vec<Label>,
    pub sources: Vec<PathBuf>,
}

#[derive(Default)]
pub struct Scorecard {
    /// How many verdicts the labels settle.
    pub verdicts: usize,
    pub wrong: Vec<String>,
    pub review: Vec<String>,
}

impl Class {
    pub fn read(folder: &Path) -> Self {
        let table: String = std::fs::read_to_string(folder.join("labels.tsv")).expect("a practice class has labels");
        let label = |row: &str| -> Label {
            let cells: Vec<&str> = row.split('\t').collect();
            Label { id: cells[0].to_owned(), short: cells[1].to_owned(), open: cells[2].to_owned() }
        };
        let labels: Vec<Label> = table.lines().skip(1).map(label).collect();
        Self { sources: labels.iter().map(|label| folder.join(format!("{}.cpp", label.id))).collect(), labels }
    }

    /// `results` is what `keypeg grade --json` printed.
    pub fn score(&self, results: &Value) -> Scorecard {
        let mut card = Scorecard::default();
        let submissions: &[Value] = results["submissions"].as_array().expect("results list submissions");
        for Label { id, short, open } in &self.labels {
            let graded: &Value = submissions.iter().find(|each| each["id"] == *id).expect("every source is graded");
            for item in graded["items"].as_array().into_iter().flatten() {
                let is_in = |cell: &str| -> bool { cell == "all" || cell.split(',').any(|each| item["id"] == each) };
                let told: String = format!("{id} {}: {}", item["id"], item["message"]);
                match item["verdict"].as_str() {
                    _ if is_in(open) => continue,
                    Some("review") => card.review.push(told),
                    Some("error") => card.wrong.push(told),
                    _ if (item["score"] != item["max_score"]) != is_in(short) => card.wrong.push(told),
                    _ => {}
                }
                card.verdicts += 1;
            }
        }
        card
    }
}
