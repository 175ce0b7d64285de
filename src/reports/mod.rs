//! Reports, all drawn from the saved results alone.

mod feedback;
pub mod gradescope;
pub mod html;
pub mod summary;
pub mod terminal;
