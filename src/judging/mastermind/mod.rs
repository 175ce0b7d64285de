//! The Mastermind player: it examines a program by playing against it.

use std::collections::BTreeMap;

use super::outcome::Outcome;
use super::player::Player;
use crate::data::error::Result;
use crate::data::results::Reading;
use crate::rules::mastermind::{Game, GameCheck};
use crate::rules::work::Work;

/// All that play has shown of one program.
#[derive(Default)]
pub struct Report {
    pub outcomes: BTreeMap<GameCheck, Vec<Outcome>>,
    pub notes: Vec<String>,
    pub dialogue: Vec<Reading>,
}

pub fn examine(game: &Game, _player: &Player<'_>, _work: &Work) -> Result<Report> {
    let unplayed = |check: &GameCheck| (*check, vec![Outcome::unsure(1.0, "It was not played.")]);
    Ok(Report { outcomes: game.dialogue.checks().iter().map(unplayed).collect(), ..Report::default() })
}
