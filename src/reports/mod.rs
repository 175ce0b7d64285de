//! Reports, all drawn from the saved results alone.

pub mod csv;
mod feedback;
pub mod gradebook;
pub mod gradescope;
pub mod html;
pub mod junit;
pub mod summary;
pub mod terminal;
