//! One script's game, played outside any rubric.

use std::path::Path;

use super::script::{self, Expectation};
use crate::data::error::{Error, Result};
use crate::data::transcript::Transcript;
use crate::rules::assignment::Assignment;
use crate::rules::compare::Mismatch;
use crate::rules::language;
use crate::rules::limits::Limits;
use crate::rules::mastermind::{Dialogue, Game};
use crate::rules::script::Script;
use crate::rules::snapshot::Snapshot;
use crate::rules::work::Work;
use crate::running::{Console, Containment, Machine, Memory, Unbuilt};

pub struct Rerun {
    pub script: Script,
    pub assignment: Option<Assignment>,
    pub containment: Containment,
}

pub enum Compared {
    /// The source does not compile, and this is what the compiler said.
    Rejected(String),
    Played(Transcript, Found),
}

pub enum Found {
    AsExpected,
    Mismatch(Mismatch),
    /// The handout dictates none of the output.
    FreeWording,
    NoSnapshot,
}

impl Rerun {
    /// The game as the reference or the solution plays it, where there is one.
    pub fn model(&self) -> Result<Option<Transcript>> {
        if let Some(game) = self.game() {
            return Ok(Some(script::play_reference(game, &self.script)?.transcript().clone()));
        }
        let Some(work) = self.assignment.as_ref().map(script::solution).transpose()?.flatten() else { return Ok(None) };
        let machine = Machine::new(self.containment.clone())?;
        script::play(&script::build(&machine, &work, "the solution")?, &self.script, self.limits()).map(Some)
    }

    /// Plays the program at `path`, and holds it to the snapshot or else to the model.
    pub fn compare(&self, path: &Path) -> Result<Compared> {
        let work = Work::read(path, &self.assignment.as_ref().map_or_else(language::built_in, Assignment::languages))?;
        let expectation = match Expectation::of(&self.script, self.game())? {
            None => self.model()?.map(|model| Expectation::new(&self.script, Some(Snapshot::of(&model)))),
            known => known,
        };
        let machine = Machine::new(self.containment.clone())?;
        let build = machine.build(&work, Memory::Pattern)?;
        let transcript = match &build.program {
            Ok(program) => script::play(program, &self.script, self.limits())?,
            Err(Unbuilt::Doubtful(why)) => return Err(Error::input(format!("{}: {why}", path.display()))),
            Err(Unbuilt::Rejected) => return Ok(Compared::Rejected(build.messages)),
        };
        let mismatch = match &expectation {
            Some(expectation) => expectation.mismatch(&transcript),
            None => Expectation::new(&self.script, None).wrong_status(&transcript),
        };
        let found = match (mismatch, expectation) {
            (Some(mismatch), _) => Found::Mismatch(self.with_cause(mismatch, &transcript)),
            (None, Some(expectation)) if expectation.is_open() => Found::FreeWording,
            (None, Some(_)) => Found::AsExpected,
            (None, None) => Found::NoSnapshot,
        };
        Ok(Compared::Played(transcript, found))
    }

    fn with_cause(&self, mut mismatch: Mismatch, transcript: &Transcript) -> Mismatch {
        let is_unseeded = self.game().is_some_and(|game| game.dialogue == Dialogue::Dictated);
        if is_unseeded && transcript.randomness.srand.is_some() && transcript.randomness.draws > 0 {
            mismatch.message += " The program calls srand, which changes what rand() returns.";
        }
        mismatch
    }

    fn game(&self) -> Option<Game> {
        self.assignment.as_ref()?.file.game
    }

    fn limits(&self) -> Limits {
        self.assignment.as_ref().map(|each| each.file.limits).unwrap_or_default()
    }
}
