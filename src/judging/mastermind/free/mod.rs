use super::{Background, Report};
use crate::data::error::Result;
use crate::judging::outcome::Outcome;
use crate::judging::player::Player;
use crate::rules::mastermind::Game;

pub fn examine(game: &Game, _: &Player<'_>, _: Background<'_>) -> Result<Report> {
    let mut report = Report::default();
    report.fill(game, &Outcome::unsure(1.0, "It was not played."));
    Ok(report)
}
