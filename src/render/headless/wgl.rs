//! On Windows, a context needs a window, which any thread may make and need never show.

use std::num::{NonZeroIsize, NonZeroU32};
use std::ptr::{null, null_mut};
use std::sync::Arc;

use glutin::api::wgl::display::Display;
use glutin::config::ConfigTemplateBuilder;
use glutin::context::{ContextApi, ContextAttributesBuilder, Version};
use glutin::prelude::{GlDisplay, NotCurrentGlContext};
use glutin::surface::{SurfaceAttributesBuilder, WindowSurface};
use raw_window_handle::{RawWindowHandle, Win32WindowHandle, WindowsDisplayHandle};
use three_d::context as gl;
use windows_sys::Win32::System::LibraryLoader::GetModuleHandleW;
use windows_sys::Win32::UI::WindowsAndMessaging::{CreateWindowExW, DestroyWindow, WS_POPUP};

use crate::error::Error;

pub const ADVICE: &str = "Install or update the graphics driver";

pub fn has_display() -> bool {
    true
}

pub fn with_context<T>(work: impl FnOnce(Arc<gl::Context>) -> T) -> Result<T, Error> {
    // SAFETY: the class is one of the system's, and the window outlives its context.
    unsafe {
        let (class, module) = (windows_sys::w!("STATIC"), GetModuleHandleW(null()));
        let none = null_mut();
        let window =
            CreateWindowExW(0, class, null(), WS_POPUP, 0, 0, 1, 1, none, none, module, none);
        let address = NonZeroIsize::new(window as isize);
        let refused = || Error::graphics(std::io::Error::last_os_error());
        let mut handle = Win32WindowHandle::new(address.ok_or_else(refused)?);
        handle.hinstance = NonZeroIsize::new(module as isize);
        let result = with_context_on(handle.into(), work);
        DestroyWindow(window);
        result.map_err(Error::graphics)
    }
}

/// # Safety
///
/// The window must last until this returns.
unsafe fn with_context_on<T>(
    window: RawWindowHandle,
    work: impl FnOnce(Arc<gl::Context>) -> T,
) -> Result<T, Box<dyn std::error::Error>> {
    let template = ConfigTemplateBuilder::new().compatible_with_native_window(window).build();
    let api = ContextApi::OpenGl(Some(Version::new(3, 3)));
    let attributes = ContextAttributesBuilder::new().with_context_api(api).build(Some(window));
    let pixel = NonZeroU32::MIN;
    let surface = SurfaceAttributesBuilder::<WindowSurface>::new().build(window, pixel, pixel);
    // SAFETY: the caller keeps the window, and the functions are loaded while the context is current.
    unsafe {
        let display = Display::new(WindowsDisplayHandle::new().into(), Some(window))?;
        let config = display.find_configs(template)?.next().ok_or("no pixel format")?;
        let context = display.create_context(&config, &attributes)?;
        let surface = display.create_window_surface(&config, &surface)?;
        let _current = context.make_current(&surface)?;
        let functions =
            gl::Context::from_loader_function_cstr(|name| display.get_proc_address(name));
        Ok(work(Arc::new(functions)))
    }
}
