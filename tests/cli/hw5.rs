//! The hw5 judge: each planted fault costs its own item, and the rules are data.

use crate::mutants::{Mutant, grade_mutants, replay_of};
use crate::support::{Desk, edited, fixture, fixture_text, item, shortfalls, submission};

fn reading<'a>(graded: &'a serde_json::Value, topic: &str) -> &'a str {
    graded["dialogue"].as_array().unwrap().iter().find(|each| each["topic"] == topic).unwrap()["found"]
        .as_str()
        .unwrap()
}

#[test]
fn the_solution_earns_everything_on_every_pattern() {
    let results = Desk::new().grade(&["hw5", fixture("hw5/solution.cpp").to_str().unwrap()]);
    let graded = submission(&results, "solution");
    assert_eq!((shortfalls(graded), &graded["score"]), (String::new(), &100.into()));
    assert_eq!(reading(graded, "Coverage"), "all 4,111 patterns of secret and guess");
    assert_eq!(reading(graded, "Out of place"), "the number beside \"Wrong location\"");
    assert_eq!([reading(graded, "Play again"), reading(graded, "Quit")], ["\"y\"", "\"n\""]);
}

#[test]
fn a_binary_is_played_and_its_source_items_are_left_to_a_person() {
    let desk = Desk::new();
    for (name, flag) in [("dynamic", "-O2"), ("static", "-static")] {
        assert!(
            desk.process("g++").arg(fixture("hw5/solution.cpp")).args([flag, "-o", name]).status().unwrap().success()
        );
    }
    let results = desk.grade(&["hw5", "dynamic", "static"]);
    for id in ["dynamic", "static"] {
        let graded = submission(&results, id);
        assert_eq!(graded["score"], 100, "{graded:#}");
        assert_eq!(
            ["replay", "in_place", "names"].map(|id| item(graded, id)["verdict"].clone()),
            ["pass", "review", "review"]
        );
    }
}

#[test]
fn each_fault_in_the_secret_costs_that_item_alone() {
    let mutants: &[Mutant] = &[
        (&[("srand(time(nullptr));", "")], "random_code:partial", "Call srand once"),
        (&[("srand(time(nullptr));", "srand(42);")], "random_code:partial", "Every run starts with"),
        (
            &[("HIGHEST - LOWEST + 1", "HIGHEST - LOWEST + (place < 3)")],
            "random_code:partial",
            "6 never appeared in position 4",
        ),
        (
            &[("playRound(makeSecret());", "static string code = makeSecret();\n        playRound(code);")],
            "random_code:partial",
            "same secret as the first",
        ),
        (&[("\"\\nSecret code: \" << secret << ", "")], "random_code:partial", "not printed"),
        (&[("playRound(makeSecret());", "playRound(\"2514\");")], "random_code:fail", "always 2514"),
    ];
    grade_mutants("hw5", mutants);
}

#[test]
fn a_constant_seed_costs_the_secret_alone_whatever_it_draws() {
    let (desk, solution) = (Desk::new(), fixture_text("hw5/solution.cpp"));
    for first in ["5111", "2225", "1221"] {
        let draw = format!("static int round;\nplayRound(round++ ? makeSecret() : \"{first}\");");
        let unseeded = edited(&solution, "srand(time(nullptr));", "srand(9);");
        desk.write(&format!("class/{first}.cpp"), edited(&unseeded, "playRound(makeSecret());", &draw));
    }
    for graded in desk.grade(&["hw5", "class"])["submissions"].as_array().unwrap() {
        assert_eq!(shortfalls(graded), "random_code:partial", "{graded:#}");
    }
}

#[test]
fn each_fault_in_checking_a_guess_costs_its_own_item() {
    let mutants: &[Mutant] = &[
        (&[("guess.size() != LENGTH", "guess.size() < LENGTH")], "valid_function:partial", "should have been refused"),
        (&[("digit > HIGHEST) {", "digit >= HIGHEST) {")], "valid_function:partial", "is valid, but it was not scored"),
        (
            &[
                ("while (cin >> guess && !isValid(guess)) {", "if (cin >> guess && !isValid(guess)) {"),
                ("Try again: \";", "Try again: \";\n        cin >> guess;"),
            ],
            "uses_valid:partial",
            "twice in a row",
        ),
        (
            &[("if (guess.size() != LENGTH) {", "if (stoi(guess) < 0 || guess.size() != LENGTH) {")],
            "uses_valid:partial",
            "Letters should be refused",
        ),
    ];
    grade_mutants("hw5", mutants);
}

#[test]
fn each_fault_in_the_rounds_costs_that_item_alone() {
    let mutants: &[Mutant] = &[
        (&[("turn <= GUESSES", "turn < GUESSES")], "replay:partial", "after 11 wrong guesses"),
        (&[("if (guess == secret) {", "if (guess == secret && turn < GUESSES) {")], "replay:partial", "as guess 12"),
        (&[("the code!\\n\";\n            return;", "the code!\\n\";")], "replay:partial", "the round went on"),
        (
            &[("the code!\\n\";\n            return;", "the code!\\n\";\n            break;")],
            "replay:partial",
            "loss message too",
        ),
        (&[("for (int turn = 1;", "for (static int turn = 1;")], "replay:partial", "reset the count"),
        (&[("cin && answer == \"y\"", "cin")], "replay:partial", "no answer ended it"),
        (
            &[("cin >> answer;", "cin >> answer;\n        answer = answer == \"y\" ? \"n\" : \"y\";")],
            "replay:partial",
            "quits on \"y\"",
        ),
    ];
    grade_mutants("hw5", mutants);
}

