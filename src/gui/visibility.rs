//! Which meshes the viewport draws. Hiding one changes no document, figure or export.

use std::collections::BTreeSet;
use std::sync::{Arc, Weak};

use super::selection::Focus;
use super::state::State;
use crate::inspection::Inspection;
use crate::mesh::{Bounds, MeshId, PartId};

#[derive(Clone, Default, PartialEq)]
pub struct Visibility {
    hidden: BTreeSet<(PartId, MeshId)>,
    /// Only the chosen mesh shows, whichever that becomes.
    pub is_isolating: bool,
}

impl Visibility {
    pub fn is_hidden(&self, part: PartId, mesh: MeshId) -> bool {
        self.hidden.contains(&(part, mesh))
    }

    pub fn hidden_count(&self) -> usize {
        self.hidden.len()
    }

    pub fn hides_any(&self) -> bool {
        *self != Self::default()
    }

    pub fn toggle(&mut self, part: PartId, mesh: MeshId) {
        if !self.hidden.remove(&(part, mesh)) {
            self.hidden.insert((part, mesh));
        }
    }
}

/// The inspection with only the visible meshes, made again when they change.
#[derive(Default)]
pub struct Shown {
    pub inspection: Arc<Inspection>,
    /// Of what shows.
    bounds: Bounds,
    of: Weak<Inspection>,
    under: (Visibility, Option<(PartId, MeshId)>),
    /// The meshes of each part. When those change, the numbers in `hidden` name other meshes.
    counts: Vec<usize>,
}

impl State {
    /// What the camera moves in: the whole scene, or the one draw of a capture that shows.
    pub fn bounds(&self) -> Bounds {
        if self.session.inspection.has_capture() { self.shown.bounds } else { self.session.bounds }
    }
}

impl Shown {
    pub fn follow(&mut self, whole: &Arc<Inspection>, visibility: &mut Visibility, focus: Focus) {
        if whole.has_capture() {
            *visibility = Visibility { is_isolating: true, ..Visibility::default() };
        }
        let isolated = visibility.is_isolating.then_some((focus.part, focus.mesh));
        let is_same_whole = self.of.as_ptr() == Arc::as_ptr(whole);
        if is_same_whole && self.under.0 == *visibility && self.under.1 == isolated {
            return;
        }
        let counts = Vec::from_iter(whole.parts.iter().map(|part| part.meshes.len()));
        if !counts.starts_with(&self.counts) {
            visibility.hidden.clear();
        }
        let inspection = match isolated {
            _ if !visibility.hides_any() => whole.clone(),
            Some(only) => Arc::new(whole.showing(|part, mesh| (part, mesh) == only)),
            None => Arc::new(whole.showing(|part, mesh| !visibility.is_hidden(part, mesh))),
        };
        let (of, under) = (Arc::downgrade(whole), (visibility.clone(), isolated));
        *self = Self { bounds: inspection.bounds(), inspection, of, under, counts };
    }
}
