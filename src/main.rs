//! The window and the command line.

fn main() -> std::process::ExitCode {
    stripscope::run()
}
