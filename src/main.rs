//! The `keypeg` command.

fn main() -> std::process::ExitCode {
    keypeg::main()
}
