//! What a student is told, and the same as plain text.

use anstream::adapter::strip_str;

use super::summary::title;
use super::terminal;
use crate::data::results::{Item, Submission, Verdict};
use crate::data::text::one_line;

/// Starts every feedback file, and tells it from a file of the instructor's own.
pub const HEADING: &str = "Feedback from keypeg";

/// The rubric as the student may see it. A hidden item keeps only its title and points, and one
/// cause, such as a source that does not compile, is told once.
pub fn items(submission: &Submission) -> Vec<Item> {
    let mut told: Vec<&Item> = Vec::new();
    let mut shown = Vec::new();
    for item in &submission.items {
        let Item { verdict, score, max_score, hidden, .. } = *item;
        let bare = Item { title: title(item).to_owned(), score, max_score, hidden, ..Item::default() };
        let same = |other: &&&Item| {
            (&other.message, &other.findings, &other.evidence) == (&item.message, &item.findings, &item.evidence)
        };
        shown.push(match told.iter().find(same) {
            _ if hidden => bare,
            _ if verdict == Verdict::Pass || item.message.is_empty() => Item { title: bare.title, ..item.clone() },
            Some(first) => {
                let message = format!("For the same reason as “{}”.", title(first));
                Item { id: item.id.clone(), verdict, message, decision: item.decision.clone(), ..bare }
            }
            None => {
                told.push(item);
                Item { title: bare.title, ..item.clone() }
            }
        });
    }
    shown
}

/// The feedback file of a submission whose rubric, as [`items`] gives it, is `items`.
pub fn text(assignment: &str, submission: &Submission, items: &[Item]) -> String {
    let mut text = format!("{HEADING} on {}\n\n{}", one_line(assignment), terminal::heading(submission));
    for item in items {
        text.push('\n');
        text += &if item.hidden {
            format!("  hidden  {:>5} / {:<3} {}\n", item.score, item.max_score, one_line(&item.title))
        } else {
            terminal::open_item(submission, item)
        };
    }
    text += &terminal::context(submission);
    strip_str(&text).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_cause_is_told_once_and_never_by_way_of_a_hidden_item() {
        let item = |id: &str, hidden| Item { id: id.into(), message: "It hangs.".into(), hidden, ..Item::default() };
        let submission =
            Submission { items: vec![item("a", true), item("b", false), item("c", false)], ..Submission::default() };
        let messages: Vec<String> = items(&submission).into_iter().map(|item| item.message).collect();
        assert_eq!(messages, ["", "It hangs.", "For the same reason as “b”."]);
    }
}
