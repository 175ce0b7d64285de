//! What one check found.

use crate::data::results::Finding;

/// How sure the judge is of a check's share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Settled,
    /// A person must look. The share is provisional.
    Unsure,
    /// An earlier failure prevented the check.
    Skipped,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    /// The share of the item's points that this check keeps, from 0 to 1.
    pub share: f64,
    pub standing: Standing,
    /// Whole sentences, for the student.
    pub message: String,
    /// The mistake by name, worded alike for every student who made it.
    pub fault: Option<String>,
    pub findings: Vec<Finding>,
}

impl Outcome {
    pub fn pass(message: impl Into<String>) -> Self {
        Self { share: 1.0, standing: Standing::Settled, message: message.into(), fault: None, findings: Vec::new() }
    }

    /// A fault that leaves `share` of the points.
    pub fn keeps(share: f64, fault: impl Into<String>, message: impl Into<String>) -> Self {
        Self { share, fault: Some(fault.into()), ..Self::pass(message) }
    }

    pub fn unsure(share: f64, message: impl Into<String>) -> Self {
        Self { share, standing: Standing::Unsure, ..Self::pass(message) }
    }

    pub fn skipped(message: impl Into<String>) -> Self {
        Self { share: 0.0, standing: Standing::Skipped, ..Self::pass(message) }
    }

    pub fn at(self, findings: Vec<Finding>) -> Self {
        Self { findings, ..self }
    }
}
