//! Running: builds programs and plays them, contained and pinned.

/// How a stranger's code is held.
#[derive(Clone, Debug, Default)]
pub struct Containment {
    /// Run even where files cannot be hidden from the program.
    pub no_sandbox: bool,
    /// The user and group ids that the program and its compiler run as. It needs root.
    pub run_as: Option<(u32, u32)>,
}
