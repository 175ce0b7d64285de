//! The report that `grade --out` writes, and the similar pairs in it.

use std::fs;

use crate::support::{Desk, edited, fixture, fixture_text, item, submission};

#[test]
fn a_faulty_copy_is_told_its_fault_and_only_the_instructor_sees_the_likeness() {
    let desk = Desk::new();
    let original = fixture_text("practice/prog2/s01.cpp");
    let renamed = edited(&edited(&original, "hidden1", "first"), "inPlace", "exact");
    desk.write("class/ann.cpp", &original);
    desk.write("class/bob.cpp", edited(&renamed, "int outOfPlace = 0;", "int outOfPlace = 1;"));
    fs::copy(fixture("practice/prog2/s03.cpp"), desk.path("class/cyd.cpp")).unwrap();
    let results = desk.grade(&["prog2", "class", "--out", "out"]);

    let similar = results["similar"].as_array().unwrap();
    assert_eq!((similar.len(), &similar[0]["a"], &similar[0]["b"]), (1, &"ann".into(), &"bob".into()));
    assert!(desk.read("out/index.html").contains("href=\"pairs/ann+bob.html\""));
    let pair = desk.read("out/pairs/ann+bob.html");
    assert!(pair.contains("Passage 1") && pair.contains("int inPlace = 0;") && pair.contains("int exact = 0;"));
    assert_eq!(submission(&results, "ann")["score"], submission(&results, "ann")["max_score"]);

    let message = item(submission(&results, "bob"), "out_of_place")["message"].as_str().unwrap();
    let (page, text) = (desk.read("out/students/bob.html"), desk.read("out/students/bob.txt"));
    assert!(text.contains(message.lines().next().unwrap()) && text.contains("keypeg replay"), "{text}");
    assert!(page.contains("<kbd>") && page.contains("<mark>") && page.contains("int outOfPlace = 1;"));
    for told in [page, text] {
        assert!(!told.split(|each: char| !each.is_alphabetic()).any(|word| ["ann", "cyd", "similar"].contains(&word)));
    }
}
