//! The Python that runs inside RenderDoc. A replay and the extension get the same files.

use std::path::Path;

use crate::error::Error;
use crate::formats::output;

/// The package's name, which its files import it by.
pub const PACKAGE: &str = "stripscope";
/// What an interpreter is given to run.
pub const REPLAY: &str = include_str!("../../../assets/renderdoc/replay.py");

const MODULES: [(&str, &str); 6] = [
    ("__init__.py", include_str!("../../../assets/renderdoc/__init__.py")),
    ("bindings.py", include_str!("../../../assets/renderdoc/bindings.py")),
    ("buffers.py", include_str!("../../../assets/renderdoc/buffers.py")),
    ("draws.py", include_str!("../../../assets/renderdoc/draws.py")),
    ("frame.py", include_str!("../../../assets/renderdoc/frame.py")),
    ("layout.py", include_str!("../../../assets/renderdoc/layout.py")),
];

/// Makes `folder` the package, with one more file in it.
pub fn write_package(folder: &Path, other: (&str, &str)) -> Result<(), Error> {
    std::fs::create_dir_all(folder).map_err(|cause| Error::io(folder, cause))?;
    let stage = |(name, text): (&str, &str)| {
        output::stage(&folder.join(name), |out| out.write_all(text.as_bytes()))
    };
    output::commit(MODULES.into_iter().chain([other]).map(stage).collect::<Result<Vec<_>, _>>()?)
}
