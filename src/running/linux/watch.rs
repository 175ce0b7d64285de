//! The limits that the kernel cannot enforce alone.
//!
//! Time is judged by the CPU that a program used and by how long it sat idle, never by the clock
//! on the wall, so a busy machine changes no grade.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::group::Group;
use crate::data::error::{Error, Result};
use crate::data::transcript::{Limit, State};
use crate::rules::limits::Limits;

/// How often a program that has not asked for input is looked at.
const INTERVAL: Duration = Duration::from_millis(20);
const MOST_FILES: u64 = 5000;

/// What C++, Python, Java, Rust and GCC print when an allocation fails.
const OUT_OF_MEMORY: [&str; 6] = [
    "std::bad_alloc",
    "MemoryError",
    "memory allocation of",
    "out of memory allocating",
    "memory exhausted",
    "Cannot allocate memory",
];

pub struct Watch {
    limits: Limits,
    scratch: PathBuf,
    turn_began: Instant,
    next_look: Instant,
    cpu_before: Option<f64>,
    idle: Duration,
    most_memory: u64,
}

impl Watch {
    pub fn new(limits: Limits, scratch: &Path) -> Self {
        let now = Instant::now();
        Self {
            limits,
            scratch: scratch.to_owned(),
            turn_began: now,
            next_look: now + INTERVAL,
            cpu_before: None,
            idle: Duration::ZERO,
            most_memory: 0,
        }
    }

    pub fn begin_turn(&mut self) {
        (self.turn_began, self.cpu_before, self.idle) = (Instant::now(), None, Duration::ZERO);
    }

    pub fn next_look(&self) -> Instant {
        self.next_look
    }

    /// The limit that has been passed, if it is time to look. `quiet` says that the program was
    /// not just now waiting for the judge.
    pub fn look(&mut self, group: &Group, quiet: bool) -> Result<Option<Limit>> {
        let now = Instant::now();
        if now < self.next_look {
            return Ok(None);
        }
        self.next_look = now + INTERVAL;
        let (usage, limits) = (group.usage(), &self.limits);
        if quiet && !usage.busy {
            self.idle += INTERVAL;
        }
        self.most_memory = self.most_memory.max(usage.memory_bytes);
        Ok(if usage.memory_bytes > (u64::from(limits.memory_mb) + 32) << 20 {
            Some(Limit::Memory)
        } else if overfull(&self.scratch, u64::from(limits.file_mb) << 20) {
            Some(Limit::Files)
        } else if usage.cpu_seconds - *self.cpu_before.get_or_insert(usage.cpu_seconds) > limits.cpu_seconds {
            Some(Limit::Cpu)
        } else if self.idle.as_secs_f64() > limits.wall_seconds {
            Some(Limit::Wall)
        } else if (now - self.turn_began).as_secs_f64() > 60.0 + 30.0 * limits.cpu_seconds + 2.0 * limits.wall_seconds {
            return Err(Error::cannot("finish a game", "the machine is too busy to give the program its CPU time"));
        } else {
            None
        })
    }

    /// Names the limit behind an ending. The kernel refuses memory without a word, so that shows
    /// only as a crash or a hang.
    pub fn explain(&self, state: State, stderr: &[u8]) -> State {
        let starved = || {
            let said = String::from_utf8_lossy(stderr);
            self.most_memory > (u64::from(self.limits.memory_mb) << 20) / 4 * 3
                || OUT_OF_MEMORY.iter().any(|words| said.contains(words))
        };
        match state {
            State::Crashed(libc::SIGXFSZ) => State::Stopped(Limit::Files),
            State::Crashed(_) | State::Exited(1..) | State::Stopped(Limit::Cpu | Limit::Wall) if starved() => {
                State::Stopped(Limit::Memory)
            }
            _ => state,
        }
    }
}

fn overfull(folder: &Path, most_bytes: u64) -> bool {
    let (mut bytes, mut files) = (0, 0);
    let mut folders = vec![folder.to_owned()];
    while let Some(folder) = folders.pop() {
        let entries = match fs::read_dir(folder) {
            Ok(entries) => entries,
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => continue,
            // A folder that cannot be listed could hide any amount.
            Err(_) => return true,
        };
        for entry in entries.flatten() {
            let Ok(about) = entry.metadata() else { continue };
            (bytes, files) = (bytes + about.size(), files + 1);
            if bytes > most_bytes || files > MOST_FILES {
                return true;
            }
            if about.is_dir() {
                folders.push(entry.path());
            }
        }
    }
    false
}
