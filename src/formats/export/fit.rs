//! Fits meshes to what a format can hold, and says what that costs.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::Mat4;

use super::capacity::{Capacity, Draws, Fate, Materials, Transforms, fate, stored_as};
use super::{ExportOptions, ExportPart, Losses, names};
use crate::assembly::Outcome;
use crate::formats::{Format, gltf};
use crate::mesh::bake::{UvBaking, bake_texture_transforms, baked, merged};
use crate::mesh::{
    Attribute, Draw, Material, MaterialHome, Mesh, Semantic, Topology, VertexFormat, Vertices,
};
use crate::named::Named;
use crate::words::quoted;

/// The formats that each attribute came in, to tell which have changed.
#[derive(Clone, Default)]
struct Given(BTreeMap<Semantic, Vec<VertexFormat>>);

impl Given {
    fn add(&mut self, semantic: &Semantic, format: VertexFormat) {
        let formats = self.0.entry(semantic.clone()).or_default();
        if !formats.contains(&format) {
            formats.push(format);
        }
    }
}

pub struct Fitter<'a> {
    format: Format,
    capacity: Capacity,
    options: &'a ExportOptions,
    losses: &'a mut Losses,
    meshes: Vec<(Mesh, Given)>,
}

/// Whether a mesh's placements can be written as they are.
pub fn keeps_transforms(format: Format, mesh: &Mesh) -> bool {
    match Capacity::of(format).transforms {
        Transforms::Baked => false,
        Transforms::Nodes => {
            mesh.transforms.iter().all(|&transform| gltf::node_can_have(transform))
        }
        Transforms::Matrices => true,
    }
}

impl<'a> Fitter<'a> {
    pub fn new(format: Format, options: &'a ExportOptions, losses: &'a mut Losses) -> Self {
        Self { format, capacity: Capacity::of(format), options, losses, meshes: Vec::new() }
    }

    /// The opening of the sentence that lists what is left out for want of a place.
    fn left_out(&self) -> String {
        format!("Left out of the {}", self.format.noun())
    }

    pub fn add_part(&mut self, part: &ExportPart) {
        for item in &part.remainder.items {
            self.losses.list(self.left_out(), item);
        }
        if part.remainder.names_meshes && !self.capacity.meshes {
            self.losses.list(self.left_out(), "the names of meshes");
        }
        for mesh in &part.meshes {
            self.add_mesh(part.placed(mesh));
        }
    }

    fn add_mesh(&mut self, mut mesh: Mesh) {
        let given = self.choose_attributes(&mut mesh);
        self.note_names(&mesh);
        self.fit_materials(&mut mesh);
        for draw in &mut mesh.draws {
            // The file holds only the vertices that we have, so its draws need the whole base
            // vertex.
            draw.origin = draw.origin.renumbered();
        }
        for draw in &mesh.draws {
            self.note_draw(&mesh, draw);
        }
        let axes = self.options.axes();
        if keeps_transforms(self.format, &mesh) {
            let turned = |&own: &Mat4| {
                if axes == Mat4::IDENTITY { own } else { axes * own * axes.transpose() }
            };
            let transforms = mesh.transforms.iter().map(turned).collect();
            self.meshes.push((Mesh { transforms, ..baked(&mesh, axes) }, given));
        } else {
            if !mesh.transforms.is_empty() {
                self.losses.say("Transforms are baked into the vertices.");
            }
            for &transform in mesh.placements() {
                self.meshes.push((baked(&mesh, axes * transform), given.clone()));
            }
        }
    }

    fn choose_attributes(&mut self, mesh: &mut Mesh) -> Given {
        let mut given = Given::default();
        Arc::make_mut(&mut mesh.vertices).retain(|attribute| {
            if self.options.leaves_out(&attribute.semantic) {
                return false;
            }
            if attribute.semantic.is_morph() && !self.capacity.morph_targets {
                self.losses.list(self.left_out(), "morph targets");
                return false;
            }
            if stored_as(self.format, attribute).is_none() {
                let opening = format!("Attributes left out of the {}", self.format.noun());
                self.losses.list(opening, quoted(attribute.name()));
                return false;
            }
            given.add(&attribute.semantic, attribute.format);
            true
        });
        given
    }

