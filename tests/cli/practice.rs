//! The judge agrees with the labels of the practice classes. `benches/accuracy.rs` counts them all.

#[path = "../../benches/support/labels.rs"]
mod labels;

use crate::support::{Desk, fixture};

fn agrees(assignment: &str, most_for_review: f64) {
    let class = labels::Class::read(&fixture(&format!("practice/{assignment}")));
    let sources: Vec<&str> = class.sources.iter().map(|path| path.to_str().unwrap()).collect();
    let card = class.score(&Desk::new().grade(&[&[assignment], &sources[..]].concat()));
    assert!(card.wrong.is_empty(), "{:#?}", card.wrong);
    assert!(card.review.len() as f64 <= most_for_review * card.verdicts as f64, "{:#?}", card.review);
}

#[test]
fn prog2_has_no_wrong_verdict() {
    agrees("prog2", 0.03);
}

#[test]
fn hw5_has_no_wrong_verdict() {
    agrees("hw5", 0.05);
}
