//! A seeded property: in any generated wording, a correct game passes and a planted fault is named.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::support::{Desk, item, submission};

const PLAYED: [&str; 7] =
    ["instructions", "random_code", "valid_function", "uses_valid", "in_place", "out_of_place", "replay"];

/// The two labels, the prompt, and the messages for an invalid guess, a win and a loss.
const WORDS: [[&str; 6]; 5] = [
    ["right place", "wrong place", "Guess %d: ", "Invalid guess.", "You win!", "You lose. It was"],
    ["exact", "near", "#%d> ", "?", "Congratulations", "Out of guesses:"],
    [
        "in the correct spot",
        "not in the correct spot",
        "Turn %d of 12? ",
        "Use 4 digits from 1 to 6.",
        "Solved.",
        "The code was",
    ],
    ["oikein", "väärässä paikassa", "Arvaus %d: ", "Virheellinen arvaus.", "Voitit!", "Hävisit. Koodi oli"],
    ["zorp", "blick", "Fnord %d: ", "Glarb!", "Wibble wibble!", "Snork"],
];
const SECRETS: [&str; 4] =
    ["Secret: %c%c%c%c", "%c %c %c %c", "[debug 7] (%c, %c, %c, %c) is hidden", "a1=%c a2=%c a3=%c a4=%c"];
/// The question, and the keys that play again and quit.
const KEYS: [[&str; 3]; 6] = [
    ["Play again? (y/n) ", "y", "n"],
    ["1 - new round\\n0 - leave\\nChoose: ", "1", "0"],
    ["Type MORE to go on or DONE to stop: ", "MORE", "DONE"],
    ["Uudestaan [k/e]? ", "k", "e"],
    ["Press + to replay or - to leave: ", "+", "-"],
    ["Say 'new game' or 'good bye': ", "new game", "good bye"],
];
/// By the game's `FAULT`: the item that loses, and the mistake's name.
const FAULTS: [(&str, &str); 5] = [
    ("out_of_place", "Counts every guess digit found anywhere in the secret"),
    ("out_of_place", "Counts every pair of equal digits"),
    ("in_place", "Skips the last digit"),
    ("out_of_place", "Counts digits in place as out of place too"),
    ("out_of_place", "Counts every digit that is not in place"),
];

fn config() -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").map_or(16, |cases| cases.parse().unwrap());
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn correct_games_pass_and_planted_faults_are_named(
        words in select(&WORDS[..]),
        secret in select(&SECRETS[..]),
        keys in select(&KEYS[..]),
        (opening, typing, layout) in (0..4, 0..3, 0..6),
        fault in prop_oneof![Just(0usize), 1..=FAULTS.len()],
    ) {
        // Number words stop at four, so they cannot show every pair.
        prop_assume!(!(layout == 3 && fault == 2));
        let names = ["EXACT", "NEAR", "PROMPT", "INVALID", "WON", "LOST", "SECRET", "QUESTION", "AGAIN", "QUIT"];
        let texts = names.iter().zip(words.iter().chain([&secret]).chain(&keys)).map(|(name, text)| format!("#define {name} \"{text}\"\n"));
        let numbers = format!("#define OPENING {opening}\n#define TYPING {typing}\n#define LAYOUT {layout}\n#define FAULT {fault}\n");
        let desk = Desk::new();
        desk.write("game.c", texts.collect::<String>() + &numbers + include_str!("wordings.c"));
        // The source is no student's, so only what play shows is graded.
        let rules = crate::support::fixture_text("hw5/assignment.yaml");
        let played = rules[..rules.find("  - id: parameters").unwrap()].lines().filter(|line| !line.contains("source:") && !line.starts_with("solution"));
        desk.write("played/assignment.yaml", played.collect::<Vec<_>>().join("\n"));

        let results = desk.grade(&["played", "game.c"]);
        let graded = submission(&results, "game");
        for id in PLAYED {
            let item = item(graded, id);
            match fault.checked_sub(1).map(|fault| FAULTS[fault]).filter(|(loser, _)| *loser == id) {
                // Under a label that the judge cannot read, the total of right digits may be meant.
                Some((_, name)) if item["verdict"] == "review" => prop_assert!(fault == 4 && item["message"].as_str().unwrap().contains(&name[1..]), "{item:#}"),
                Some((_, name)) => prop_assert_eq!(&item["faults"], &serde_json::json!([name]), "{}", item["message"]),
                None => prop_assert_eq!(&item["verdict"], "pass", "{}: {}\n{}", id, item["message"], graded["dialogue"]),
            }
        }
    }
}
