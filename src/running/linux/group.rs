//! The processes of one game, as `/proc` shows them, and the rules on starting and signalling them.

use std::fs;

use super::sandbox::{Answer, Call, Trapped, group_of};
use crate::data::transcript::Limit;

/// Starting this many processes between two inputs is runaway forking, however soon each ends.
const MOST_STARTS: u32 = 2000;

/// Flags with which a new process would leave the sandbox's sight or gain a namespace.
const ESCAPING: i32 = libc::CLONE_PARENT
    | libc::CLONE_UNTRACED
    | libc::CLONE_NEWUSER
    | libc::CLONE_NEWNS
    | libc::CLONE_NEWPID
    | libc::CLONE_NEWNET
    | libc::CLONE_NEWIPC
    | libc::CLONE_NEWUTS
    | libc::CLONE_NEWCGROUP;

#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub cpu_seconds: f64,
    pub memory_bytes: u64,
    pub tasks: u32,
    /// Some thread is running, or would be on an idle machine.
    pub busy: bool,
}

pub struct Group {
    leader: i32,
    most_tasks: u32,
    /// No fewer than the processes and threads now alive.
    tasks_at_most: u32,
    starts: u32,
    pub forked: bool,
    pub threaded: bool,
}

impl Group {
    pub fn new(leader: i32, most_tasks: u32) -> Self {
        Self { leader, most_tasks, tasks_at_most: 1, starts: 0, forked: false, threaded: false }
    }

    pub fn begin_turn(&mut self) {
        self.starts = 0;
    }

    /// Rules on a call that starts or signals a process. Root ignores `RLIMIT_NPROC`, and for
    /// anyone else it counts all of their processes, so the counting is done here.
    pub fn rule(&mut self, kind: Trapped, call: &Call) -> Result<Answer, Limit> {
        let first = call.arguments[0] as i32;
        if kind == Trapped::Signal {
            let own = first == 0 || first == -self.leader || self.holds(first);
            return Ok(if own { Answer::Proceed } else { Answer::Fail(libc::EPERM) });
        }
        let flags = if kind == Trapped::Clone { first } else { 0 };
        if flags & ESCAPING != 0 {
            return Ok(Answer::Fail(libc::EPERM));
        }
        if self.tasks_at_most >= self.most_tasks {
            self.tasks_at_most = self.usage().tasks;
        }
        if self.tasks_at_most >= self.most_tasks || self.starts >= MOST_STARTS {
            return Err(Limit::Processes);
        }
        self.tasks_at_most += 1;
        self.starts += 1;
        *if flags & libc::CLONE_THREAD == 0 { &mut self.forked } else { &mut self.threaded } = true;
        Ok(Answer::Proceed)
    }

    fn holds(&self, pid: i32) -> bool {
        pid > 0 && group_of(pid) == self.leader
    }

    fn members(&self) -> Vec<i32> {
        if self.forked { numbered("/proc").filter(|pid| self.holds(*pid)).collect() } else { vec![self.leader] }
    }

    pub fn usage(&self) -> Usage {
        let mut usage = Usage::default();
        for pid in self.members() {
            let Some(stat) = Stat::read(&format!("/proc/{pid}/stat")) else { continue };
            usage.cpu_seconds += stat.ticks as f64 / rustix::param::clock_ticks_per_second() as f64;
            usage.memory_bytes += stat.pages * rustix::param::page_size() as u64;
            usage.tasks += stat.threads;
            let thread_is_busy =
                |thread| Stat::read(&format!("/proc/{pid}/task/{thread}/stat")).is_some_and(|stat| stat.busy);
            usage.busy = usage.busy
                || stat.busy
                || (stat.threads > 1 && numbered(&format!("/proc/{pid}/task")).any(thread_is_busy));
        }
        usage
    }

    /// Whether a process besides the one that waits for input may yet print, as `tee` does in a wrapper.
    pub fn another_is_busy(&self, waiter: i32) -> bool {
        let busy =
            |pid: i32| Stat::read(&format!("/proc/{pid}/stat")).is_some_and(|stat| stat.busy && stat.threads == 1);
        self.forked && self.members().into_iter().any(|pid| pid != waiter && busy(pid))
    }
}

fn numbered(folder: &str) -> impl Iterator<Item = i32> + use<> {
    fs::read_dir(folder).into_iter().flatten().filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
}

struct Stat {
    busy: bool,
    /// CPU time of the process and of the children that it has waited for.
    ticks: u64,
    threads: u32,
    pages: u64,
}

impl Stat {
    fn read(path: &str) -> Option<Self> {
        let bytes = fs::read(path).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        // The program chooses its own name, which may hold spaces and brackets.
        let fields: Vec<&str> = text.rsplit_once(") ")?.1.split(' ').collect();
        let number = |at: usize| fields.get(at)?.parse::<u64>().ok();
        Some(Self {
            busy: matches!(fields[0], "R" | "D" | "t"),
            ticks: number(11)? + number(12)? + number(13)? + number(14)?,
            threads: number(17)? as u32,
            pages: number(21)?,
        })
    }
}
