//! Checks a dump's declaration against its file, and writes the one that fits.

use super::column::Column;
use super::misread::{self, Correction, LONGEST_STRIDE};
use super::sample::Sample;
use super::{normals, uvs};
use crate::assembly::{Assembly, repeats_index};
use crate::error::Error;
use crate::formats::file;
use crate::formats::raw::RawDump;
use crate::mesh::{Mesh, Semantic};
use crate::progress::Progress;

/// A header of this many bytes may have been forgotten, or counted twice.
const REACH: usize = 4096;
/// The most of a file that is read to check a declaration. Past it, the first vertices stand for
/// all.
const MOST_BYTES: usize = 32 << 20;

/// What is wrong with a declaration.
#[derive(Clone, Debug)]
pub struct Misdeclared {
    pub message: String,
    pub summary: String,
    pub mended: RawDump,
    /// Uvs can be anything, so a fault in them is only ever likely.
    pub is_sure: bool,
}

/// The bytes around one stream of a dump.
struct Window<'a> {
    dump: &'a RawDump,
    stream: usize,
    start: usize,
    bytes: Vec<u8>,
}

/// `mesh` is what `dump` gave.
pub fn misdeclared(
    dump: &RawDump,
    mesh: &Mesh,
    progress: &Progress,
) -> Result<Option<Misdeclared>, Error> {
    let stream = dump.declaration.position().0;
    let Some(path) = dump.file_of(stream).filter(|_| dump.indices.file.is_some()) else {
        return Ok(None);
    };
    let most_vertices = dump.count.unwrap_or(usize::MAX).min(MOST_BYTES / LONGEST_STRIDE);
    let is_usable = |corners: &[u32; 3]| {
        let is_index =
            |&own: &u32| (own as usize) < most_vertices && own != dump.indices.index_type.largest();
        !repeats_index(*corners) && corners.iter().all(is_index)
    };
    let mut triangles = Assembly::new(mesh).corners;
    triangles.retain(is_usable);
    let Some(sample) = Sample::of(&triangles) else { return Ok(None) };

    let offset = dump.declaration.streams[stream].offset;
    let start = offset.saturating_sub(REACH) / 16 * 16;
    let end = offset
        + REACH
        + (sample.lowest + sample.vertices + 1)
            * LONGEST_STRIDE.max(dump.declaration.streams[stream].stride().min(REACH));
    let bytes = file::read_part(path, start..end.min(start + 2 * MOST_BYTES))
        .map_err(|error| Error::io(path, error))?;
    let window = Window { dump, stream, start, bytes };
    let Some(declared) = window.column(&Semantic::Position) else { return Ok(None) };
    let starts = 0..declared.offset + REACH;
    Ok(match misread::of_positions(&window.bytes, &sample, declared, starts, progress)? {
        // Indices that never name vertex 0 are likelier to count from somewhere else.
        Some(correction) if correction.only_renumbers() && sample.lowest > 0 => None,
        Some(correction) => Some(window.moving_positions(correction, &sample)),
        None => {
            window.wrong_normals(declared, &sample).or_else(|| window.wrong_uvs(declared, &sample))
        }
    })
}

