//! Running: builds programs and plays them, contained and pinned.

pub mod checkup;
mod console;
#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod linux;
#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
#[path = "elsewhere.rs"]
mod linux;
mod reference;

pub use console::{Console, Setup};
pub use linux::{Machine, Program, take_a_core};
pub use reference::ReferenceConsole;

/// How a stranger's code is held.
#[derive(Clone, Debug, Default)]
pub struct Containment {
    /// Run without hiding files from the program. Whatever else the kernel offers still applies.
    pub no_sandbox: bool,
    /// The user and group ids that the program and its compiler run as. It needs root.
    pub run_as: Option<(u32, u32)>,
}

/// What a variable holds before the program gives it a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    /// A fixed pattern, which makes a forgotten initial value fail the same way on every run.
    Pattern,
    /// Zeros, as a lucky run on the student's machine might have.
    Zero,
}

/// What came of building a submission.
pub struct Build<'a> {
    /// What the compiler said, as harmless text.
    pub messages: String,
    pub program: Result<Program<'a>, Unbuilt>,
}

pub enum Unbuilt {
    /// The compiler found a mistake.
    Rejected,
    /// It could not be built or started, for a reason that a person should weigh.
    Doubtful(String),
}
