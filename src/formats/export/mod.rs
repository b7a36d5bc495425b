//! Exporting in two steps, so that the user can read what a format will lose before anything is
//! written.

mod capacity;
mod elements;
mod fit;
mod losses;
pub mod names;
mod options;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use capacity::{Capacity, Materials};
pub use elements::Elements;
use fit::{Fitter, keeps_transforms};
use glam::{DMat4, Mat4};
pub use losses::Losses;
pub use options::{ExportOptions, Handedness, UpAxis};

use super::raw::packed::{Packed, pack};
use super::{
    Format, Problem, Remainder, buffers, code, gltf, obj, output, ply, raw, renderdoc, stl, vtk,
};
use crate::error::{Error, ErrorKind};
use crate::mesh::{ByteOrder, Mesh, MeshId, TooLarge, check_limits, pieces};
use crate::named::Named;
use crate::words::printable;

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("{} cannot hold {}; mend it, or keep it as it is in the buffers format (.json)",
        .0.label(), .1)]
    Forbidden(Format, String),
    #[error("{} needs positions, and this mesh has indices only; use the buffers format (.json) or \
        source code", .0.label())]
    Unplaced(Format),
    #[error("there is nothing to write, and an empty {} would not open again", .0.noun())]
    Empty(Format),
    #[error("the glTF cannot be carried over: {0}")]
    Source(Problem),
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
    #[error(transparent)]
    Packing(Error),
}

impl From<Refusal> for Error {
    fn from(cause: Refusal) -> Self {
        let kind = match &cause {
            Refusal::Source(problem) => problem.kind,
            Refusal::Forbidden(..) => ErrorKind::BrokenMesh,
            Refusal::Unplaced(_) | Refusal::Empty(_) => ErrorKind::Unrepresentable,
            Refusal::Packing(cause) => cause.kind(),
            Refusal::TooLarge(_) => ErrorKind::TooLarge,
        };
        Self::new(kind, cause)
    }
}

/// What one source gives to an export.
#[derive(Clone, Default)]
pub struct ExportPart {
    pub meshes: Vec<Mesh>,
    pub world_from_part: DMat4,
    pub remainder: Remainder,
    /// If `meshes` is only one of the source's, which.
    pub alone: Option<MeshId>,
}

impl ExportPart {
    /// One of its meshes, with the part's place in its transforms.
    fn placed(&self, mesh: &Mesh) -> Mesh {
        if self.world_from_part == DMat4::IDENTITY {
            return mesh.clone();
        }
        let placed =
            |part_from_mesh: &Mat4| (self.world_from_part * part_from_mesh.as_dmat4()).as_mat4();
        Mesh { transforms: mesh.placements().iter().map(placed).collect(), ..mesh.unmoved() }
    }
}

/// Meshes made ready for one format.
pub struct Export {
    format: Format,
    meshes: Vec<Mesh>,
    /// For raw buffers and source code, these in place of `meshes`.
    packed: Vec<Packed>,
    /// For a glTF, the whole of it in place of `meshes`.
    document: gltf::Document,
    options: ExportOptions,
    /// What the file will not hold, or will hold otherwise than its source.
    pub losses: Vec<String>,
}

impl Export {
    /// Whether a format holds images, so that one that cannot be read would be missed.
    pub fn holds_textures(format: Format) -> bool {
        Capacity::of(format).materials == Materials::Embedded
    }

    /// Whether a format can be written in a declaration of the user's.
    pub fn can_pack(format: Format) -> bool {
        matches!(format, Format::Raw | Format::C | Format::Rust)
    }

    /// Every file that writing `format` at `path` replaces.
    pub fn targets(format: Format, path: &Path) -> Vec<PathBuf> {
        let sidecar = (format == Format::Raw).then(|| raw::described::sidecar_of(path));
        [path.to_owned()].into_iter().chain(sidecar).collect()
    }

    pub fn plan(
        parts: &[ExportPart],
        format: Format,
        options: &ExportOptions,
    ) -> Result<Self, Refusal> {
        let is_gltf = matches!(format, Format::Glb | Format::Gltf);
        // Two files cannot be merged without knowing every number in them, so only the first is
        // carried over.
        let can_carry = |part: &ExportPart| {
            let source = part.remainder.gltf.as_ref().filter(|_| is_gltf);
            source.is_some_and(|source| part.alone.is_none() || source.can_be_cut_down())
        };
        let carried = parts.iter().position(can_carry);
        let others = || {
            parts.iter().enumerate().filter(|&(nth, _)| Some(nth) != carried).map(|(_, part)| part)
        };
        let copies = |part: &ExportPart, mesh: &Mesh| {
            if keeps_transforms(format, &part.placed(mesh)) { 1 } else { mesh.placements().len() }
        };
        check_limits(
            others()
                .flat_map(|part| part.meshes.iter().map(move |mesh| (mesh, copies(part, mesh)))),
        )?;
        if !Capacity::of(format).is_literal {
            check_sound(parts, format)?;
        }

        let (mut losses, mut document) = (Losses::default(), gltf::Document::default());
        if let Some(part) = carried.map(|nth| &parts[nth]) {
            document = gltf::patched(part, options, &mut losses).map_err(Refusal::Source)?;
        }
        let mut fitter = Fitter::new(format, options, &mut losses);
        others().for_each(|part| fitter.add_part(part));
        let mut meshes = fitter.finish();
        if is_gltf {
            for mesh in meshes.drain(..) {
                document.add_mesh(&mesh, &mut losses);
            }
            if options.axes() != Mat4::IDENTITY {
                losses.say(
                    "glTF is Y up and right-handed; other readers will show these axes as \
                    they are.",
                );
            }
        }
        if would_be_empty(&meshes, format) {
            return Err(Refusal::Empty(format));
        }
        let packed = match format {
            Format::Raw | Format::C | Format::Rust | Format::JavaScript => {
                packed(std::mem::take(&mut meshes), format, options, &mut losses)
                    .map_err(Refusal::Packing)?
            }
            _ => Vec::new(),
        };
        Ok(Self {
            format,
            meshes,
            packed,
            document,
            options: options.clone(),
            losses: losses.into_sentences(),
        })
    }

