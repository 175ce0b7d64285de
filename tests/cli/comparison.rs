//! Each way of comparing a game with what was expected.

use crate::lab::{self, expect, passes, sh};
use crate::support::Desk;

fn printing(text: &str) -> String {
    sh(&format!("printf 'Radius: '; read r; printf '{text}'"))
}

fn circle(compare: &str) -> Desk {
    lab::scripted("circle.sh", &printing(r"Area: 12.57\n"), &format!("input: [2]\ncompare: {{{compare}}}\n"))
}

#[test]
fn by_default_only_the_amount_of_whitespace_is_free() {
    let desk = circle("");
    passes(&desk, "spaced.sh", printing(r"\r\n  Area:\t12.57 \n\n"));
    expect(&desk, "small.sh", printing("area: 12.57"), "fail", r#"differ at "Area" and "area""#);
    expect(&desk, "split.sh", printing("Area: 1 2.57"), "fail", r#"differ at "12.57" and "1""#);
}

#[test]
fn exact_counts_every_byte() {
    let desk = circle("exact: true");
    passes(&desk, "same.sh", printing(r"Area: 12.57\n"));
    expect(&desk, "tab.sh", printing(r"Area:\t12.57\n"), "fail", r#"printed "Area:\t12.57""#);
}

#[test]
fn case_can_be_ignored() {
    let desk = circle("ignore_case: true");
    passes(&desk, "loud.sh", printing("AREA: 12.57"));
    expect(&desk, "size.sh", printing("Size: 12.57"), "fail", r#""Area" and "Size""#);
}

#[test]
fn numbers_can_be_within_a_tolerance() {
    let desk = circle("tolerance: 0.01");
    passes(&desk, "longer.sh", printing("Area: 12.566371"));
    passes(&desk, "edge.sh", printing("Area: 1.258e+01"));
    expect(&desk, "off.sh", printing("Area: 12.59"), "fail", r#""12.57" and "12.59""#);
}

#[test]
fn patterns_must_appear_in_order_and_need_no_snapshot() {
    let desk = circle("patterns: [«2», Area, '12.{{*}}']");
    assert!(!desk.path("lab/snapshots").exists());
    passes(&desk, "chatty.sh", sh("echo Circles!; read r; echo Area of it is 12.6, I think"));
    expect(&desk, "backwards.sh", printing("12.57 is the Area"), "fail", r#"should hold "12.{{*}}""#);
    expect(&desk, "longer.sh", printing("Area: 112.57"), "fail", r#"should hold "12.{{*}}""#);
    expect(&desk, "early.sh", sh("echo Area 12.57; read r"), "fail", r#"should hold "Area""#);
}

#[test]
fn a_snapshot_marks_what_is_open_with_wildcards() {
    let desk = circle("");
    desk.write("lab/snapshots/game.txt", "{{...}}\nRadius: «2»\n{{Area|Surface}}: 12.57 {{*}}\n{{exits}}\n");
    passes(&desk, "own.sh", sh("printf 'By Al\\nLab 1\\nRadius: '; read r; echo Surface: 12.57 square feet"));
    expect(&desk, "size.sh", printing("Size: 12.57"), "fail", "{{Area|Surface}}");
    expect(&desk, "more.sh", printing(r"Area: 12.57 m\nBye\n"), "fail", r#"such as "Bye""#);
}

#[test]
fn a_cosmetic_difference_can_cost_less_than_a_wrong_value() {
    let desk = circle("cosmetic_credit: 0.8");
    assert_eq!(expect(&desk, "small.sh", printing("area 12.57."), "partial", r#""Area" and "area""#)["score"], 8);
    expect(&desk, "wrong.sh", printing("area 1257"), "fail", "1257");
}

#[test]
fn a_script_outranks_its_assignment() {
    let desk = circle("");
    lab::append(&desk, "lab/assignment.yaml", "compare: {exact: true}\n");
    expect(&desk, "tight.sh", printing(r"Area:12.57\n"), "fail", "Area:12.57");
    desk.write("lab/scripts/game.yaml", "input: [2]\ncompare: {ignore_case: true}\n");
    passes(&desk, "tight.sh", printing("area:12.57"));
}
