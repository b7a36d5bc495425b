//! Times for the benchmark, which go to stderr when it asks for them.

use std::io::Write;
use std::sync::LazyLock;
use std::time::Instant;

static IS_WANTED: LazyLock<bool> =
    LazyLock::new(|| std::env::var_os("STRIPSCOPE_LOG_FRAMES").is_some());

pub fn log_frame(seconds: f32, is_busy: bool) {
    if *IS_WANTED {
        _ = writeln!(
            std::io::stderr(),
            "frame {seconds} {}",
            if is_busy { "busy" } else { "ready" }
        );
    }
}

pub fn log_pick(started: Instant) {
    if *IS_WANTED {
        _ = writeln!(std::io::stderr(), "pick {}", started.elapsed().as_secs_f32());
    }
}
