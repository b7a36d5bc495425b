//! The built program, from outside.

mod assets;
#[cfg(unix)]
mod captures;
mod code;
mod commands;
mod compilers;
#[cfg(all(feature = "gui", target_os = "linux"))]
mod desktop;
mod dumps;
mod exports;
mod gltf;
mod inputs;
mod library;
mod modules;
mod readers;
#[cfg(all(feature = "gui", target_os = "linux"))]
mod renderdoc;
mod safety;
mod stored;
#[cfg(all(feature = "gui", target_os = "linux"))]
mod window;

use std::path::Path;
use std::process::Command;

use serde_json::Value;

const LAYOUTS: [&str; 9] = [
    "native",
    "list",
    "list-cached",
    "list-optimised",
    "strip",
    "strip-restart",
    "strips",
    "list --unindexed",
    "strip --unindexed",
];

struct Outcome {
    status: i32,
    out: String,
    err: String,
}

impl Outcome {
    fn of(command: &mut Command) -> Self {
        /// With this, Wine fails to start about one process in a thousand.
        const INTERNAL_ERROR: i32 = 1359;
        let output = match command.output() {
            Err(error) if error.raw_os_error() == Some(INTERNAL_ERROR) => command.output(),
            started => started,
        };
        let output = output.unwrap_or_else(|error| panic!("{command:?} is needed: {error}"));
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().unwrap_or(-1), out, err }
    }

    #[track_caller]
    fn ok(self) -> Self {
        assert_eq!(self.status, 0, "{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    fn refused(self, words: &str) {
        assert!(
            self.status == 2 && self.err.contains(words),
            "{}: {}{}",
            self.status,
            self.out,
            self.err
        );
    }

    fn json(&self) -> Value {
        serde_json::from_str(&self.out)
            .unwrap_or_else(|error| panic!("{error}: {}{}", self.out, self.err))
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

fn write(folder: impl AsRef<Path>, name: &str, content: impl AsRef<[u8]>) {
    std::fs::write(folder.as_ref().join(name), content).unwrap();
}

/// The meshes of a source in `place`, as the buffers format has them.
#[track_caller]
fn meshes(place: impl AsRef<Path>, source: &str) -> Value {
    let aside = folder();
    let path = aside.path().join("meshes.json");
    let outcome = Outcome::of(program(place, &format!("convert {source} -o")).arg(&path)).ok();
    assert!(!outcome.err.contains("warning"), "{}", outcome.err);
    meshes_in(path)
}

fn meshes_in(buffers_file: impl AsRef<Path>) -> Value {
    serde_json::from_slice::<Value>(&std::fs::read(buffers_file).unwrap()).unwrap()["meshes"].take()
}

/// Of the first mesh.
#[track_caller]
fn positions(folder: impl AsRef<Path>, source: &str) -> Vec<[f32; 3]> {
    serde_json::from_value(meshes(folder, source)[0]["positions"].take()).unwrap()
}

fn codes(folder: impl AsRef<Path>, source: &str) -> Vec<String> {
    let report = run(folder, &format!("inspect {source} --json")).ok().json();
    report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| finding["code"].as_str().unwrap().into())
        .collect()
}
