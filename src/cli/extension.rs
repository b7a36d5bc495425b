//! `install-extension`: the script, where RenderDoc's window finds it.

use std::path::PathBuf;

use super::terminal::print;
use crate::error::{Error, ErrorKind};
use crate::formats::capture::extension;
use crate::words::full_path;

pub fn run(folder: Option<PathBuf>) -> Result<(), Error> {
    let homeless =
        || Error::invalid("this user has no home folder; give RenderDoc's with --folder");
    let folder = folder.or_else(extension::usual_folder).ok_or_else(homeless)?;
    let program = std::env::current_exe()
        .map_err(|cause| Error::new(ErrorKind::Io, cause).within("the program's own path"))?;
    let installed = extension::install(&folder, &program)?;
    print(|out| {
        writeln!(out, "Installed in {}.", full_path(&installed))?;
        writeln!(
            out,
            "Restart RenderDoc, and enable stripscope in Tools > Manage Extensions (in older \
             versions: Load, then Always Load).\n\
             Then select a draw and choose Tools > Open in stripscope."
        )
    })
}
