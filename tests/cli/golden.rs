//! The reference games' transcripts, against the handout and against `snapshots/`.

use std::fs;

use predicates::str::contains;

use crate::support::{Desk, fixture};

const OPENING: &str = "Program: 2 MasterMind The program selects 3 distinct random digits 0..9. On each turn you guess \
    3 digits. The program indicates how many are correct. You have 10 moves to guess the number. Good luck! Press 's' to \
    set the three digits, or 'r' to randomize them: r";
const TABLE: &str = "Input of 000 displays the hidden digits. Input of 999 exits the program. In place Out of place \
    -------- ------------";

fn replayed(script: &str) -> String {
    let run = Desk::new().keypeg(&["replay"]).arg(fixture(script)).assert().success().stderr("");
    String::from_utf8(run.get_output().stdout.clone()).unwrap()
}

/// The handout lost its line breaks, so it dictates words and not spacing.
fn words(script: &str) -> String {
    replayed(script).split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn every_script_gives_its_golden_transcript() {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path("../../snapshots");
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let mut played = 0;
    for assignment in ["prog2", "hw5"] {
        for script in fs::read_dir(fixture(assignment).join("scripts")).unwrap() {
            let name = script.unwrap().path().file_stem().unwrap().to_str().unwrap().to_owned();
            // insta ignores trailing whitespace and CRLF, so each line's end is drawn.
            let drawn = replayed(&format!("{assignment}/scripts/{name}.yaml")).replace('\n', "⏎\n");
            settings.bind(|| insta::assert_snapshot!(format!("{assignment}_{name}"), drawn));
            played += 1;
        }
    }
    let kept =
        fs::read_dir(fixture("../snapshots")).unwrap().map(|file| file.unwrap().file_name().into_string().unwrap());
    let kept = kept.filter(|name| (name.starts_with("prog2_") || name.starts_with("hw5_")) && name.ends_with(".snap"));
    assert_eq!(kept.count(), played, "a golden transcript has no script");
}

#[test]
fn the_handouts_win_is_reproduced_word_for_word() {
    let game = "1. Your guess: 012 You entered: 012 0 0 2. Your guess: 345 You entered: 345 0 1 \
        3. Your guess: 637 You entered: 637 0 2 4. Your guess: 783 You entered: 783 2 0 \
        5. Your guess: 793 You entered: 793 3 0 *** Congratulations! *** Exiting program...";
    assert_eq!(words("prog2/scripts/win.yaml"), format!("{OPENING} {TABLE} {game}"));
}

#[test]
fn the_handouts_loss_is_reproduced_word_for_word() {
    let game = "1. Your guess: 012 You entered: 012 0 0 2. Your guess: 123 You entered: 123 1 0 \
        3. Your guess: 234 You entered: 234 0 1 4. Your guess: 345 You entered: 345 0 1 \
        5. Your guess: 456 You entered: 456 0 0 6. Your guess: 567 You entered: 567 0 1 \
        7. Your guess: 158 You entered: 158 0 0 8. Your guess: 289 You entered: 289 0 1 \
        9. Your guess: 389 You entered: 389 0 2 10. Your guess: 894 You entered: 894 1 0 \
        Better luck next time. Exiting program...";
    assert_eq!(words("prog2/scripts/loss.yaml"), format!("{OPENING} {TABLE} {game}"));
}

#[test]
fn stage_one_draws_367_on_glibc() {
    let opening = OPENING.replace("The program indicates", "Program indicates");
    assert_eq!(words("prog2/scripts/stage1.yaml"), format!("{opening} Values to guess are: 367 Exiting..."));
}

#[test]
fn the_cpp_solution_fits_every_script_of_a_whole_game() {
    let desk = Desk::new();
    assert!(desk.process("g++").arg(fixture("prog2/solution.cpp")).status().unwrap().success());
    for name in ["win", "loss", "set_mode", "reveal", "quit", "leading_zeros", "last_move_win", "invalid_input"] {
        let script = fixture(&format!("prog2/scripts/{name}.yaml"));
        desk.keypeg(&["replay", "--program", "a.out"]).arg(script).assert().success().stderr(contains("as expected"));
    }
}
