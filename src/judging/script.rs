//! A script, and what a program must do with it.

use crate::data::error::{Error, Result};
use crate::data::results::Difference;
use crate::data::text::visible;
use crate::data::transcript::{State, Transcript};
use crate::rules::assignment::Assignment;
use crate::rules::compare::{self, Comparison, Mismatch};
use crate::rules::folder::Folder;
use crate::rules::limits::Limits;
use crate::rules::mastermind::{Game, reference};
use crate::rules::script::Script;
use crate::rules::snapshot::Snapshot;
use crate::rules::work::{File, Work};
use crate::running::{Console, Machine, Memory, Program, ReferenceConsole, Setup, Unbuilt};

pub fn setup(script: &Script, limits: Limits) -> Setup {
    let files = script.file.files.iter().map(|(name, text)| (name.clone(), text.clone().into_bytes())).collect();
    Setup { pins: script.pins(), limits, arguments: script.file.args.clone(), files }
}

pub fn play(program: &Program<'_>, script: &Script, limits: Limits) -> Result<Transcript> {
    program.start(&setup(script, limits))?.play(&script.inputs())
}

/// The reference game after the script has been typed into it.
pub fn play_reference(game: Game, script: &Script) -> Result<ReferenceConsole> {
    let mut console = ReferenceConsole::start(reference::start(game, &script.pins(), script.variant()));
    console.play(&script.inputs())?;
    Ok(console)
}

/// Builds work that must build, such as a solution. `name` is for the message where it does not.
pub fn build<'a>(machine: &'a Machine, work: &Work, name: &str) -> Result<Program<'a>> {
    let build = machine.build(work, Memory::Pattern)?;
    build.program.map_err(|unbuilt| match unbuilt {
        Unbuilt::Rejected => Error::input(format!("{name} does not compile:\n{}", build.messages.trim_end())),
        Unbuilt::Doubtful(why) => Error::input(format!("{name} cannot be run. {why}")),
    })
}

/// The assignment's own correct program, where it names one.
pub fn solution(assignment: &Assignment) -> Result<Option<Work>> {
    assignment.file.solution.as_ref().map(|name| own_work(assignment, name)).transpose()
}

/// A program that the assignment file names by its path: the solution or a sample.
pub fn own_work(assignment: &Assignment, name: &str) -> Result<Work> {
    let folder = &assignment.folder;
    if !folder.has(name) {
        return Err(assignment.document.mistake(
            name,
            "there is no such file",
            "give its path from this file's folder",
        ));
    }
    if let Folder::Disk(_) = folder {
        return Work::read(&folder.path(name), &assignment.languages());
    }
    let file = |path: String| {
        let inside = path.strip_prefix(name.trim_end_matches('/')).and_then(|rest| rest.strip_prefix('/'));
        let name = inside.or(path.rsplit('/').next()).unwrap_or_default().to_owned();
        Ok(File { name, bytes: folder.read(&path)? })
    };
    let files = folder.list(name).into_iter().map(file).collect::<Result<Vec<File>>>()?;
    let work = Work::find(&files, &assignment.languages(), &mut Vec::new());
    work.map_err(|problem| Error::input(format!("{}: {problem}", folder.path(name).display())))
}

/// What a script's game is held to.
#[derive(Clone, Debug)]
pub struct Expectation {
    comparison: Comparison,
    /// Absent where patterns stand in its place.
    snapshot: Option<Snapshot>,
    exit_status: Option<u8>,
}

impl Expectation {
    /// The script's patterns, or else its snapshot, or else what the reference game requires.
    pub fn of(script: &Script, game: Option<Game>) -> Result<Option<Self>> {
        if script.file.compare.patterns.is_some() {
            return Ok(Some(Self::new(script, None)));
        }
        let snapshot = match (script.snapshot()?, game) {
            (Some(snapshot), _) => snapshot,
            (None, Some(game)) if script.file.compare.exact == Some(true) => {
                Snapshot::of(play_reference(game, script)?.transcript())
            }
            (None, Some(game)) => play_reference(game, script)?.snapshot(),
            (None, None) => return Ok(None),
        };
        Ok(Some(Self::new(script, Some(snapshot))))
    }

    pub fn new(script: &Script, snapshot: Option<Snapshot>) -> Self {
        Self { comparison: script.file.compare.clone(), snapshot, exit_status: script.file.exit_status }
    }

    /// Whether the handout leaves all of the output open.
    pub fn is_open(&self) -> bool {
        self.snapshot.as_ref().is_some_and(|snapshot| snapshot.turns.is_empty())
    }

    /// The first thing that is wrong with a game.
    pub fn mismatch(&self, transcript: &Transcript) -> Option<Mismatch> {
        let output = match &self.snapshot {
            Some(snapshot) => self.comparison.against_snapshot(snapshot, transcript),
            None => self.comparison.against_patterns(transcript),
        };
        match (output, self.wrong_status(transcript)) {
            (Some(output), Some(_)) => Some(Mismatch { cosmetic: false, ..output }),
            (output, status) => output.or(status),
        }
    }

    pub fn wrong_status(&self, transcript: &Transcript) -> Option<Mismatch> {
        let wanted = State::Exited(self.exit_status?.into());
        let last = transcript.turns.last().filter(|_| transcript.state != wanted)?;
        let did = if transcript.state == State::Exited(0) {
            "exited with status 0".to_owned()
        } else {
            transcript.state.phrase()
        };
        let status = self.exit_status?;
        let message = format!(
            "{}, the program {did}, where it should have exited with status {status}.",
            compare::moment(&last.typed)
        );
        let difference = Difference {
            turn: transcript.turns.len() - 1,
            typed: last.typed.shown(),
            expected: format!("(exited with status {status})"),
            actual: format!("({})", visible(did)),
        };
        Some(Mismatch { fault: "Exits with the wrong status", message, difference, cosmetic: false })
    }

    /// The share of the points that a mismatch leaves.
    pub fn share(&self, mismatch: &Mismatch) -> f64 {
        self.comparison.cosmetic_credit.filter(|_| mismatch.cosmetic).unwrap_or(0.0)
    }
}