    fn note_names(&mut self, mesh: &Mesh) {
        let used = BTreeSet::from_iter(mesh.draws.iter().filter_map(|draw| draw.origin.name));
        let is_own_name = |name: &String| *name == mesh.name && self.capacity.meshes;
        if !self.capacity.draw_names && !mesh.draw_names.iter().all(is_own_name) {
            self.losses.list(self.left_out(), "the names of draws");
        } else if self.capacity.draw_names && used.len() < mesh.draw_names.len() {
            self.losses.say("The layout has joined draws, which leaves out their names.");
        }
        let label = |draw: &Draw| (draw.origin.name, draw.origin.material);
        let triangle_draws =
            Vec::from_iter(mesh.draws.iter().filter(|draw| draw.topology.has_triangles()));
        let joins = |pair: &[&Draw]| match self.capacity.draws {
            // Each strip is a cell of its own there.
            Draws::Joined => {
                pair.iter().any(|draw| draw.topology != Topology::Strip)
                    || self.format != Format::Vtk
            }
            Draws::Groups => label(pair[0]) == label(pair[1]),
            Draws::Calls => false,
        };
        if triangle_draws.windows(2).any(joins) {
            self.losses.list(self.left_out(), "the borders between draws");
        }
    }

    fn fit_materials(&mut self, mesh: &mut Mesh) {
        let is_held = |material: &Arc<Material>| match self.capacity.materials {
            Materials::None => false,
            Materials::Libraries => matches!(material.home, MaterialHome::Libraries(_)),
            Materials::Embedded => true,
        };
        if mesh.used_materials().all(is_held) {
            return;
        }
        let has_textures = mesh.used_materials().any(|material| material.texture.is_some());
        self.losses.list(
            self.left_out(),
            if has_textures { "materials with their textures" } else { "materials" },
        );
        // Matrices keep the vertices as they are stored, so the uvs stay too.
        if self.capacity.transforms == Transforms::Matrices {
            if mesh
                .used_materials()
                .any(|material| material.mapping.texture_from_uv != glam::Affine2::IDENTITY)
            {
                self.losses.list(self.left_out(), "the texture transforms that the uvs need");
            }
            return;
        }
        match bake_texture_transforms(mesh) {
            UvBaking::NothingToDo => {}
            UvBaking::Done => self.losses.say("Texture transforms are baked into the uvs."),
            UvBaking::Conflict => self.losses.say(
                "Texture transforms are baked into the uvs; a vertex that two materials share gets \
                 the first one's.",
            ),
        }
    }

    fn note_draw(&mut self, mesh: &Mesh, draw: &Draw) {
        let (label, stream) = (self.format.label(), mesh.stream(draw));
        let is_cut_off = draw.count.is_some_and(|count| count as usize > stream.slots.len());
        if is_cut_off && !matches!(self.format, Format::Buffers | Format::Raw) {
            self.losses.say("A count that passes its buffer's end is cut off there.");
        }

        if !self.capacity.is_literal && self.format != Format::Csv && mesh.has_left_over(draw) {
            self.losses.list(self.left_out(), "slots that complete no primitive");
        }
        let kind = match draw.topology {
            Topology::List => "lists",
            Topology::Strip => "strips",
            Topology::Fan => "fans",
            Topology::Points => "points",
            Topology::Lines => "lines",
            Topology::LineStrip => "line strips",
            Topology::LineLoop => "line loops",
        };
        match fate(self.format, draw.topology) {
            Fate::Kept => {}
            Fate::OnRequest if self.options.wants_strips => {}
            Fate::OnRequest => self
                .losses
                .say("Strips are written as a list; choose a strip layout to get tristrips."),
            Fate::AsList => {
                self.losses.say(format!("{label} has no {kind}: they are written as a list."))
            }
            Fate::OnlyVertices => {
                self.losses.say(format!("{label} has no {kind}: only their vertices are kept."))
            }
            Fate::Dropped => self.losses.list(self.left_out(), kind),
        }
        match self.format {
            Format::C | Format::Rust | Format::JavaScript => {
                let (api, verdict) = (self.options.api, self.options.api.judge(mesh, draw));
                if verdict.outcome != Outcome::Same {
                    self.losses.say(format!(
                        "{} will not draw this as shown. {}",
                        api.label(),
                        verdict.why
                    ));
                }
            }
            Format::Csv => self
                .losses
                .say("A CSV has one row for each slot, and records no topology or unused vertex."),
            Format::Stl if draw.buffer.is_some() => {
                self.losses.say("STL has no indices: vertices are repeated.")
            }
            Format::Stl | Format::Obj | Format::Ply | Format::Vtk => {}
            Format::Glb | Format::Gltf | Format::Buffers | Format::Raw => {}
        }
    }

