//! The instructor's last word: `keypeg review`, the overrides file and the late policy.

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::{Value, json};

use crate::saving::saved;
use crate::support::{Desk, edited, fixture_text, item, submission};

const OVERRIDES: &str = "graded/overrides.yaml";

/// Ann handed in a PDF, so each of her items needs a person.
fn graded() -> Desk {
    let desk = Desk::new();
    desk.write("class/ann.pdf", "%PDF-1.4");
    regrade(&desk);
    desk
}

#[track_caller]
fn regrade(desk: &Desk) -> Value {
    desk.grade(&["prog2", "class", "--out", "graded"])
}

fn review(desk: &Desk, answers: &str) -> assert_cmd::assert::Assert {
    desk.keypeg(&["review", "graded"]).write_stdin(answers).assert()
}

/// The verdict and score of one of Ann's items, and whether its decision is stale.
fn standing(results: &Value, id: &str) -> Value {
    let item = item(submission(results, "ann"), id);
    json!([item["verdict"], item["score"], item["decision"]["stale"] == true])
}

#[test]
fn decisions_are_saved_below_hand_edits_and_survive_regrading() {
    let desk = graded();
    let by_hand = "# Mine.\r\n- submission: ann   # asked by mail\r\n  item: layout\r\n  score: 4\r\n";
    desk.write(OVERRIDES, by_hand);
    let run = review(&desk, "7,5\nGood: but # short\n\nk\n\nq\n").success();
    run.stdout(contains("PDF").and(contains("2 decisions saved, 8 still open")));

    assert!(desk.read(OVERRIDES).starts_with(by_hand));
    let reviewed = saved(&desk);
    assert_eq!(standing(&reviewed, "instructions"), json!(["partial", 7.5, false]));
    assert_eq!(standing(&reviewed, "random_secret"), json!(["review", 0, false]));
    assert_eq!(standing(&reviewed, "distinct_digits"), json!(["fail", 0, false]));
    assert_eq!(submission(&reviewed, "ann")["score"], 11.5);
    assert!(desk.read("graded/students/ann.html").contains("Good: but # short"));
    assert_eq!(regrade(&desk), reviewed);
}

#[test]
fn one_answer_keeps_all_of_a_students_remaining_scores() {
    let desk = graded();
    let run = review(&desk, "8\n\n\na\nSend the source.\n").success();
    run.stdout(contains("graded/students/ann.html").and(contains("10 decisions saved, 1 still open")));
    let reviewed = saved(&desk);
    assert_eq!(standing(&reviewed, "random_secret"), json!(["review", 0, false]));
    assert_eq!(standing(&reviewed, "layout"), json!(["fail", 0, false]));
    assert_eq!(desk.read(OVERRIDES).matches("Send the source.").count(), 1);
}

#[test]
fn a_wrong_piped_answer_stops_before_later_lines_go_astray() {
    let desk = graded();
    review(&desk, "8\n\n60\n5\n\n").code(2).stderr(contains("`60` is not an answer here. Score from 0 to 6"));
    assert_eq!(submission(&saved(&desk), "ann")["score"], 8);
}

#[test]
fn a_decision_on_work_that_has_changed_is_open_again() {
    let desk = graded();
    review(&desk, "8\nFine.\n").success();
    desk.write(OVERRIDES, desk.read(OVERRIDES) + "- {submission: ann, item: random_secret, score: 3}\n");
    desk.write("class/ann.pdf", "%PDF-1.5");
    let results = regrade(&desk);
    assert_eq!(standing(&results, "instructions"), json!(["review", 8, true]));
    assert_eq!(standing(&results, "random_secret"), json!(["review", 3, true]));

    review(&desk, "k\n\n6\n\nq\n").success().stdout(contains("the submission has changed since"));
    let results = regrade(&desk);
    assert_eq!(standing(&results, "instructions"), json!(["pass", 8, false]));
    assert_eq!(standing(&results, "random_secret"), json!(["pass", 6, false]));
    assert_eq!(item(submission(&results, "ann"), "instructions")["decision"]["comment"], "Fine.");
    assert_eq!(results["warnings"], Value::Null);
}

