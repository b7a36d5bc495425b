//! On macOS, Core OpenGL gives a context with no window, on any thread.

use std::ptr::null_mut;
use std::sync::Arc;

use three_d::context as gl;

use crate::error::Error;

pub const ADVICE: &str = "It needs a logged-in desktop";

/// `kCGLOGLPVersion_3_2_Core`, which asks for the newest core profile.
const CORE_PROFILE: cgl::CGLPixelFormatAttribute = 0x3200;

pub fn has_display() -> bool {
    true
}

pub fn with_context<T>(work: impl FnOnce(Arc<gl::Context>) -> T) -> Result<T, Error> {
    let checked = |code: cgl::CGLError| match code {
        cgl::kCGLNoError => Ok(()),
        _ => Err(Error::graphics(format!("CGL error {code}"))),
    };
    let wanted = [cgl::kCGLPFAOpenGLProfile, CORE_PROFILE, cgl::kCGLPFAAllowOfflineRenderers, 0];
    let (mut format, mut screens, mut context) = (null_mut(), 0, null_mut());
    // SAFETY: the list ends in zero, CGL refuses a null format, and the functions are those of the
    // framework that `cgl` links, loaded while the context is current.
    unsafe {
        checked(cgl::CGLChoosePixelFormat(wanted.as_ptr(), &mut format, &mut screens))?;
        let made = cgl::CGLCreateContext(format, null_mut(), &mut context);
        cgl::CGLDestroyPixelFormat(format);
        checked(made)?;
        let result = checked(cgl::CGLSetCurrentContext(context)).map(|()| {
            work(Arc::new(gl::Context::from_loader_function_cstr(|name| {
                libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()).cast_const()
            })))
        });
        cgl::CGLSetCurrentContext(null_mut());
        cgl::CGLDestroyContext(context);
        result
    }
}
