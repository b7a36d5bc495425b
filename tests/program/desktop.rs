//! A private X server with the program's window on it. The speed benchmark shares this file.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

/// Killed when dropped, with no chance to tidy up.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

pub struct Desktop {
    _server: Process,
    display: String,
    /// Where the program keeps its settings and unsaved work.
    pub data: tempfile::TempDir,
}

pub struct Window {
    _program: Process,
    /// For each frame, its seconds and whether the mesh and its analysis were ready.
    pub frames: Receiver<(f64, bool)>,
    /// The seconds of each search for what is under the pointer.
    pub picks: Receiver<f64>,
}

pub fn wait_for<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(started.elapsed() < Duration::from_secs(120), "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

impl Desktop {
    pub fn start() -> Self {
        let mut server = Command::new("Xvfb");
        server
            .args(["-displayfd", "1", "-screen", "0", "1280x800x24", "-noreset"])
            .stdout(Stdio::piped());
        let mut server = Process(server.spawn().expect("Xvfb is needed"));
        let number =
            BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { _server: server, display: format!(":{number}"), data: tempfile::tempdir().unwrap() }
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env("DISPLAY", &self.display)
            .env("XDG_DATA_HOME", self.data.path())
            .env_remove("WAYLAND_DISPLAY");
        command
    }

    /// The arguments are separated by spaces.
    pub fn xdotool(&self, arguments: &str) -> String {
        let output =
            self.command("xdotool").args(arguments.split(' ')).output().expect("xdotool is needed");
        String::from_utf8_lossy(&output.stdout).trim().into()
    }

    /// Has RenderDoc capture `tests/captures/frame.c`, run with `argument` if that is not empty.
    pub fn capture(&self, argument: &str) -> PathBuf {
        let succeed = |command: &mut Command| {
            let output = command.current_dir(self.data.path()).output();
            let output = output.unwrap_or_else(|error| panic!("{command:?} is needed: {error}"));
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        };
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/captures/frame.c");
        let flags = "-D_GNU_SOURCE -o frame -lEGL -lGL -lm -ldl";
        succeed(self.command("gcc").arg(source).args(flags.split(' ')));
        let capture = format!("capture -w -c frame{argument} ./frame {argument}");
        succeed(self.command("renderdoccmd").args(capture.split_whitespace()));
        self.data.path().join(format!("frame{argument}_capture.rdc"))
    }

    /// Returns once the window's title has `title` in it and its work is done.
    pub fn open(&self, source: impl AsRef<OsStr>, title: &str) -> Window {
        let mut program = self.command(env!("CARGO_BIN_EXE_stripscope"));
        program.arg(source).env("STRIPSCOPE_LOG_FRAMES", "1").stderr(Stdio::piped());
        let mut program = Process(program.spawn().unwrap());
        let ((sender, frames), (pick_sender, picks)) = (channel(), channel());
        let lines = BufReader::new(program.0.stderr.take().unwrap()).lines().map_while(Result::ok);
        std::thread::spawn(move || {
            for line in lines {
                match Vec::from_iter(line.split(' '))[..] {
                    ["frame", seconds, state] => {
                        _ = sender.send((seconds.parse().unwrap(), state == "ready"))
                    }
                    ["pick", seconds] => _ = pick_sender.send(seconds.parse().unwrap()),
                    _ => eprintln!("{line}"),
                }
            }
        });
        let search = || {
            Some(self.xdotool(&format!("search --onlyvisible --name {title}")))
                .filter(|id| !id.is_empty())
        };
        // With no window manager, nothing else gives it the keyboard.
        self.xdotool(&format!("windowfocus --sync {}", wait_for("the window", search)));
        let window = Window { _program: program, frames, picks };
        window.rest();
        window
    }
}

impl Window {
    /// Waits until the window is ready and has stopped drawing, and returns the seconds of each
    /// frame until then.
    pub fn rest(&self) -> Vec<f64> {
        let (mut seconds, mut is_ready) = (Vec::new(), true);
        wait_for("the window to rest", || {
            match self.frames.recv_timeout(Duration::from_millis(700)) {
                Ok(first) => {
                    for frame in std::iter::once(first).chain(self.frames.try_iter()) {
                        seconds.push(frame.0);
                        is_ready = frame.1;
                    }
                    None
                }
                Err(_) => is_ready.then_some(()),
            }
        });
        seconds
    }
}