#[test]
fn a_decision_that_names_nobody_is_kept_and_warned_of() {
    let desk = graded();
    let astray = "- {submission: anne, item: win, score: 3}\n- {submission: ann, item: wins, score: 3}\n";
    desk.write(OVERRIDES, astray);
    review(&desk, "1\n\n").success().stderr(contains("Did you mean `ann`?").and(contains("Did you mean `win`?")));
    assert!(desk.read(OVERRIDES).starts_with(astray));
    assert_eq!(submission(&saved(&desk), "ann")["score"], 1);
}

#[test]
fn a_mistake_in_the_overrides_shows_its_line_and_changes_nothing() {
    let desk = graded();
    let before = desk.read("graded/results.json");
    for (mistake, words) in [
        ("- {submission: ann, item: win, score: 30}", "`win` is worth 3 points"),
        ("- {submission: ann, item: win, scor: 3}", "did you mean `score`?"),
        ("- {submission: ann, item: win, score: full}", "not a number of points"),
        ("- {submission: ann, late: excuse}", "did you mean `excused`?"),
    ] {
        desk.write(OVERRIDES, format!("- {{submission: ann, comment: Hello.}}\n{mistake}\n"));
        for command in [&["review", "graded"][..], &["grade", "prog2", "class", "--out", "graded"]] {
            desk.keypeg(command).assert().code(2).stderr(contains("line 2").and(contains(words)));
        }
        assert_eq!(desk.read("graded/results.json"), before);
    }
}

/// A Canvas download with one late student, who has 8 points, under this policy.
fn late_class(policy: &str) -> Desk {
    let desk = Desk::new();
    let rubric = edited(&fixture_text("prog2/assignment.yaml"), "solution: solution.cpp\n", "");
    desk.write("prog2/assignment.yaml", edited(&rubric, "late: flag", policy));
    desk.write("class/roerick_LATE_4102_880002_prog2.pdf", "%PDF-1.4");
    let id = regrade(&desk)["submissions"][0]["id"].clone();
    desk.write(OVERRIDES, format!("- {{submission: {id}, item: instructions, score: 8}}\n"));
    desk
}

/// The score, the points earned, and whether the penalty waits for the instructor.
fn lateness(results: &Value) -> Value {
    let late = &results["submissions"][0];
    json!([late["score"], late["late"]["earned"], late["late"]["waiting"] == true])
}

#[test]
fn late_work_is_flagged_or_loses_its_share() {
    assert_eq!(lateness(&regrade(&late_class(""))), json!([8, 8, false]));
    assert_eq!(lateness(&regrade(&late_class("late: 25%"))), json!([6, 8, false]));
}

#[test]
fn a_late_zero_waits_until_it_is_confirmed_or_excused() {
    for (answer, score) in [("c", 0), ("e", 8)] {
        let desk = late_class("late: zero");
        assert_eq!(lateness(&regrade(&desk)), json!([0, 8, true]));
        review(&desk, &format!("{answer}\nSee me.\n")).success().stdout(contains("100% of the 8 points earned"));
        assert_eq!(lateness(&regrade(&desk)), json!([score, 8, false]));
        assert_eq!(saved(&desk)["submissions"][0]["comment"], "See me.");
    }
}

#[test]
fn a_loose_file_that_ends_a_late_mark_says_so() {
    let desk = late_class("late: zero");
    desk.write("roerick_4102.pdf", "%PDF-1.5");
    let run = desk.keypeg(&["grade", "prog2", "roerick_4102.pdf", "--out", "graded"]).assert().success();
    run.stderr(contains("`roerick_4102` was late, and no longer is").and(contains("unchanged").not()));
}

#[test]
fn a_late_policy_with_no_unit_shows_its_line() {
    let desk = Desk::new();
    desk.write("mine/assignment.yaml", "name: mine\nlate: 25\n");
    desk.keypeg(&["grade", "mine", "."]).assert().code(2).stderr(contains("line 2").and(contains("`25%`")));
}
