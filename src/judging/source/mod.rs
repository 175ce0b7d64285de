//! Checks on the source.

use super::outcome::Outcome;
use crate::data::results::Source;
use crate::rules::source_rules::{SourceCheck, SourceRules};

/// One submission's C or C++ sources, parsed once for all checks.
pub struct SourceJudge {}

impl SourceJudge {
    pub fn new(_sources: &[Source], _rules: &SourceRules) -> Self {
        Self {}
    }

    pub fn check(&self, _check: SourceCheck) -> Outcome {
        Outcome::unsure(1.0, "The source was not read.")
    }
}
