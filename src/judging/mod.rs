//! Judging: one submission in, one verdict for each rubric item out.

mod judge;
mod outcome;
mod source;

pub use judge::Judge;