    /// The meshes as the format's writer takes them.
    pub fn finish(mut self) -> Vec<Mesh> {
        let mut meshes = std::mem::take(&mut self.meshes);
        if !self.capacity.meshes {
            meshes = vec![self.merge(meshes)];
        }
        for (mesh, given) in &mut meshes {
            let mut vertices = Vertices::unplaced(mesh.vertices.len());
            for attribute in mesh.vertices.attributes() {
                if let Some(converted) = self.convert(attribute, given) {
                    vertices.set(converted);
                }
            }
            mesh.vertices = Arc::new(names::renamed(&vertices, self.format, self.losses));
        }
        meshes.into_iter().map(|(mesh, _)| mesh).collect()
    }

    fn merge(&mut self, meshes: Vec<(Mesh, Given)>) -> (Mesh, Given) {
        if meshes.len() > 1 {
            self.losses.say("The meshes become one.");
        }
        let mut all = Given::default();
        for (semantic, formats) in meshes.iter().flat_map(|(_, given)| &given.0) {
            formats.iter().for_each(|&format| all.add(semantic, format));
        }
        let whole = merged(meshes.into_iter().map(|(mesh, _)| mesh).collect());
        for semantic in all.0.keys().filter(|own| whole.attribute(own).is_none()) {
            self.losses
                .list("Left out, since not every mesh has them", quoted(semantic.to_string()));
        }
        (whole, all)
    }

    fn convert(&mut self, attribute: &Attribute, given: &Given) -> Option<Attribute> {
        let (name, label) = (quoted(attribute.name()), self.format.label());
        if self.options.packing.is_some() {
            // The declaration has the last word on formats, and says what that costs.
            return Some(attribute.with_v_up(false));
        }
        let format = stored_as(self.format, attribute)?;
        let mut converted = attribute.clone();
        if format.width != attribute.format.width {
            converted = converted.with_width(format.width);
        }
        if format.width < attribute.format.width {
            self.losses.list(self.left_out(), format!("the fourth number of {name}"));
        }
        if converted.format != format {
            if !format.holds(converted.values()) {
                self.losses.list(
                    format!("Rounded to 32-bit floats, since {label} has nothing wider for them"),
                    &name,
                );
            }
            converted = converted.with_values(format, converted.values());
        }
        if converted.semantic == Semantic::UVS {
            converted = converted.with_v_up(self.capacity.v_up);
        }
        if matches!(self.format, Format::Glb | Format::Gltf) {
            converted = gltf::with_legal_values(converted, self.losses)?;
        }
        if self.format == Format::Stl && converted.semantic == Semantic::FacetNormal {
            self.losses.say("Facet normals are computed afresh from the corners.");
        }
        if self.format == Format::Ply && format.width > 1 && !names::is_usual(&converted.semantic) {
            self.losses.list("Split into a property for each number", &name);
        }
        for given in given.0.get(&attribute.semantic).into_iter().flatten() {
            let is_same = (given.scalar, given.encoding)
                == (converted.format.scalar, converted.format.encoding);
            if self.capacity.vertex_formats && !is_same {
                self.losses.list("Stored as floats", format!("{name} from {given}"));
            } else if !self.capacity.vertex_formats && !given.is_float32() {
                self.losses
                    .list("Written as text, without their formats", format!("{name} from {given}"));
            }
        }
        Some(converted)
    }
}
