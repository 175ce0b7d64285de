//! `keypeg grade` as a command: its exit statuses, its refusals, and what it prints.

use predicates::prelude::*;
use predicates::str::contains;

use crate::support::{Desk, edited, fixture_text};

/// A program that needs no compiler, and earns nothing.
pub const IDLE: &str = "#!/bin/sh\necho hello\n";

#[test]
fn without_out_nothing_is_left_and_nothing_is_coloured() {
    let desk = Desk::new();
    desk.write("ann", IDLE);
    let shown = contains("ann: ").and(contains("/ 55")).and(contains("\x1b").not());
    desk.keypeg(&["grade", "prog2", "ann"]).assert().success().stdout(shown).stderr("");
    assert_eq!(desk.path("").read_dir().unwrap().count(), 1);
}

#[test]
fn a_score_under_the_bar_exits_with_1() {
    let desk = Desk::new();
    desk.write("ann", IDLE);
    desk.keypeg(&["grade", "prog2", "ann", "--fail-under", "50"]).assert().code(1).stdout(contains("ann: "));
    desk.keypeg(&["grade", "prog2", "ann", "--fail-under", "0"]).assert().success();
}

#[test]
fn an_empty_class_and_an_empty_rubric_are_errors() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("class")).unwrap();
    desk.keypeg(&["grade", "prog2", "class", "--out", "graded"]).assert().code(2).stderr(contains("no submission"));
    assert!(!desk.path("graded").exists());

    desk.write("ann", IDLE);
    desk.write("bare/assignment.yaml", "name: bare\nitems: []\n");
    desk.keypeg(&["grade", "bare", "ann"]).assert().code(2).stderr(contains("the rubric is empty"));
}

#[test]
fn a_class_gets_a_line_each_and_a_summary() {
    let desk = Desk::new();
    for name in ["ann", "bob", "cat\x1b[2J"] {
        desk.write(&format!("class/{name}"), IDLE);
    }
    desk.write("class/dan.pdf", "%PDF-1.4");
    let shown = contains("4 submissions: mean")
        .and(contains("Most points lost"))
        .and(contains("Needs a person\n").and(contains("  dan: every item")))
        .and(contains("\x1b").not());
    desk.keypeg(&["grade", "prog2", "class"]).assert().success().stdout(shown);
}

#[test]
fn a_lost_point_comes_with_a_command_that_replays_it_from_here() {
    let desk = Desk::new();
    desk.write("my work/ann.cpp", edited(&fixture_text("prog2/solution.cpp"), "Better luck", "Worse luck"));
    let run = desk.keypeg(&["grade", "prog2", "my work/ann.cpp"]).assert().success();
    let shown = String::from_utf8_lossy(&run.get_output().stdout);
    for words in ["Typed: ", "expected |", "Worse", "^^^^^", "--program 'my work/ann.cpp'"] {
        assert!(shown.contains(words), "`{words}` is not in {shown}");
    }
    let command = shown.lines().find_map(|line| line.trim().strip_prefix("Replay: keypeg ")).unwrap();
    desk.keypeg(&[]).args(shlex::split(command).unwrap()).assert().code(1).stdout(contains("Worse luck"));
}

#[test]
fn a_fault_of_the_judge_exits_with_3_and_is_tried_again() {
    let desk = Desk::new();
    let language = "languages: [{name: odd, extensions: [odd], build: no-such-compiler, run: no-such-program}]\n";
    desk.write(
        "odd/assignment.yaml",
        edited(&fixture_text("prog2/assignment.yaml"), "solution: solution.cpp\n", language),
    );
    desk.write("class/ann.odd", "hello");
    desk.write("class/bob", IDLE);
    let grade = || desk.keypeg(&["grade", "odd", "class", "--out", "graded"]).assert().code(3);
    grade().stderr(contains("the judge itself failed on 1 submission"));
    grade().stderr(contains("1 submission unchanged, 1 to grade"));
}
