//! A class: from a download to saved results, and what the instructor decides about them.

pub mod intake;
