//! The window. Panels read the [`state::State`] and queue [`state::Action`]s, and the app applies
//! them.

mod action;
mod app;
mod apply;
mod banner;
mod canvas;
mod code;
mod columns;
mod command;
mod comparison;
mod declaration;
mod dialogs;
mod dock;
mod files;
mod history;
mod menus;
mod panel;
mod preview;
mod radix;
mod ribbon;
mod scanning;
mod scroll;
mod selection;
mod session;
mod settings;
mod state;
mod status;
#[cfg(test)]
mod tests;
mod theme;
mod timing;
mod versions;
mod viewport;
mod visibility;
mod widgets;
mod worker;

use std::path::PathBuf;

use crate::crash::contained;
use crate::error::Error;
use crate::render::headless::{ADVICE, has_display};

const APP_ID: &str = "stripscope";

pub enum NoWindow {
    /// There is no display, as over SSH.
    Expected(String),
    /// Something is missing that the user can install.
    Broken(String),
}

pub fn run(sources: &[PathBuf]) -> Result<(), NoWindow> {
    if !has_display() {
        return Err(NoWindow::Expected("There is no display, so the window cannot open".into()));
    }
    let icon = eframe::icon_data::from_png_bytes(include_bytes!("../../assets/icon.png"))
        .unwrap_or_default();
    let viewport = egui::ViewportBuilder::default().with_app_id(APP_ID).with_icon(icon);
    let viewport = viewport.with_inner_size([1280.0, 800.0]).with_min_inner_size([800.0, 560.0]);
    let options = eframe::NativeOptions {
        viewport,
        dithering: false,
        // That menu's Cmd+Q ends the process at once. Without it the keys reach our own Quit, which
        // asks about unsaved work.
        #[cfg(target_os = "macos")]
        event_loop_builder: Some(Box::new(|builder| {
            winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(builder, false);
        })),
        ..Default::default()
    };
    let mut opened = false;
    let create: eframe::AppCreator = Box::new(|creation| {
        opened = true;
        Ok(Box::new(app::App::new(creation, sources, eframe::storage_dir(APP_ID).as_deref())))
    });
    match contained(|| eframe::run_native(APP_ID, options, create).map_err(Error::graphics))
        .flatten()
    {
        Ok(()) => Ok(()),
        Err(cause) if opened => Err(NoWindow::Broken(format!(
            "the window closed ({cause}). The next start offers unsaved work back"
        ))),
        Err(cause) => Err(explain(&cause.to_string())),
    }
}

/// Says why there is no window, to someone who has no terminal to read it in.
pub fn alert(cause: &str) {
    let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error);
    dialog.set_title(APP_ID).set_description(format!("Error: {cause}.")).show();
}

/// Turns a windowing library's complaint into what the user can do about it.
fn explain(cause: &str) -> NoWindow {
    const LIBRARIES: &str = "libxkbcommon-x11-0 libx11-xcb1 libxcursor1 libxi6 libxrandr2, or \
        libwayland-client0 for Wayland";
    let lowered = cause.to_lowercase();
    let mentions = |words: &[&str]| words.iter().any(|word| lowered.contains(word));
    if mentions(&["glutin", "opengl", "egl", "glx", "wgl", "libgl"]) {
        NoWindow::Broken(format!("the window needs OpenGL 3.3, which is not available. {ADVICE}"))
    } else if mentions(&["library", ".so"]) {
        let library = cause
            .split(|c: char| c.is_whitespace() || "()\":;".contains(c))
            .find(|word| word.contains(".so"));
        let library = library.unwrap_or("a system library");
        NoWindow::Broken(format!(
            "the window needs {library}, which is missing. On Debian and Ubuntu, install: \
             {LIBRARIES}"
        ))
    } else {
        NoWindow::Expected("The display does not answer, so the window cannot open".into())
    }
}
