//! The built program, from outside.

mod commands;
#[cfg(all(feature = "gui", target_os = "linux"))]
mod desktop;
mod modules;
mod readers;
mod stored;
#[cfg(all(feature = "gui", target_os = "linux"))]
mod window;

use std::path::Path;
use std::process::Command;

struct Outcome {
    status: i32,
    out: String,
    err: String,
}

impl Outcome {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap_or_else(|error| panic!("{command:?} is needed: {error}"));
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().unwrap_or(-1), out, err }
    }

    #[track_caller]
    fn ok(self) -> Self {
        assert_eq!(self.status, 0, "{}{}", self.out, self.err);
        self
    }

    fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {}{}", self.out, self.err))
    }
}

/// The program with no display, in `folder`. The arguments are separated by spaces.
fn program(folder: impl AsRef<Path>, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_stripscope"));
    command.current_dir(folder).args(arguments.split_whitespace());
    for name in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"] {
        command.env_remove(name);
    }
    command
}

fn run(folder: impl AsRef<Path>, arguments: &str) -> Outcome {
    Outcome::of(&mut program(folder, arguments))
}

fn folder() -> tempfile::TempDir {
    tempfile::tempdir().unwrap()
}
