// What the pinning library may ask of the judge. `build.rs` hands these numbers to `pin.c`.

/// A system call number that no kernel uses. The request is its first argument.
pub const ASK: u64 = 0x4b50;
pub const HELLO: u64 = 0;
pub const RAND: u64 = 1;
/// Fills the program's buffer with [`BATCH`] values of `rand()`.
pub const RAND_BATCH: u64 = 2;
pub const SRAND: u64 = 3;
pub const CLOCK: u64 = 4;
pub const ENTROPY: u64 = 5;
pub const PID: u64 = 6;
pub const PYTHON_DRAW: u64 = 7;
/// This many draws are asked for one by one, and so counted exactly; the rest come in batches.
pub const BATCH: u64 = 256;