impl Window<'_> {
    /// Of vertex 0, if the field is in this stream.
    fn column(&self, semantic: &Semantic) -> Option<Column> {
        let declaration = &self.dump.declaration;
        let (_, field) = declaration.find(semantic).filter(|own| own.0 == self.stream)?;
        let stream = &declaration.streams[self.stream];
        let offset = stream.offset + field.offset - self.start;
        let stride = Some(stream.stride()).filter(|&stride| stride <= REACH)?;
        Some(Column { offset, stride, format: field.format, order: declaration.byte_order })
    }

    fn moving_positions(&self, correction: Correction, sample: &Sample) -> Misdeclared {
        let Correction { declared, right } = correction;
        let mut mended = self.dump.clone();
        if right.order != declared.order {
            // The indices made the surface as they are read now.
            mended.indices.byte_order =
                Some(self.dump.index_order()).filter(|&own| own != right.order);
            mended.declaration.byte_order = right.order;
        }
        let stream = &mut mended.declaration.streams[self.stream];
        let (start, nth) = (
            self.start + right.offset,
            stream.fields.iter().position(|own| own.semantic == Semantic::Position),
        );
        let nth = nth.expect("it is the position's stream");
        stream.stride = Some(right.stride);
        stream.fields[nth].format = right.format;

        // Either the position is elsewhere in its vertex, or all of the vertex is elsewhere.
        let mut rearranged = stream.clone();
        rearranged.fields[nth].offset = start.saturating_sub(stream.offset);
        let moved_normals = self.column(&Semantic::Normal).and_then(|normals| {
            let offset = (normals.offset + right.offset).checked_sub(declared.offset)?;
            Some(Column { offset, format: normals.format, ..right }.advanced(sample.lowest))
        });
        let positions = right.advanced(sample.lowest);
        let normals_follow =
            moved_normals.is_some_and(|own| normals::agree(&self.bytes, sample, positions, own));
        let may_rearrange = start >= stream.offset && rearranged.is_tidy() && !normals_follow;
        match start.checked_sub(stream.fields[nth].offset) {
            _ if may_rearrange => *stream = rearranged,
            Some(offset) => stream.offset = offset,
            None => (stream.offset, stream.fields[nth].offset) = (start, 0),
        }
        // What was declared past the true stride cannot be part of the vertex.
        let beyond = Vec::from_iter(stream.fields.extract_if(.., |own| {
            own.bytes().end > right.stride && own.semantic != Semantic::Position
        }));
        let position = stream.fields.iter_mut().find(|own| own.semantic == Semantic::Position);
        if let Some(position) = position.filter(|own| own.bytes().end > right.stride) {
            (stream.offset, position.offset, position.format.width) = (start, 0, 3);
        }
        let room = stream.room_in(self.start + self.bytes.len() - stream.offset);
        mended.count.take_if(|count| *count > room && *count <= MOST_BYTES / LONGEST_STRIDE);
        let mut summary = correction.summary("positions");
        for field in beyond {
            summary +=
                &format!(" Leave out the {}, which that stride has no room for.", field.key());
        }
        let message = correction.message("positions", "make a smooth surface");
        Misdeclared { message, summary, mended, is_sure: true }
    }

    fn wrong_normals(&self, positions: Column, sample: &Sample) -> Option<Misdeclared> {
        let declared = self.column(&Semantic::Normal)?;
        let positions = positions.advanced(sample.lowest);
        if normals::agree(&self.bytes, sample, positions, declared.advanced(sample.lowest)) {
            return None;
        }
        let (found, _) = normals::find(&self.bytes, sample, positions, &[positions.rows()])?;
        self.moving(Semantic::Normal, declared, found, sample, "stand upright on the surface")
    }

    fn wrong_uvs(&self, positions: Column, sample: &Sample) -> Option<Misdeclared> {
        let declared = self.column(&Semantic::UVS)?;
        let others = self
            .dump
            .declaration
            .fields()
            .filter(|(_, own)| ![Semantic::UVS, Semantic::Position].contains(&own.semantic));
        let others = others.filter_map(|(_, own)| self.column(&own.semantic));
        let taken = Vec::from_iter(
            [positions].into_iter().chain(others).map(|own| own.advanced(sample.lowest)),
        );
        if uvs::are_likely(&self.bytes, sample, taken[0], declared.advanced(sample.lowest)) {
            return None;
        }
        let found = uvs::find(&self.bytes, sample, &taken, &[taken[0].rows()], uvs::HIGHEST_COST)?;
        let misdeclared =
            self.moving(Semantic::UVS, declared, found, sample, "lay the surface flat")?;
        Some(Misdeclared { is_sure: false, ..misdeclared })
    }

    /// None unless the column that was found is another, and lies within the declared vertex.
    fn moving(
        &self,
        semantic: Semantic,
        declared: Column,
        found: Column,
        sample: &Sample,
        proof: &str,
    ) -> Option<Misdeclared> {
        let right =
            Column { offset: found.offset.checked_sub(sample.lowest * found.stride)?, ..found };
        let is_same = (right.offset, right.format.scalar, right.format.is_packed())
            == (declared.offset, declared.format.scalar, declared.format.is_packed());
        let correction = Correction { declared, right: Column { order: declared.order, ..right } };
        let mut mended = self.dump.clone();
        let offset = (self.start + right.offset)
            .checked_sub(mended.declaration.streams[self.stream].offset)?;
        let field = mended.declaration.field_mut(&semantic)?;
        (field.offset, field.format) = (offset, right.format);
        let what = semantic.to_string();
        let is_other = !is_same || semantic == Semantic::Normal && right.format != declared.format;
        (is_other && field.bytes().end <= right.stride).then(|| Misdeclared {
            message: correction.message(&what, proof),
            summary: correction.summary(&what),
            mended,
            is_sure: true,
        })
    }
}
