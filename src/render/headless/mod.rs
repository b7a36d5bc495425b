//! An OpenGL context with no window on the screen. Each system has its own way to one that needs no
//! event loop, which only the main thread could run.

#[cfg_attr(windows, path = "wgl.rs")]
#[cfg_attr(target_os = "macos", path = "cgl.rs")]
#[cfg_attr(not(any(windows, target_os = "macos")), path = "egl.rs")]
mod system;

use std::sync::Arc;

pub use system::{ADVICE, has_display};
use three_d::context as gl;

use crate::error::Error;

/// Runs `work` with a context current on this thread.
pub fn with_context<T>(work: impl FnOnce(Arc<gl::Context>) -> T) -> Result<T, Error> {
    system::with_context(work).map_err(|cause| {
        Error::graphics(format!("OpenGL 3.3 is not available ({cause}). {ADVICE}"))
    })
}
