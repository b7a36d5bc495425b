//! A part's meshes as the comparison of layouts takes them.

use std::borrow::Cow;

use rayon::prelude::*;

use super::PartView;
use crate::analysis::Census;
use crate::analysis::captured::drawn_part;
use crate::layout::compare::{Depth, Entry, Measures, Row};
use crate::layout::{Hints, LayoutError, LayoutOptions, Subject};
use crate::mesh::Mesh;
use crate::progress::Progress;

/// What all rows of a comparison start from.
pub struct Contestants<'a> {
    meshes: Vec<(Cow<'a, Mesh>, Census, Depth)>,
    hints: &'a Hints,
}

impl<'a> Contestants<'a> {
    pub fn of(part: &'a PartView) -> Self {
        let depths = Depth::Full.among(part.base.iter().map(|mesh| mesh.vertices.len()));
        let prepare = |(mesh, depth): (&'a Mesh, Depth)| {
            // The rest of a captured draw's buffers would count against it as built.
            let mesh = match part.capture {
                Some(_) => Cow::Owned(drawn_part(mesh, &Census::new(mesh))),
                None => Cow::Borrowed(mesh),
            };
            let census = Census::new(&mesh);
            (mesh, census, depth)
        };
        Self { meshes: part.base.par_iter().zip(depths).map(prepare).collect(), hints: &part.hints }
    }

    /// Measures one row over all meshes.
    pub fn measure(
        &self,
        entry: Entry,
        shared: &LayoutOptions,
        cache_size: u32,
        progress: &Progress,
    ) -> Result<Row, LayoutError> {
        let of_mesh = |(mesh, census, depth): &(Cow<Mesh>, Census, Depth)| {
            progress.check()?;
            let built =
                Subject { mesh, census, hints: self.hints }.build(entry, shared, progress)?;
            Ok(Measures::of(&built, &Census::new(&built), cache_size, *depth))
        };
        let each: Result<Vec<_>, LayoutError> = self.meshes.par_iter().map(of_mesh).collect();
        Ok(Row { entry, measures: each?.iter().sum() })
    }
}