    /// Replaces the file whole or not at all. Raw buffers get their description beside them.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        match self.format {
            Format::Raw => raw::described::write(path, &self.packed, self.options.packing.as_ref()),
            _ => output::replace(path, |out| self.write_to(out, path)),
        }
    }

    /// The bytes of the file at `path`, found by writing it to nowhere. For source code, those of
    /// its vertices and indices once compiled.
    pub fn size(&self, path: &Path) -> Result<u64, Error> {
        if self.format.is_source_code() {
            let packs = self.options.packing.is_some();
            return Ok(self.packed.iter().map(|own| code::data_bytes(own, packs) as u64).sum());
        }
        let mut counter = Counter(0);
        self.write_to(&mut counter, path).map_err(|cause| Error::io(path, cause))?;
        Ok(counter.0)
    }

    /// Other files are named relative to `path`.
    fn write_to(&self, out: &mut dyn Write, path: &Path) -> io::Result<()> {
        let Self { format, meshes, packed, document, options, .. } = self;
        let packing = options.packing.as_ref();
        match format {
            Format::Glb => document.write_glb(out, path),
            Format::Gltf => document.write_gltf(out, path),
            Format::Obj => obj::write(out, meshes, path),
            Format::Ply => ply::write(out, &meshes[0], options.wants_strips),
            Format::Stl => stl::write(out, &meshes[0]),
            Format::Vtk => vtk::write(out, &meshes[0]),
            Format::Buffers => buffers::write(out, meshes),
            Format::Raw => raw::described::write_data(out, packed, packing),
            Format::Csv => renderdoc::write(out, &meshes[0]),
            Format::C | Format::Rust | Format::JavaScript => {
                code::write(out, packed, *format, options.api, packing)
            }
        }
    }
}

fn packed(
    meshes: Vec<Mesh>,
    format: Format,
    options: &ExportOptions,
    losses: &mut Losses,
) -> Result<Vec<Packed>, Error> {
    let Some(packing) = &options.packing else {
        return Ok(meshes.into_iter().map(Packed::as_it_is).collect());
    };
    let packed = pack(meshes, packing, losses)?;
    if format != Format::Raw {
        let refusals =
            packed.iter().flat_map(|own| code::setup::refusals(options.api, &own.streams));
        refusals.for_each(|refusal| losses.say(refusal));
        if packing.declaration.byte_order == ByteOrder::Big {
            losses.say(
                "Source code holds numbers, which are big-endian once compiled for a big-endian \
                 machine. A .bin has the bytes themselves.",
            );
        }
    }
    Ok(packed)
}

struct Counter(u64);

impl Write for Counter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Whether the file would lack what its reader knows it by.
fn would_be_empty(meshes: &[Mesh], format: Format) -> bool {
    let has_slots = |mesh: &Mesh| {
        mesh.draws.iter().any(|draw| pieces(&mesh.stream(draw)).any(|own| !own.is_empty()))
    };
    match format {
        Format::Obj => meshes.iter().all(|mesh| mesh.vertices.len() == 0),
        Format::Raw => meshes.iter().all(|mesh| mesh.stored_bytes() == 0),
        Format::Csv => !meshes.iter().any(has_slots),
        Format::Ply | Format::Vtk => !meshes[0].vertices.has_positions(),
        Format::Glb | Format::Gltf | Format::Stl | Format::Buffers => false,
        Format::C | Format::Rust | Format::JavaScript => false,
    }
}

/// Refuses what only the buffers themselves can hold.
fn check_sound(parts: &[ExportPart], format: Format) -> Result<(), Refusal> {
    let meshes = Vec::from_iter(parts.iter().flat_map(|part| &part.meshes));
    for (nth, mesh) in meshes.iter().enumerate() {
        if !mesh.vertices.has_positions() {
            return Err(Refusal::Unplaced(format));
        }
        let Some(mut fault) = first_fault(mesh) else { continue };
        if meshes.len() > 1 {
            let label = printable(&mesh.label());
            fault += format!(", in mesh {nth} {label}").trim_end();
        }
        return Err(Refusal::Forbidden(format, fault));
    }
    Ok(())
}

fn first_fault(mesh: &Mesh) -> Option<String> {
    for (id, draw) in mesh.numbered_draws() {
        let stream = mesh.stream(draw);
        let is_lost = |&slot: &usize| stream.vertex(slot) as usize >= mesh.vertices.len();
        if let Some(slot) = pieces(&stream).flatten().find(is_lost) {
            let index = stream.value(slot);
            return Some(format!(
                "the index {index} in slot {slot} of draw {id}, which names no vertex"
            ));
        }
    }
    if let Some(vertex) = mesh.vertices.positions().iter().position(|own| !own.is_finite()) {
        return Some(format!(
            "vertex {vertex}, which is not at a finite position (edit it if no triangle needs it)"
        ));
    }
    (!mesh.transforms.iter().all(Mat4::is_finite)).then(|| "a transform that is not finite".into())
}
