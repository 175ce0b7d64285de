//! Rules: the files that an instructor writes, and pure functions over them.

pub mod assignment;
pub mod compare;
pub mod cpp;
pub mod folder;
pub mod language;
pub mod late;
pub mod limits;
pub mod mastermind;
pub mod script;
pub mod snapshot;
pub mod source_rules;
pub mod work;
pub mod yaml;
