//! Applies a rubric to one submission.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::item::{self, Names};
use super::mastermind::{self, Background};
use super::outcome::Outcome;
use super::player::{Patience, Played, Player};
use super::randomness::Habit;
use super::script::{self, Expectation};
use super::second_look;
use super::source::SourceJudge;
use crate::data::digest;
use crate::data::error::Result;
use crate::data::results::{Item, Submission, Verdict};
use crate::data::transcript::{Limit, State};
use crate::rules::assignment::{Assignment, RubricItem};
use crate::rules::script::{Script, script_path, snapshot_path};
use crate::rules::work::Work;
use crate::running::{Containment, Machine, Memory, Program, Unbuilt};

/// Grades submissions to one assignment. One judge serves all threads.
pub struct Judge {
    assignment: Assignment,
    machine: Machine,
    scripts: BTreeMap<String, (Script, Expectation)>,
    /// A digest of the assignment's files and of keypeg.
    edition: String,
    /// Found when a transcript first differs, since it takes a build of the solution.
    habits: OnceLock<Result<BTreeMap<String, Habit>>>,
}

impl Judge {
    /// Fails where the assignment's files are wrong or the machine cannot contain a program.
    pub fn new(assignment: Assignment, containment: Containment) -> Result<Self> {
        let mut scripts = BTreeMap::new();
        for name in assignment.file.items.iter().flat_map(|item| &item.scripts) {
            let script = Script::of(&assignment, name)?;
            let expectation =
                Expectation::of(&script, assignment.file.game)?.filter(|expectation| !expectation.is_open());
            let unrecorded = || {
                assignment.document.mistake(
                    name,
                    &format!("the script `{name}` has no snapshot"),
                    "`keypeg update` records one",
                )
            };
            scripts.insert(name.clone(), (script, expectation.ok_or_else(unrecorded)?));
        }
        let edition = edition(&assignment, scripts.keys())?;
        Ok(Self { machine: Machine::new(containment)?, assignment, scripts, edition, habits: OnceLock::new() })
    }

    pub fn assignment(&self) -> &Assignment {
        &self.assignment
    }

    /// A digest of all that a grade depends on besides the work itself: the assignment, the
    /// tools of the work's language, and keypeg.
    pub fn fingerprint(&self, work: &Work) -> String {
        match work {
            Work::Sources { language, .. } => digest::of([&self.edition, &self.machine.tools_stamp(language)]),
            Work::Executable(_) => self.edition.clone(),
        }
    }

