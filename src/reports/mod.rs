//! Reports, all drawn from the saved results alone.

pub mod gradescope;
pub mod summary;
pub mod terminal;
