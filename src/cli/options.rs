//! Flags that several subcommands share.

use clap::Args;

use crate::running::Containment;

#[derive(Args)]
pub struct SandboxFlags {
    /// Run programs without hiding your files from them
    #[arg(long)]
    no_sandbox: bool,
    /// Run programs and compilers as this user and group (needs root)
    #[arg(long, value_name = "UID:GID", value_parser = user_and_group)]
    run_as: Option<(u32, u32)>,
}

impl SandboxFlags {
    pub fn containment(&self) -> Containment {
        Containment { no_sandbox: self.no_sandbox, run_as: self.run_as }
    }
}

fn user_and_group(text: &str) -> Result<(u32, u32), &'static str> {
    let ids = text.split_once(':').and_then(|(user, group)| Some((user.parse().ok()?, group.parse().ok()?)));
    ids.ok_or("give two numbers, such as 65534:65534")
}
