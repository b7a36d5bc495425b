//! Exporting in two steps, so that the user can read what a format will lose before anything is written.

pub mod bake;
mod elements;

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use glam::{Mat4, Vec3, Vec4};

use super::{Format, buffers, code, file, gltf, obj, ply, raw, renderdoc, stl, vtk};
use crate::assembly::{Api, Outcome, pieces};
use crate::error::{Error, ErrorKind};
use crate::mesh::{Draw, FACET_NORMALS, MAX_VERTICES, Mesh, Scene, TooLarge, Topology, within};
use crate::named::{Named, named_enum};
use crate::words::quoted;

pub use elements::Elements;

named_enum! {
    pub enum UpAxis {
        /// As glTF, and as stripscope shows it.
        Y = "y", "Y up";
        /// As Blender, Unreal and most CAD.
        Z = "z", "Z up";
    }
}

named_enum! {
    pub enum Handedness {
        /// Counter-clockwise triangles face the viewer.
        Right = "right", "Right-handed";
        /// Depth is negated and the winding reversed, so clockwise triangles face the viewer.
        Left = "left", "Left-handed";
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ExportOptions {
    /// Attributes to leave out, by name.
    pub without: BTreeSet<String>,
    pub up: UpAxis,
    pub handedness: Handedness,
    /// Whose draw calls source code gets.
    pub api: Api,
    /// A strip layout was asked for. PLY gets tristrips only then, because many tools misread them.
    pub wants_strips: bool,
}

impl Default for ExportOptions {
    fn default() -> Self {
        Self {
            without: BTreeSet::new(),
            up: UpAxis::Y,
            handedness: Handedness::Right,
            api: Api::OpenGl,
            wants_strips: false,
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("{} cannot hold {}; mend it, or keep it as it is in the buffers format (.json)", .0.label(), .1)]
    Forbidden(Format, String),
    #[error("{} needs positions, and this mesh has indices only; use the buffers format (.json) or source code", .0.label())]
    Unplaced(Format),
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
}

impl From<Refusal> for Error {
    fn from(cause: Refusal) -> Self {
        let kind = match cause {
            Refusal::Forbidden(..) => ErrorKind::BrokenMesh,
            Refusal::Unplaced(_) => ErrorKind::Unrepresentable,
            Refusal::TooLarge(_) => ErrorKind::TooLarge,
        };
        Self::new(kind, cause)
    }
}

/// Meshes made ready for one format.
pub struct Export {
    format: Format,
    meshes: Vec<Mesh>,
    options: ExportOptions,
    /// What the file will not hold.
    pub losses: BTreeSet<String>,
}

impl Export {
    pub fn plan(scene: &Scene, format: Format, options: &ExportOptions) -> Result<Self, Refusal> {
        let mut export = Self { format, meshes: Vec::new(), options: options.clone(), losses: BTreeSet::new() };
        let is_gltf = matches!(format, Format::Glb | Format::Gltf);
        let keeps_transforms =
            |mesh: &Mesh| format == Format::Buffers || is_gltf && mesh.transforms.iter().all(|t| gltf::holds(*t));
        let copies = |mesh: &Mesh| if keeps_transforms(mesh) { 1 } else { mesh.placements().len() as u64 };
        within(
            scene.meshes.iter().map(|mesh| copies(mesh) * mesh.vertices.len().max(1) as u64).sum(),
            MAX_VERTICES,
            "vertices",
        )?;

        let axes = options.axes();
        for mesh in &scene.meshes {
            export.check(mesh)?;
            let mut mesh = mesh.clone();
            export.choose_attributes(&mut mesh);
            export.note_draws(&mesh);
            if keeps_transforms(&mesh) {
                let turned = |&transform: &Mat4| {
                    if axes == Mat4::IDENTITY { transform } else { axes * transform * axes.transpose() }
                };
                export.meshes.push(Mesh {
                    transforms: mesh.transforms.iter().map(turned).collect(),
                    ..bake::baked(&mesh, axes)
                });
            } else {
                export.lose(!mesh.transforms.is_empty(), "Transforms are baked into the vertices.");
                export.meshes.extend(mesh.placements().iter().map(|&transform| bake::baked(&mesh, axes * transform)));
            }
            export.lose(mesh.texture.is_some() && !is_gltf, "Textures are left out.");
        }
        export.lose(
            is_gltf && axes != Mat4::IDENTITY,
            "glTF is Y up and right-handed; other readers will show these axes as they are.",
        );
        if matches!(format, Format::Ply | Format::Stl | Format::Vtk | Format::Csv) {
            export.lose(export.meshes.len() > 1, "The meshes become one, with the attributes that all of them have.");
            export.meshes = vec![bake::merged(std::mem::take(&mut export.meshes))];
        }
        Ok(export)
    }

    fn lose(&mut self, applies: bool, loss: &str) {
        if applies {
            self.losses.insert(loss.into());
        }
    }

    /// Whether the format is the buffers themselves, and so holds any mistake.
    fn is_literal(&self) -> bool {
        matches!(self.format, Format::Buffers | Format::Raw | Format::C | Format::Rust | Format::JavaScript)
    }

    fn check(&self, mesh: &Mesh) -> Result<(), Refusal> {
        if self.is_literal() {
            return Ok(());
        }
        if mesh.vertices.unplaced {
            return Err(Refusal::Unplaced(self.format));
        }
        let forbid = |what: String| Err(Refusal::Forbidden(self.format, what));
        for (id, draw) in mesh.numbered_draws() {
            let stream = mesh.stream(draw);
            if let Some(slot) =
                pieces(&stream).flatten().find(|&slot| stream.vertex(slot) as usize >= mesh.vertices.len())
            {
                return forbid(format!(
                    "the index {} in slot {slot} of draw {id}, which names no vertex",
                    stream.value(slot)
                ));
            }
        }
        if let Some(vertex) = mesh.vertices.positions.iter().position(|position| !position.is_finite()) {
            return forbid(format!(
                "vertex {vertex}, which is not at a finite position (edit it if no triangle needs it)"
            ));
        }
        if mesh.transforms.iter().all(Mat4::is_finite) {
            Ok(())
        } else {
            forbid("a transform that is not finite".into())
        }
    }

    fn choose_attributes(&mut self, mesh: &mut Mesh) {
        let is_gltf = matches!(self.format, Format::Glb | Format::Gltf);
        let mut dropped = self.options.without.clone();
        for (name, width, values) in
            mesh.vertices.attributes().filter(|a| a.0 != "positions" && !self.options.without.contains(a.0))
        {
            let is_color = mesh.vertices.is_color(name);
            let has_zero = || values.as_chunks().0.iter().any(|normal| Vec3::from(*normal).try_normalize().is_none());
            let reason = match self.format {
                Format::Stl if name != FACET_NORMALS => "STL has positions only",
                Format::Obj if !(is_color || ["normals", "uvs"].contains(&name)) => "OBJ has no such attribute",
                _ if is_gltf && (width > 4 || !values.iter().all(|value| value.is_finite())) => {
                    "glTF forbids its values"
                }
                _ if is_gltf && name == "normals" && has_zero() => "glTF forbids normals of no length",
                _ => continue,
            };
            self.losses.insert(format!("The attribute {} is left out: {reason}.", quoted(name)));
            dropped.insert(name.into());
        }
        if mesh.vertices.attributes().any(|(name, ..)| dropped.contains(name)) {
            let vertices = Arc::make_mut(&mut mesh.vertices);
            vertices.normals.take_if(|_| dropped.contains("normals"));
            vertices.uvs.take_if(|_| dropped.contains("uvs"));
            vertices.extras.retain(|extra| !dropped.contains(&extra.name));
        }
        if is_gltf && !mesh.vertices.normals.iter().flatten().all(|normal| normal.is_normalized()) {
            self.lose(true, "Normals are made unit length, as glTF requires.");
            for normal in Arc::make_mut(&mut mesh.vertices).normals.iter_mut().flatten() {
                *normal = normal.normalize();
            }
        }
    }

    fn note_draws(&mut self, mesh: &Mesh) {
        let (format, label) = (self.format, self.format.label());
        for draw in &mesh.draws {
            let stream = mesh.stream(draw);
            let is_cut_off = draw.count.is_some_and(|count| count as usize > stream.slots.len());
            self.lose(
                is_cut_off && format != Format::Buffers && format != Format::Raw,
                "A count that passes its buffer's end is cut off there.",
            );
            self.losses.extend(match (format, draw.topology) {
                (Format::C | Format::Rust | Format::JavaScript, _) => {
                    let verdict =
                        Some(self.options.api.judge(mesh, draw)).filter(|verdict| verdict.outcome != Outcome::Same);
                    verdict.map(|verdict| {
                        format!("{} will not draw this as shown. {}", self.options.api.label(), verdict.why)
                    })
                }
                _ if self.is_literal() => None,
                (Format::Glb | Format::Gltf, _) => gltf_loss(mesh, draw).map(String::from),
                (Format::Csv, _) => {
                    Some("A CSV has one row for each slot, and does not record topology or draws.".into())
                }
                (Format::Ply, Topology::Strip) if !self.options.wants_strips => {
                    Some("Strips are written as a list; choose a strip layout to get tristrips.".into())
                }
                (Format::Obj | Format::Stl, Topology::Strip) => {
                    Some(format!("{label} has no strips: they are written as a list."))
                }
                (_, Topology::Fan) => Some(format!("{label} has no fans: they are written as a list.")),
                (Format::Stl, Topology::List) => {
                    draw.buffer.map(|_| "STL has no indices: vertices are repeated.".into())
                }
                (Format::Stl, _) => Some("Lines and points are left out.".into()),
                (Format::Ply, Topology::Points) => Some("PLY has no point draws: only their vertices are kept.".into()),
                _ => None,
            });
        }
    }

    pub fn write_to(&self, out: &mut dyn Write) -> io::Result<()> {
        match self.format {
            Format::Glb | Format::Gltf => gltf::write(out, &self.meshes, self.format == Format::Glb),
            Format::Obj => obj::write(out, &self.meshes),
            Format::Ply => ply::write(out, &self.meshes[0], self.options.wants_strips),
            Format::Stl => stl::write(out, &self.meshes[0]),
            Format::Vtk => vtk::write(out, &self.meshes[0]),
            Format::Buffers => buffers::write(out, &self.meshes),
            Format::Raw => raw::described::write_data(out, &self.meshes),
            Format::Csv => renderdoc::write(out, &self.meshes[0]),
            Format::C | Format::Rust | Format::JavaScript => {
                code::write(out, &self.meshes, self.format, self.options.api)
            }
        }
    }

    /// Replaces the file whole or not at all. Raw buffers get their description beside them.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        let describe = |out: &mut dyn Write| raw::described::write_description(out, &self.meshes);
        let written = file::replace(path, |out| {
            self.write_to(out)?;
            // Inside, so that data that cannot be described does not replace the old data either.
            if self.format == Format::Raw {
                out.flush().and_then(|()| file::replace(&raw::described::sidecar_of(path), describe))
            } else {
                Ok(())
            }
        });
        written.map_err(|error| Error::io(path, error))
    }
}

fn gltf_loss(mesh: &Mesh, draw: &Draw) -> Option<&'static str> {
    let stream = mesh.stream(draw);
    if draw.buffer.is_none() && stream.slots.len() < mesh.vertices.len() {
        Some("glTF cannot draw part of its vertices unindexed, so such draws get indices.")
    } else if draw.base_vertex != 0 {
        Some("glTF has no base vertex, so it is added to the indices.")
    } else if draw.restart.is_some_and(|restart| stream.indices().contains(&restart)) && draw.topology != Topology::List
    {
        Some("Restarts use EXT_mesh_primitive_restart; readers without it see a primitive for each strip.")
    } else {
        None
    }
}

impl ExportOptions {
    fn axes(&self) -> Mat4 {
        let mirror = if self.handedness == Handedness::Left {
            Mat4::from_scale(Vec3::new(1.0, 1.0, -1.0))
        } else {
            Mat4::IDENTITY
        };
        let upright =
            if self.up == UpAxis::Z { Mat4::from_cols(Vec4::X, Vec4::Z, Vec4::NEG_Y, Vec4::W) } else { Mat4::IDENTITY };
        upright * mirror
    }
}
