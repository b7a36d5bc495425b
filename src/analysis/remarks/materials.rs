//! What the materials of a mesh lack.

use std::collections::BTreeSet;

use crate::analysis::surface::Surface;
use crate::analysis::{Code, Finding};
use crate::words::{agreeing, counted, printable};

/// More would bury the rest of a report.
const MOST_NAMED: usize = 4;

pub fn missing_textures(surface: &Surface) -> Option<Finding> {
    let mesh = surface.mesh;
    let lacks = |draw| mesh.material_of(draw).is_some_and(|own| !own.missing.is_empty());
    let (id, draw) = mesh.numbered_draws().find(|(_, draw)| lacks(draw))?;
    let missing = BTreeSet::from_iter(mesh.used_materials().flat_map(|own| &own.missing));
    let mut named = Vec::from_iter(missing.iter().take(MOST_NAMED).map(|own| printable(own)));
    if missing.len() > MOST_NAMED {
        named.push(format!("and {} more", missing.len() - MOST_NAMED));
    }
    let message = format!(
        "{} of its materials {} missing: {}.",
        counted(missing.len(), "file"),
        agreeing(missing.len(), "is", "are"),
        named.join("; ")
    );
    Some(Finding::new(Code::MissingTexture, missing.len(), message).at(id, draw.first as usize))
}
