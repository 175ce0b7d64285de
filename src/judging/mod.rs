//! Judging: one submission in, one verdict for each rubric item out.

mod item;
mod judge;
mod mastermind;
mod outcome;
mod player;
mod randomness;
pub mod replay;
pub mod script;
mod second_look;
mod source;

pub use judge::Judge;
