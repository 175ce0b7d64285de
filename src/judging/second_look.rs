//! Before a game costs points, it must go the same way twice, and however memory starts.

use super::item::share;
use super::outcome::{Outcome, Standing};
use super::player::{Played, Player};
use crate::data::error::Result;
use crate::data::transcript::{Limit, State};

const UNINITIALISED: &str = "This depends on uninitialised memory: it goes away when every variable starts as zero, so the \
    program may work by luck on the student's machine. Give each variable a value before it is read.";

/// Why two runs of one game can differ.
pub fn unrepeatable(played: &Played) -> &'static str {
    if played.transcript.randomness.pinned {
        "The program gave another transcript when the same game was played again. It may depend on the timing of \
         threads, on an address, or on a source of chance that the judge cannot pin."
    } else {
        "The program gave another transcript when the same game was played again. Its randomness and clocks cannot be \
         pinned, as with Java or a statically linked binary."
    }
}

/// The games behind lost points or doubts, each once.
pub fn exhibits(items: &[Vec<Outcome>]) -> Vec<&Played> {
    let mut games: Vec<&Played> = Vec::new();
    for exhibit in
        items.iter().flatten().filter(|outcome| !outcome.is_pass()).filter_map(|outcome| outcome.exhibit.as_ref())
    {
        if games.iter().all(|game| game.transcript != exhibit.played.transcript) {
            games.push(&exhibit.played);
        }
    }
    games
}

/// Whether a game goes the same way with this player.
pub fn repeats(player: &Player<'_>, played: &Played) -> Result<bool> {
    let again = player.again(played)?;
    Ok(again.state() == State::Stopped(Limit::Patience) || again.transcript.same_as(&played.transcript))
}

/// Leaves to a person each loss whose game was cut short, or goes another way the second time.
pub fn doubt_the_unrepeatable(player: &Player<'_>, outcomes: &mut [Outcome]) -> Result<()> {
    for outcome in outcomes.iter_mut().filter(|outcome| outcome.standing == Standing::Settled && outcome.share < 1.0) {
        let unplayed =
            outcome.exhibit.as_ref().is_some_and(|exhibit| exhibit.played.state() == State::Stopped(Limit::Patience));
        if unplayed && player.has_had_a_sound_game() {
            *outcome = outcome.clone().doubted(outcome.share, "It might have finished with more time.");
        }
        // A hang is dear to repeat, and what an unpinned program was seen to do stands by itself.
        let is_repeatable =
            |played: &&Played| played.transcript.randomness.pinned && played.state().fault() != Some("Hangs");
        if let Some(played) = outcome.exhibit.as_ref().map(|exhibit| &exhibit.played).filter(is_repeatable)
            && !repeats(player, played)?
        {
            *outcome = outcome.clone().doubted(outcome.share, unrepeatable(played));
        }
    }
    Ok(())
}

/// Leaves an item to a person where it does better once memory starts as zero.
pub fn blame_memory(outcomes: &mut Vec<Outcome>, with_zeros: &[Outcome]) {
    let open = |outcomes: &[Outcome]| outcomes.iter().any(|outcome| outcome.standing == Standing::Unsure);
    let better = share(with_zeros) > share(outcomes) || (open(outcomes) && !open(with_zeros));
    if let Some(first) = outcomes.iter().find(|outcome| better && !outcome.is_pass()) {
        *outcomes = vec![first.clone().doubted(share(with_zeros), UNINITIALISED)];
    }
}
