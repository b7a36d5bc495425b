//! Captures where RenderDoc is missing or fails, which a shell script stands in for.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use crate::{Outcome, folder, program, run, write};

const STARTED: &str = r#"{"stripscope_frame": {"version": 1, "renderdoc": "9.9"}}"#;

/// `inspect frame.rdc`, with a RenderDoc that writes these records and then does `last`.
fn inspect_with(here: &Path, records: &[&str], last: &str) -> Command {
    write(here, "frame.rdc", "RDOC");
    let lines = String::from_iter(records.iter().map(|record| format!("{record}\n")));
    let script =
        format!("#!/bin/sh\ncat >>\"$STRIPSCOPE_FOLDER/records\" <<END\n{lines}END\n{last}\n");
    // Not written by this process, whose other threads could pass the open file to their children.
    write(here, "script", script);
    Outcome::of(Command::new("cp").args(["script", "python"]).current_dir(here)).ok();
    std::fs::set_permissions(here.join("python"), PermissionsExt::from_mode(0o755)).unwrap();
    std::fs::create_dir_all(here.join("tmp")).unwrap();
    let mut command = program(here, "inspect frame.rdc");
    command.env("STRIPSCOPE_RENDERDOC", here.join("python")).env("TMPDIR", here.join("tmp"));
    command
}

#[test]
fn each_way_that_renderdoc_fails_has_its_advice() {
    let here = folder();
    let fails = |records: &[&str], last: &str, words: &str| {
        Outcome::of(&mut inspect_with(here.path(), records, last)).refused(words);
        assert_eq!(here.path().join("tmp").read_dir().unwrap().count(), 0);
    };
    fails(&[], "echo no module >&2", "python: no module). Install it from renderdoc.org");
    fails(&[STARTED], "exit 3", "frame.rdc: RenderDoc 9.9 died while loading it (exit status: 3)");
    fails(&[STARTED, r#"{"replaying": 41}"#], "kill -KILL $$", "died at event 41 (signal: 9");
    let newer = r#"{"failed": {"code": "FileIncompatibleVersion", "message": "Too new."}}"#;
    fails(&[STARTED, newer], "", "cannot replay it: Too new. Set STRIPSCOPE_RENDERDOC to the");
    let gpu = r#"{"failed": {"code": "APIUnsupported", "message": "No \u001b[2J"}}"#;
    fails(&[STARTED, gpu], "", "No \\u{1b}[2J");

    let mut alone = program(&here, "inspect frame.rdc");
    alone.env("PATH", "").env_remove("STRIPSCOPE_RENDERDOC");
    Outcome::of(&mut alone).refused("RenderDoc, which was not found. Install it");
    write(&here, "text.rdc", "not one");
    run(&here, "inspect text.rdc").refused("text.rdc: this is not a RenderDoc capture");
    run(&here, "inspect frame.rdc:evnt=3").refused("Did you mean `event`?");
}

#[test]
fn an_interrupt_removes_the_folder_that_keeps_a_replay_going() {
    let here = folder();
    let waits =
        "touch started; while [ -e \"$STRIPSCOPE_FOLDER\" ]; do sleep 0.05; done; touch ended";
    let mut child = inspect_with(here.path(), &[STARTED], waits).spawn().unwrap();
    let wait_for = |name: &str| {
        let started = Instant::now();
        while !here.path().join(name).exists() {
            assert!(started.elapsed() < Duration::from_secs(60), "it never {name}");
            std::thread::sleep(Duration::from_millis(20));
        }
    };
    wait_for("started");
    Outcome::of(Command::new("sh").args(["-c", &format!("kill {}", child.id())])).ok();
    assert!(!child.wait().unwrap().success());
    wait_for("ended");
}

#[test]
fn a_folder_s_captures_are_checked_only_by_a_pattern_for_them() {
    let here = folder();
    write(&here, "text.rdc", "not one");
    run(&here, "convert cube -o cube.obj").ok();
    assert!(run(&here, "check .").ok().out.contains("1 other file passed over"));
    run(&here, "check *.RDC").refused("this is not a RenderDoc capture");
}
