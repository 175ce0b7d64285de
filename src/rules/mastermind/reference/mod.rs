//! The reference games. Each takes a line and gives a screen, and does no input or output itself.

mod dictated;
mod free;

pub use self::dictated::Wording;
use super::{Code, Dialogue, Game, Score};
use crate::data::pins::Pins;
use crate::rules::snapshot::Part;

/// The choices that the dictated handout leaves to the program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Variant {
    /// Show the secret and stop, as the handout's first stage does.
    pub stage_one: bool,
    pub reveal_on_loss: bool,
}

pub trait Reference {
    fn open(&mut self) -> Screen;
    fn answer(&mut self, line: &str) -> Screen;
    /// The input has ended.
    fn close(&mut self) -> Screen;
}

pub fn start(game: Game, pins: &Pins, variant: Variant) -> Box<dyn Reference> {
    match game.dialogue {
        Dialogue::Dictated => Box::new(dictated::Dictated::new(game, pins.draws(), variant)),
        Dialogue::Free => Box::new(free::Free::new(game, pins.draws())),
    }
}

/// One turn's output, and how much of it the handout requires of a student.
pub struct Screen {
    pub text: String,
    /// Absent where the handout leaves even the rest of the game open.
    pub required: Option<Vec<Part>>,
    pub ends: bool,
}

impl Screen {
    fn new() -> Self {
        Self { text: String::new(), required: Some(Vec::new()), ends: false }
    }

    fn unspecified(text: impl Into<String>) -> Self {
        Self { text: text.into(), required: None, ends: false }
    }

    /// Text that a student's program must print too.
    fn fixed(self, text: &str) -> Self {
        self.open(text, Part::Text(text.into()))
    }

    /// Text in whose place a student's program may print whatever fits `allowed`.
    fn open(mut self, text: &str, allowed: Part) -> Self {
        self.text.push_str(text);
        self.required.iter_mut().for_each(|parts| parts.push(allowed.clone()));
        self
    }

    fn last(self) -> Self {
        Self { ends: true, ..self }
    }
}

/// One secret and the guesses at it: the rules engine under both games.
struct Round {
    secret: Code,
    used: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Playing,
    Won,
    Lost,
}

impl Round {
    fn new(secret: Code) -> Self {
        Self { secret, used: 0 }
    }

    fn guess(&mut self, game: &Game, guess: &Code) -> (Score, Progress) {
        self.used += 1;
        let progress = match *guess == self.secret {
            true => Progress::Won,
            false if self.used == game.guesses => Progress::Lost,
            false => Progress::Playing,
        };
        (self.secret.score(guess), progress)
    }
}

/// The code on a line, or what is wrong with it. Spaces between the digits are fine.
fn read_code(game: &Game, line: &str) -> Result<Code, String> {
    let digits: String = line.split_whitespace().collect();
    let range = format!("{} to {}", game.lowest, game.highest);
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(format!("Please type only digits, from {range}."));
    }
    if digits.len() != game.length {
        return Err(format!("Please type exactly {} digits; that was {}.", game.length, digits.len()));
    }
    Code::parse(&digits).filter(|code| game.allows(code)).ok_or(format!("Each digit must be from {range}."))
}
