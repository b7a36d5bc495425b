//! Panics as messages that keep their place in the source.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Mutex;

use crate::error::{Error, ErrorKind};

/// Not thread-local, because a pool's panic is caught on another thread than it happened on.
static LAST_LOCATION: Mutex<Option<String>> = Mutex::new(None);

/// Leaves the report to whoever catches a panic, unless a backtrace was asked for.
pub fn install_hook() {
    let print = panic::take_hook();
    let wants_backtrace = std::env::var_os("RUST_BACKTRACE").is_some();
    panic::set_hook(Box::new(move |info| {
        if let Ok(mut last) = LAST_LOCATION.lock() {
            *last = info.location().map(ToString::to_string);
        }
        if wants_backtrace {
            print(info);
        }
    }));
}

/// Runs `work`, turning a panic into an error. System libraries that are missing show up as panics.
pub fn contained<T>(work: impl FnOnce() -> T) -> Result<T, Error> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let formatted = panic.downcast_ref::<String>().map(String::as_str);
        let cause = panic.downcast_ref::<&str>().copied().or(formatted).unwrap_or("unknown cause");
        match LAST_LOCATION.lock().ok().and_then(|last| last.clone()) {
            Some(location) => {
                Error::new(ErrorKind::Internal, format_args!("{cause}, at {location}"))
            }
            None => Error::new(ErrorKind::Internal, cause),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_on_another_thread_keeps_its_location() {
        let usual = panic::take_hook();
        install_hook();
        let line = line!() + 1;
        let caught = contained(|| rayon::join(|| (), || panic!("no such slot")));
        panic::set_hook(usual);
        let message = caught.unwrap_err().to_string();
        assert!(message.starts_with(&format!("no such slot, at {}:{line}:", file!())), "{message}");
    }
}