    /// Announces the work to come, so that what many sources share is compiled once.
    pub fn expect<'a>(&self, works: impl IntoIterator<Item = &'a Work>) {
        self.machine.expect(works);
    }

    /// Fills in the items, the scores, the notes, the dialogue, the compiler's output and the
    /// sources. Replay commands name the program as `program`. A fault of the judge or the
    /// machine gives items with the verdict `error`.
    pub fn grade(&self, work: &Work, program: &str) -> Submission {
        let graded = self.build_and_grade(work, program);
        let graded = graded.unwrap_or_else(|error| self.ungraded(Verdict::Error, &error.to_string()));
        Submission { score: graded.earned(), sources: work.sources().to_vec(), ..graded }
    }

    /// A result with no points, in which every item has the same verdict and message.
    pub fn ungraded(&self, verdict: Verdict, message: &str) -> Submission {
        let items = self.assignment.file.items.iter().map(|rubric| item::blank(rubric, verdict, message));
        Submission { max_score: self.assignment.max_score(), items: items.collect(), ..Submission::default() }
    }

    fn build_and_grade(&self, work: &Work, name: &str) -> Result<Submission> {
        let build = self.machine.build(work, Memory::Pattern)?;
        let graded = match &build.program {
            Ok(program) => self.grade_program(work, program, name)?,
            Err(Unbuilt::Doubtful(why)) => self.ungraded(Verdict::Review, why),
            Err(Unbuilt::Rejected) => self.rejected(&build.messages),
        };
        Ok(Submission { compiler_output: build.messages, ..graded })
    }

    fn rejected(&self, messages: &str) -> Submission {
        let is_error = |line: &&str| ["error", "Error", "undefined reference"].iter().any(|word| line.contains(word));
        let first = messages.lines().find(is_error).or(messages.lines().next()).unwrap_or_default().trim();
        let mut rejected = self.ungraded(Verdict::Fail, &format!("The source does not compile: {first}"));
        rejected.items.iter_mut().for_each(|item| item.faults = vec!["Does not compile".to_owned()]);
        rejected
    }

    fn grade_program(&self, work: &Work, program: &Program<'_>, name: &str) -> Result<Submission> {
        let patience = Patience::default();
        let player = Player { program, limits: self.assignment.file.limits, patience: &patience };
        let mut graded = Submission { max_score: self.assignment.max_score(), ..Submission::default() };
        let source = SourceJudge::lazily(work, &self.assignment.file.source_rules);
        let background = Background { work, source: &source };
        let mut outcomes = self.behaviour(&player, background, &mut graded)?;
        if let Some(why) = unstarted(work, &outcomes) {
            return Ok(self.ungraded(Verdict::Review, &why));
        }
        self.try_with_zeros(&player, background, &mut outcomes)?;

        let names = Names { assignment: &self.assignment.folder.label(), program: name };
        for (rubric, mut outcomes) in self.assignment.file.items.iter().zip(outcomes) {
            outcomes.extend(rubric.source.iter().map(|check| source(*check)));
            let item = after_needs(rubric, item::decide(rubric, &outcomes, &names), &graded.items);
            graded.items.push(item);
        }
        Ok(graded)
    }

    /// What the games show, item by item. Notes and the dialogue go into `graded`.
    fn behaviour(
        &self,
        player: &Player<'_>,
        background: Background<'_>,
        graded: &mut Submission,
    ) -> Result<Vec<Vec<Outcome>>> {
        let items = &self.assignment.file.items;
        let mut report = match self.assignment.file.game.filter(|_| items.iter().any(|item| item.game.is_some())) {
            Some(game) => mastermind::examine(&game, player, background)?,
            None => mastermind::Report::default(),
        };
        for outcomes in report.outcomes.values_mut() {
            second_look::doubt_the_unrepeatable(player, outcomes)?;
        }
        (graded.notes, graded.dialogue) = (report.notes, report.dialogue);

        let mut scripted: BTreeMap<&str, Outcome> = BTreeMap::new();
        for name in items.iter().flat_map(|item| &item.scripts) {
            if !scripted.contains_key(name.as_str()) {
                scripted.insert(name, self.check_script(player, name)?);
            }
        }
        let of = |item: &RubricItem| {
            let game = item.game.and_then(|check| report.outcomes.get(&check)).into_iter().flatten();
            game.chain(item.scripts.iter().map(|name| &scripted[name.as_str()])).cloned().collect()
        };
        Ok(items.iter().map(of).collect())
    }

    fn check_script(&self, player: &Player<'_>, name: &str) -> Result<Outcome> {
        let (script, expectation) = &self.scripts[name];
        let played = player.play_from(script::setup(script, player.limits), &script.inputs())?;
        let played = Played { script: Some(name.to_owned()), ..played };
        let mismatch = expectation.mismatch(&played.transcript);
        let outcome = match &mismatch {
            None => Outcome::pass(format!("The game `{name}` went as expected.")).shown_by(&played),
            Some(wrong) => Outcome::keeps(expectation.share(wrong), wrong.fault, &wrong.message)
                .differing(&played, wrong.difference.clone()),
        };
        let share = outcome.share;
        if played.state() == State::Stopped(Limit::Patience) {
            let skipped = Outcome::skipped(&outcome.message).shown_by(&played);
            return Ok(if player.has_had_a_sound_game() {
                outcome.doubted(share, "It might have finished with more time.")
            } else {
                skipped
            });
        }
        if played.state() == State::Stopped(Limit::Wall) && !played.transcript.randomness.pinned {
            let why = "It may only have paused: Java's sleeps cannot be skipped. A higher `wall_seconds` would tell.";
            return Ok(outcome.doubted(share, why));
        }
        if !matches!(played.state(), State::Stopped(_)) {
            let again = player.again(&played)?.transcript;
            let is_open_in_both = mismatch.is_none() && expectation.mismatch(&again).is_none();
            if !is_open_in_both && !again.same_as(&played.transcript) {
                return Ok(outcome.doubted(share, second_look::unrepeatable(&played)));
            }
        }
        // Other numbers can make a game longer or shorter, but excuse no crash while input lasts.
        let excusable = !played.state().is_failure() || script.file.end_input;
        if mismatch.is_some_and(|wrong| !wrong.cosmetic) && excusable && !self.assignment.file.random_method_dictated {
            let doubt = self.habits.get_or_init(|| self.find_habits()).as_ref().map_err(Clone::clone)?[name]
                .doubt(&played.transcript.randomness);
            return Ok(doubt.into_iter().fold(outcome, |outcome, why| outcome.doubted(share, &why)));
        }
        Ok(outcome)
    }

    fn find_habits(&self) -> Result<BTreeMap<String, Habit>> {
        let solution = script::solution(&self.assignment)?;
        let program = solution.map(|work| script::build(&self.machine, &work, "the solution")).transpose()?;
        let habit = |script: &Script| {
            program
                .as_ref()
                .map_or(Ok(Habit::Unknown), |program| Habit::of(program, script, self.assignment.file.limits))
        };
        self.scripts.iter().map(|(name, (script, _))| Ok((name.clone(), habit(script)?))).collect()
    }

    /// Takes no points for a failure that goes away when memory starts as zero.
    fn try_with_zeros(
        &self,
        player: &Player<'_>,
        background: Background<'_>,
        outcomes: &mut [Vec<Outcome>],
    ) -> Result<()> {
        let games = second_look::exhibits(outcomes);
        if games.is_empty() || !player.program.has_uninitialised_memory() {
            return Ok(());
        }
        let Ok(program) = self.machine.build(background.work, Memory::Zero)?.program else { return Ok(()) };
        let patience = player.patience.for_another_build();
        let zeroed = Player { program: &program, patience: &patience, ..*player };
        let mut alike = true;
        for played in games.into_iter().filter(|played| played.transcript.randomness.pinned) {
            alike = alike && second_look::repeats(&zeroed, played)?;
        }
        if !alike {
            let with_zeros = self.behaviour(&zeroed, background, &mut Submission::default())?;
            outcomes.iter_mut().zip(&with_zeros).for_each(|(ours, theirs)| second_look::blame_memory(ours, theirs));
        }
        Ok(())
    }
}

