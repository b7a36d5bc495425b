//! What the process needs of Linux and macOS.

use signal_hook::consts::{SIGINT, SIGTERM};

/// Has Ctrl+C and `kill` remove any half-written file before they end the process as usual.
pub fn tidy_up_when_interrupted() {
    let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]) else { return };
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            crate::formats::output::abandon_all();
            _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
}

/// A desktop gives no terminal to a program that it starts.
#[cfg(feature = "gui")]
pub fn leave_own_console() -> bool {
    false
}
