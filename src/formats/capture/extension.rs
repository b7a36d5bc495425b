//! Installs the script as an extension of RenderDoc's own window.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::scripts::{PACKAGE, write_package};
use crate::error::Error;

/// Where RenderDoc looks for this user's extensions: in Qt's folder for a program's data.
pub fn usual_folder() -> Option<PathBuf> {
    let named =
        |name: &str| std::env::var_os(name).map(PathBuf::from).filter(|own| own.is_absolute());
    let data = if cfg!(windows) {
        named("APPDATA")?
    } else if cfg!(target_os = "macos") {
        std::env::home_dir()?.join("Library/Application Support")
    } else {
        named("XDG_DATA_HOME").or_else(|| Some(std::env::home_dir()?.join(".local/share")))?
    };
    Some(data.join("qrenderdoc").join("extensions"))
}

/// Puts it among `extensions`, set to start `program`. Returns its own folder.
pub fn install(extensions: &Path, program: &Path) -> Result<PathBuf, Error> {
    let unnamed = || Error::invalid("the program's path is not Unicode").in_file(program);
    let manifest = json!({
        "extension_api": 1,
        "name": "stripscope",
        "version": env!("CARGO_PKG_VERSION"),
        "minimum_renderdoc": "1.24",
        "description": "Adds \"Open in stripscope\", which sends it the selected draw.",
        "author": "stripscope",
        "url": "",
        "program": program.to_str().ok_or_else(unnamed)?,
    });
    let folder = extensions.join(PACKAGE);
    write_package(&folder, ("extension.json", &format!("{manifest:#}\n")))?;
    Ok(folder)
}
