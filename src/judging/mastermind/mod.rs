//! The Mastermind player: it examines a program by playing against it.

mod answers;
mod dictated;
mod free;
mod locator;
mod phrasebook;
mod screen;

use std::collections::BTreeMap;

use super::outcome::Outcome;
use super::player::Player;
use crate::data::error::Result;
use crate::data::results::Reading;
use crate::rules::mastermind::{Dialogue, Game, GameCheck};
use crate::rules::source_rules::SourceCheck;
use crate::rules::work::Work;

/// What the player may know of a program besides what it does.
#[derive(Clone, Copy)]
pub struct Background<'a> {
    pub work: &'a Work,
    pub source: &'a dyn Fn(SourceCheck) -> Outcome,
}

/// All that play has shown of one program.
#[derive(Default)]
pub struct Report {
    pub outcomes: BTreeMap<GameCheck, Vec<Outcome>>,
    pub notes: Vec<String>,
    pub dialogue: Vec<Reading>,
}

impl Report {
    fn add(&mut self, check: GameCheck, outcomes: impl IntoIterator<Item = Outcome>) {
        self.outcomes.entry(check).or_default().extend(outcomes);
    }

    /// Gives an outcome to every check that has none yet.
    fn fill(&mut self, game: &Game, outcome: &Outcome) {
        for check in game.dialogue.checks() {
            self.outcomes.entry(*check).or_insert_with(|| vec![outcome.clone()]);
        }
    }

    fn read(&mut self, topic: &str, found: impl Into<String>) {
        self.dialogue.push(Reading { topic: topic.to_owned(), found: found.into() });
    }
}

pub fn examine(game: &Game, player: &Player<'_>, background: Background<'_>) -> Result<Report> {
    match game.dialogue {
        Dialogue::Dictated => dictated::examine(game, player, background),
        Dialogue::Free => free::examine(game, player, background),
    }
}

/// The faults, or else one pass with this message.
fn or_pass(faults: Vec<Outcome>, message: impl Into<String>) -> Vec<Outcome> {
    if faults.is_empty() { vec![Outcome::pass(message)] } else { faults }
}

/// Adds a fault unless one of its name is there already: one mistake costs once.
fn add_once(faults: &mut Vec<Outcome>, fault: Outcome) {
    if faults.iter().all(|known| known.fault != fault.fault) {
        faults.push(fault);
    }
}
