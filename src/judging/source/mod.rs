//! Checks on the source. Points are lost only for a fault that was seen, never for what the judge
//! failed to find.

mod counts;
mod flaws;
mod style;
#[cfg(test)]
mod tests;
mod validity;

use std::cell::LazyCell;

use self::counts::Count;
use super::outcome::{Outcome, Standing};
use crate::data::results::Source;
use crate::rules::cpp::{Program, Unreadable};
use crate::rules::source_rules::{SourceCheck, SourceRules};
use crate::rules::work::Work;

/// An outcome lists at most this many lines.
const MOST_FINDINGS: usize = 20;

/// One submission's C or C++ sources, parsed once for all checks.
pub struct SourceJudge {
    program: Result<Program, Unreadable>,
    rules: SourceRules,
}

impl SourceJudge {
    pub fn new(sources: &[Source], rules: &SourceRules) -> Self {
        Self { program: Program::read(sources), rules: rules.clone() }
    }

    /// Checks any work. It is parsed only if a check is asked for.
    pub fn lazily(work: &Work, rules: &SourceRules) -> impl Fn(SourceCheck) -> Outcome {
        let judge = LazyCell::new(|| Self::new(work.sources(), rules));
        move |check| match work {
            Work::Sources { language, .. } if ["c", "cpp"].contains(&language.name.as_str()) => judge.check(check),
            Work::Sources { .. } => {
                Outcome::unsure(1.0, "The judge reads only C and C++, so a person must read this source.")
            }
            Work::Executable(_) => {
                Outcome::unsure(1.0, "Only an executable was handed in, so its source could not be read.")
            }
        }
    }

    pub fn check(&self, check: SourceCheck) -> Outcome {
        let program = match &self.program {
            Ok(program) => program,
            Err(Unreadable { reason, place }) => {
                let findings = place.iter().map(|place| place.finding("The judge could not read on from here."));
                let message = format!("The source could not be read with confidence: {reason}.");
                return Outcome::unsure(1.0, message).at(findings.collect());
            }
        };
        let (rules, keeps) = (&self.rules, self.rules.function_keeps / 100.0);
        let mut outcome = match check {
            SourceCheck::ValidityFunction => doubt(validity::function(&program.routines, keeps), program),
            SourceCheck::ValidityUsed => doubt(validity::used(&program.routines, keeps), program),
            SourceCheck::InPlaceFunction => doubt(counts::function(&program.scorers, Count::InPlace, keeps), program),
            SourceCheck::OutOfPlaceFunction => {
                doubt(counts::function(&program.scorers, Count::OutOfPlace, keeps), program)
            }
            SourceCheck::NoGlobals => style::globals(&program.globals, rules),
            SourceCheck::CommentBlocks => style::comment_blocks(&program.commentaries),
            SourceCheck::Indentation => style::indentation(&program.layout, rules),
            SourceCheck::InlineComments => style::inline_comments(&program.commentaries, rules),
            SourceCheck::Names => style::names(&program.names, rules),
        };
        outcome.findings.truncate(MOST_FINDINGS);
        outcome
    }
}

/// Data may pass through a piece that the parser skipped, so a loss that rests on its flow is unsure.
fn doubt(mut outcome: Outcome, program: &Program) -> Outcome {
    if let Some(place) = program.skipped.as_ref().filter(|_| outcome.share < 1.0) {
        outcome.standing = Standing::Unsure;
        outcome.message.push_str(" A part of the source could not be read, so this may be wrong.");
        outcome.findings.push(place.finding("The judge could not read part of this line."));
    }
    outcome
}
