//! The real window, with a pointer and a keyboard.

use crate::desktop::{Desktop, wait_for};
use crate::{Outcome, run};

/// The pixels in the middle of the viewport that are brighter than its backdrop.
fn lit_pixels(desktop: &Desktop) -> usize {
    let png = desktop
        .command("import")
        .args(["-window", "root", "-crop", "120x120+800+260", "png:-"])
        .output();
    let picture =
        image::load_from_memory(&png.expect("ImageMagick is needed").stdout).unwrap().into_luma8();
    picture.pixels().filter(|pixel| pixel[0] > 60).count()
}

/// Presses `keys` until the clipboard's text has `words` in it.
fn copied(desktop: &Desktop, keys: &str, words: &str) -> String {
    wait_for(words, || {
        desktop.xdotool(&format!("key {keys} sleep 0.3"));
        Some(Outcome::of(desktop.command("xclip").args(["-o", "-selection", "clipboard"])).out)
            .filter(|text| text.contains(words))
    })
}

#[test]
#[ignore = "needs Xvfb, xdotool, xclip, ImageMagick and OpenGL"]
fn a_click_selects_a_triangle_and_wireframe_changes_the_picture() {
    let desktop = Desktop::start();
    let window = desktop.open("example:triangle", "triangle");
    wait_for("a solid picture", || (lit_pixels(&desktop) > 2000).then_some(()));
    desktop.xdotool("key 2");
    wait_for("a wireframe", || (50..1500).contains(&lit_pixels(&desktop)).then_some(()));

    desktop.xdotool("key 3 key ctrl+3 mousemove 800 420 sleep 0.3 click 1");
    window.rest();
    assert!(window.picks.try_recv().is_ok());
    // With nothing selected, the headings would be copied too.
    assert_eq!(copied(&desktop, "ctrl+c", "real"), "0\t0\t0..2\t0 1 2\t\treal\n");
}

#[test]
#[ignore = "needs Xvfb, xdotool, xclip and OpenGL"]
fn work_comes_back_after_the_process_is_killed() {
    let desktop = Desktop::start();
    let window = desktop.open("example:winding-flip", "parity");
    desktop.xdotool("key m");
    let mended = copied(&desktop, "shift+c", "5, 5, 5");
    let folders =
        || std::fs::read_dir(desktop.data.path().join("stripscope/recovery")).unwrap().flatten();
    let kept = wait_for("the copy", || {
        folders().map(|entry| entry.path().join("work.stripscope")).find(|path| path.exists())
    });
    drop(window);
    assert_eq!(run(".", &format!("check {}", kept.display())).status, 0);

    let window = desktop.open("cube", "Cube");
    copied(&desktop, "shift+c", "[36]");
    for step in ["key ctrl+k", "type restore", "key Return"] {
        desktop.xdotool(step);
        window.rest();
    }
    assert_eq!(copied(&desktop, "shift+c", "[14]"), mended);
}
