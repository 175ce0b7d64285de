//! A reference game as a console, in this process and on any system.

use super::Console;
use crate::data::error::Result;
use crate::data::transcript::{State, Transcript, Turn, Typed};
use crate::rules::mastermind::reference::{Reference, Screen};
use crate::rules::snapshot::{ExpectedTurn, Snapshot};

pub struct ReferenceConsole {
    game: Box<dyn Reference>,
    transcript: Transcript,
    expected: Vec<ExpectedTurn>,
}

impl ReferenceConsole {
    pub fn start(mut game: Box<dyn Reference>) -> Self {
        let screen = game.open();
        let mut console = Self { game, transcript: Transcript::default(), expected: Vec::new() };
        console.show(Typed::Start, screen);
        console
    }

    fn show(&mut self, typed: Typed, screen: Screen) {
        self.transcript.turns.push(Turn { typed: typed.clone(), output: screen.text.into_bytes(), stderr: Vec::new() });
        self.transcript.state = if screen.ends { State::Exited(0) } else { State::Waiting };
        // After a turn that the handout leaves wholly open, nothing can be expected.
        if let Some(parts) = screen.required.filter(|_| self.expected.len() + 1 == self.transcript.turns.len()) {
            self.expected.push(ExpectedTurn { typed, parts });
        }
    }

    /// What the handout requires of the game so far.
    pub fn snapshot(&self) -> Snapshot {
        let whole = self.expected.len() == self.transcript.turns.len();
        Snapshot { turns: self.expected.clone(), exits: whole.then_some(self.transcript.state != State::Waiting) }
    }
}

impl Console for ReferenceConsole {
    fn transcript(&self) -> &Transcript {
        &self.transcript
    }

    fn enter(&mut self, typed: Typed) -> Result<()> {
        if self.state() == State::Waiting {
            let screen = match &typed {
                Typed::Line(line) => self.game.answer(line.trim()),
                Typed::Start | Typed::EndOfInput => self.game.close(),
            };
            self.show(typed, screen);
        }
        Ok(())
    }
}