#[test]
fn a_crash_on_a_win_is_charged_once() {
    let crash: Mutant = (&[("if (guess == secret) {", "if (guess == secret) {\n abort();")], "replay:partial", "crash");
    let (_, results) = grade_mutants("hw5", &[crash]);
    assert_eq!(submission(&results, "m0")["score"], 97);
}

#[test]
fn a_fault_in_one_pattern_or_with_one_digit_is_found_and_can_be_replayed() {
    let mutants: &[Mutant] = &[
        (
            &[(
                "shared += min(inGuess, inSecret);",
                "shared += min(inGuess, inSecret) + (inSecret == 4 && inGuess == 3);",
            )],
            "out_of_place:partial",
            "wrong on 4 of the 4,096 patterns",
        ),
        (
            &[
                ("digit <= HIGHEST; digit++", "digit < HIGHEST; digit++"),
                ("shared - countInPlace(guess, secret)", "max(0, shared - countInPlace(guess, secret))"),
            ],
            "out_of_place:partial",
            "you said 0 out of place, and it is 1",
        ),
    ];
    let (desk, results) = grade_mutants("hw5", mutants);
    let run = replay_of(&desk, item(submission(&results, "m0"), "out_of_place")).success();
    let shown = String::from_utf8_lossy(&run.get_output().stdout);
    assert!(shown.contains("Correct location: 3\nWrong location: 1"), "{shown}");
}

#[test]
fn a_dialogue_that_cannot_be_read_is_left_to_a_person() {
    let riddle = "cout << \"Wrong location: \" << \"qjzvk\"[countOutOfPlace(guess, secret)]";
    let desk = Desk::new();
    let solution = fixture_text("hw5/solution.cpp");
    desk.write(
        "riddle.cpp",
        edited(&solution, "cout << \"Wrong location: \" << countOutOfPlace(guess, secret)", riddle),
    );
    let results = desk.grade(&["hw5", "riddle.cpp"]);
    let graded = submission(&results, "riddle");
    assert_eq!(shortfalls(graded), "out_of_place:review");
    assert!(item(graded, "out_of_place")["evidence"][0]["turns"].is_array());
}

#[test]
fn rules_that_allow_every_digit_and_no_repeat_are_applied() {
    let desk = Desk::new();
    let game = "{dialogue: free, length: 3, lowest: 0, highest: 9, repeats: false, guesses: 8}";
    let items = "[{id: secret, points: 2, game: random_secret}, {id: valid, points: 1, game: validation}]";
    desk.write("any/assignment.yaml", format!("name: any\ngame: {game}\nitems: {items}\n"));
    let program = r#"#include <stdio.h>
#include <stdlib.h>
#include <time.h>
int main(void) {
    srand(time(0));
    int code[3] = {rand() % 10, rand() % 10, rand() % 10}, digit, placed = 0;
    printf("Secret: %d%d%d\n", code[0], code[1], code[2]);
    for (int turn = 0; turn < 8 && placed < 3; turn++) {
        int elsewhere = placed = 0;
        for (int at = 0; at < 3; at++) {
            printf("Digit: ");
            if (scanf("%d", &digit) != 1) return 0;
            if (digit == code[at]) placed++;
            else elsewhere += digit == code[0] || digit == code[1] || digit == code[2];
        }
        printf("In place: %d\nOut of place: %d\n", placed, elsewhere);
    }
    puts(placed == 3 ? "You win" : "You lose");
}"#;
    desk.write("repeats.c", program);
    let results = desk.grade(&["any", "repeats.c"]);
    assert_eq!(shortfalls(submission(&results, "repeats")), "secret:partial valid:review");
}

#[test]
fn other_rules_need_no_other_code() {
    let desk = Desk::new();
    desk.keypeg(&["new", "big", "--from", "hw5"]).assert().success();
    let changed = |name: &str, edits: &[(&str, &str)]| {
        edits.iter().fold(desk.read(name), |text, (from, to)| edited(&text, from, to))
    };
    desk.write(
        "big/assignment.yaml",
        changed(
            "big/assignment.yaml",
            &[("length: 4", "length: 5"), ("highest: 6", "highest: 8"), ("guesses: 12", "guesses: 10")],
        ),
    );
    let right =
        changed("big/solution.cpp", &[("LENGTH = 4", "LENGTH = 5"), ("'6'", "'8'"), ("GUESSES = 12", "GUESSES = 10")]);
    desk.write("wrong.cpp", edited(&right, "min(inGuess, inSecret)", "inSecret ? inGuess : 0"));
    desk.write("right.cpp", right);

    let results = desk.grade(&["big", "right.cpp", "wrong.cpp"]);
    assert_eq!(shortfalls(submission(&results, "right")), "");
    assert!(reading(submission(&results, "right"), "Coverage").ends_with("so they were sampled"));
    assert_eq!(shortfalls(submission(&results, "wrong")), "out_of_place:partial");
    let game = desk.keypeg(&["play", "big"]).write_stdin("12345\n").assert().success();
    assert!(String::from_utf8_lossy(&game.get_output().stdout).contains("Guess 2 of 10"));
}
