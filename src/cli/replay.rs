//! `keypeg replay`: one game, shown as a terminal showed it, and compared with what was expected.

use std::path::{Path, PathBuf};

use clap::Args;

use super::options::{ChanceFlags, SandboxFlags, VariantFlags};
use super::{Status, output};
use crate::data::error::{Error, Result};
use crate::data::transcript::{State, Transcript};
use crate::judging::script::{self, Expectation};
use crate::reports::terminal;
use crate::rules::assignment::Assignment;
use crate::rules::compare::Comparison;
use crate::rules::language;
use crate::rules::script::{Script, split_lines};
use crate::rules::snapshot::Snapshot;
use crate::rules::work::Work;
use crate::running::{Console, Machine, Memory, Unbuilt};

/// Play a script, print its transcript, and compare a program with it
#[derive(Args)]
#[command(after_help = "Example:
  keypeg replay fixtures/prog2/scripts/win.yaml
  keypeg replay --assignment prog2 --input r,012,367 --program student.cpp")]
pub struct Replay {
    /// A YAML script
    #[arg(required_unless_present = "assignment", conflicts_with_all = ["assignment", "input"])]
    script: Option<PathBuf>,
    /// Instead of a script: a built-in name or the path of an assignment folder
    #[arg(long)]
    assignment: Option<PathBuf>,
    /// Instead of a script: the lines to type. Write \, for a comma within a line
    #[arg(long, value_name = "LINE,LINE...", allow_hyphen_values = true)]
    input: Option<String>,
    /// The source, folder or executable to run and compare [default: the reference game or the solution]
    #[arg(long, value_name = "PATH")]
    program: Option<PathBuf>,
    /// Compare every byte, whitespace and what the handout leaves open included
    #[arg(long)]
    exact: bool,
    #[command(flatten)]
    chance: ChanceFlags,
    /// Fix the clocks and the system's entropy apart from --seed
    #[arg(long, value_name = "N")]
    clock: Option<u32>,
    #[command(flatten)]
    variant: VariantFlags,
    #[command(flatten)]
    sandbox: SandboxFlags,
}

pub fn run(replay: &Replay) -> Result<Status> {
    let (script, assignment) = replay.script()?;
    match &replay.program {
        Some(path) => replay.compare(path, &script, assignment.as_ref()),
        None => {
            let nothing = || {
                Error::input(
                    "this script has no reference game and no solution to play. Name a program with --program.",
                )
            };
            show(&replay.model(&script, assignment.as_ref())?.ok_or_else(nothing)?)?;
            Ok(Status::Done)
        }
    }
}

impl Replay {
    fn script(&self) -> Result<(Script, Option<Assignment>)> {
        let (mut script, assignment) = match &self.script {
            Some(path) => Script::open(path)?,
            None => {
                let assignment = self.assignment.as_deref().map(Assignment::open).transpose()?;
                let mut script = Script::default();
                script.file.input = self.input.as_deref().map(split_lines).unwrap_or_default();
                script.file.compare = assignment.as_ref().map(|each| each.file.compare.clone()).unwrap_or_default();
                (script, assignment)
            }
        };
        self.chance.apply(&mut script.file);
        self.variant.apply(&mut script.file, assignment.as_ref().and_then(|each| each.file.game))?;
        script.file.clock = self.clock.or(script.file.clock);
        if self.exact {
            script.file.compare = Comparison::exact();
        }
        Ok((script, assignment))
    }

    /// The game as the reference or the solution plays it, where there is one.
    fn model(&self, script: &Script, assignment: Option<&Assignment>) -> Result<Option<Transcript>> {
        let Some(assignment) = assignment else { return Ok(None) };
        if let Some(game) = assignment.file.game {
            return Ok(Some(script::play_reference(game, script)?.transcript().clone()));
        }
        let Some(work) = script::solution(assignment)? else { return Ok(None) };
        let machine = Machine::new(self.sandbox.containment())?;
        script::play(&script::build(&machine, &work, "the solution")?, script, assignment.file.limits).map(Some)
    }

    fn compare(&self, path: &Path, script: &Script, assignment: Option<&Assignment>) -> Result<Status> {
        let work = Work::read(path, &assignment.map_or_else(language::built_in, Assignment::languages))?;
        let expectation = match Expectation::of(script, assignment.and_then(|each| each.file.game))? {
            None => self.model(script, assignment)?.map(|model| Expectation::new(script, Some(Snapshot::of(&model)))),
            known => known,
        };
        let machine = Machine::new(self.sandbox.containment())?;
        let build = machine.build(&work, Memory::Pattern)?;
        let transcript = match &build.program {
            Ok(program) => script::play(program, script, assignment.map(|each| each.file.limits).unwrap_or_default())?,
            Err(Unbuilt::Doubtful(why)) => return Err(Error::input(format!("{}: {why}", path.display()))),
            Err(Unbuilt::Rejected) => {
                output::print(&format!("{}\nThe source does not compile.\n", build.messages))?;
                return Ok(Status::FellShort);
            }
        };
        show(&transcript)?;
        if let Some(mismatch) = expectation.as_ref().and_then(|expectation| expectation.mismatch(&transcript)) {
            let seeded =
                transcript.randomness.srand.filter(|_| assignment.is_some_and(|each| each.file.game.is_some()));
            let cause =
                if seeded.is_some() { "The program calls srand, which changes what rand() returns.\n" } else { "" };
            output::print(&format!("\n{}\n{}{cause}", mismatch.message, terminal::difference(&mismatch.difference)))?;
            return Ok(Status::FellShort);
        }
        if transcript.state.is_failure() {
            return Ok(Status::FellShort);
        }
        output::remark(match expectation {
            Some(expectation) if expectation.is_open() => {
                "The wording is free, so there is no transcript to compare with."
            }
            Some(_) => "The transcript is as expected.",
            None => "The script has no snapshot, so there is no transcript to compare with.",
        });
        Ok(Status::Done)
    }
}

fn show(transcript: &Transcript) -> Result<()> {
    output::print(&terminal::turns(&transcript.in_full()))?;
    if !matches!(transcript.state, State::Exited(0)) {
        output::remark(&format!("[The program {}.]", transcript.state.phrase()));
    }
    Ok(())
}