/// The loader and the shell exit with 126 or 127 where a library or a command is missing.
fn unstarted(work: &Work, outcomes: &[Vec<Outcome>]) -> Option<String> {
    let first = second_look::exhibits(outcomes).into_iter().next().filter(|_| matches!(work, Work::Executable(_)))?;
    let turns = &first.transcript.turns;
    let said = crate::data::text::one_line(turns[0].stderr.trim_ascii());
    let failed = matches!(first.state(), State::Exited(126 | 127)) || said.contains("not found (required by");
    (failed && turns.len() == 1).then(|| {
        format!("The executable does not start here. It may need a file that was not handed in. It said: {said}")
    })
}

/// Skips an item whose forerunner failed, and leaves it open while its forerunner is.
fn after_needs(rubric: &RubricItem, item: Item, earlier: &[Item]) -> Item {
    let needed = || earlier.iter().filter(|each| rubric.needs.contains(&each.id));
    if let Some(failed) = needed().find(|each| matches!(each.verdict, Verdict::Fail | Verdict::Skipped)) {
        return item::blank(rubric, Verdict::Skipped, &format!("This needs `{}`, which did not pass.", failed.id));
    }
    match needed().find(|each| each.is_open() && item.verdict != Verdict::Fail) {
        Some(open) => Item {
            verdict: Verdict::Review,
            message: format!("This needs `{}`, which is open. {}", open.id, item.message),
            ..item
        },
        None => item,
    }
}

fn edition<'a>(assignment: &Assignment, scripts: impl Iterator<Item = &'a String>) -> Result<String> {
    let folder = &assignment.folder;
    let own =
        std::env::current_exe().and_then(std::fs::metadata).map(|about| (about.len(), about.modified().ok())).ok();
    let mut parts = vec![
        format!("{} {own:?} {}", env!("CARGO_PKG_VERSION"), folder.label()).into_bytes(),
        assignment.document.text().into(),
    ];
    let names =
        scripts.flat_map(|name| [script_path(name), snapshot_path(name)]).chain(assignment.file.solution.clone());
    for name in names.flat_map(|name| folder.list(&name)) {
        parts.extend([folder.read(&name)?, name.into_bytes()]);
    }
    Ok(digest::of(parts))
}
