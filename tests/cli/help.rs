//! `--help` and `keypeg completions`.

use predicates::prelude::*;
use predicates::str::contains;

use crate::support::Desk;

fn printed(arguments: &[&str]) -> String {
    String::from_utf8_lossy(&Desk::new().keypeg(arguments).assert().success().get_output().stdout).into_owned()
}

#[test]
fn every_help_has_an_example_whose_flags_it_lists() {
    let overview = printed(&["--help"]);
    assert!(overview.contains("Example:\n  keypeg "));
    let rows = overview.split_once("Commands:\n").unwrap().1.lines().take_while(|line| !line.is_empty());
    let names = rows.filter_map(|row| row.strip_prefix("  ")?.split(' ').next());
    let commands: Vec<&str> = names.filter(|name| !["", "help"].contains(name)).collect();
    assert!(commands.contains(&"record"), "{overview}");
    for command in commands {
        let help = printed(&[command, "--help"]);
        let (usage, example) = help.split_once("Example").unwrap_or_else(|| panic!("`{command}` has no example"));
        assert!(example.contains(&format!("keypeg {command}")), "{help}");
        for flag in example.split_whitespace().filter(|word| word.starts_with("--")) {
            assert!(usage.contains(flag), "`{command}` has no {flag}");
        }
    }
}

#[test]
fn bash_completes_commands_and_flags() {
    let desk = Desk::new();
    desk.write("keypeg.bash", printed(&["completions", "bash"]));
    let ask =
        "source keypeg.bash; COMP_WORDS=(keypeg new --sol); COMP_CWORD=2; _keypeg keypeg --sol new; echo $COMPREPLY";
    assert_eq!(desk.process("bash").args(["-c", ask]).output().unwrap().stdout, b"--solution\n");
    desk.keypeg(&["completions", "dos"]).assert().code(2).stderr(contains("zsh").and(contains("fish")));
}
