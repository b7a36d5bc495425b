//! On Linux, an EGL device gives a context with no display. Where there is none, as with some
//! older drivers, the main thread can still have a hidden window.

use std::sync::Arc;

use three_d::context as gl;

use crate::crash::contained;
use crate::error::Error;

pub const ADVICE: &str = "Install Mesa's drivers; on Debian and Ubuntu: libegl1 libegl-mesa0 libgl1 \
    libglx-mesa0 libgl1-mesa-dri";

pub fn has_display() -> bool {
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
}

pub fn with_context<T>(work: impl FnOnce(Arc<gl::Context>) -> T) -> Result<T, Error> {
    match contained(egl_device).flatten() {
        Ok((_current, context)) => Ok(work(context)),
        Err(cause) if !has_display() => Err(cause),
        Err(_) => hidden_window(work),
    }
}

fn egl_device()
-> Result<(glutin::api::egl::context::PossiblyCurrentContext, Arc<gl::Context>), Error> {
    use glutin::api::egl::device::Device;
    use glutin::api::egl::display::Display;
    use glutin::config::{ConfigSurfaceTypes, ConfigTemplateBuilder};
    use glutin::context::{ContextApi, ContextAttributesBuilder, Version};
    use glutin::prelude::GlDisplay;

    let open = |device: Device| -> Result<_, Box<dyn std::error::Error>> {
        let template =
            ConfigTemplateBuilder::new().with_surface_type(ConfigSurfaceTypes::empty()).build();
        let attributes = ContextAttributesBuilder::new()
            .with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))))
            .build(None);
        // SAFETY: no native handles are passed, and the functions are loaded while the context is
        // current.
        unsafe {
            let display = Display::with_device(&device, None)?;
            let config = display.find_configs(template)?.next().ok_or("no EGL configuration")?;
            let current =
                display.create_context(&config, &attributes)?.make_current_surfaceless()?;
            Ok((
                current,
                Arc::new(gl::Context::from_loader_function_cstr(|name| {
                    display.get_proc_address(name)
                })),
            ))
        }
    };
    let mut devices = Device::query_devices().map_err(Error::graphics)?;
    devices
        .find_map(|device| open(device).ok())
        .ok_or_else(|| Error::graphics("no EGL device gives a context"))
}

fn hidden_window<T>(work: impl FnOnce(Arc<gl::Context>) -> T) -> Result<T, Error> {
    let mut result = None;
    let viewport =
        egui::ViewportBuilder::default().with_visible(false).with_inner_size([64.0, 64.0]);
    let options = eframe::NativeOptions { viewport, persist_window: false, ..Default::default() };
    // The work is done where an app would be made. Declining to make one then ends the event loop.
    let instead_of_app: eframe::AppCreator = Box::new(|creation| {
        result = creation.gl.clone().map(work);
        Err("no context".into())
    });
    let ended = contained(|| {
        eframe::run_native("stripscope-render", options, instead_of_app).map_err(Error::graphics)
    });
    result.ok_or_else(|| ended.flatten().err().unwrap_or_else(|| Error::graphics("no context")))
}
