//! glTF 2.0 and GLB. Within one glTF mesh, primitives that share their vertex accessors are one mesh.

mod compressed;
mod data;
mod nodes;
mod schema;
mod write;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

use data::Data;
use schema::{GltfMesh, Primitive, Root, entry};
pub use write::{holds, write};

use super::scan::{ByteOrder, Scalar, decoded};
use super::{Place, Problem};
use crate::mesh::{BufferId, COLORS, Draw, IndexType, MAX_VERTICES, Mesh, Scene, Texture, Topology, Vertices, within};
use crate::words::quoted;

/// By mode number.
const MODES: [Topology; 7] = [
    Topology::Points,
    Topology::Lines,
    Topology::LineLoop,
    Topology::LineStrip,
    Topology::List,
    Topology::Strip,
    Topology::Fan,
];
/// By width.
const SHAPES: [&str; 4] = ["SCALAR", "VEC2", "VEC3", "VEC4"];

pub fn read(bytes: &[u8], folder: &Path) -> Result<Scene, Problem> {
    let (json, binary_chunk) = if bytes.starts_with(b"glTF") { chunks(bytes)? } else { (bytes, None) };
    let json = decoded(json);
    let root: Root = serde_json::from_slice(json.strip_suffix(&[0]).unwrap_or(&json))?;
    if !root.asset.version.starts_with('2') {
        return Err(format!("this is glTF {}, and only version 2 opens", quoted(&root.asset.version)).into());
    }
    let mut reader = Reader {
        root: &root,
        data: Data::new(&root, folder, binary_chunk),
        notes: BTreeSet::new(),
        textures: HashMap::new(),
    };
    let mut meshes = Vec::new();
    for (i, transforms) in nodes::placements(&root, &reader.data)?.into_iter().enumerate() {
        let transforms = if transforms == [glam::Mat4::IDENTITY] { Vec::new() } else { transforms };
        for mesh in reader.meshes(&root.meshes[i]).map_err(|cause| format!("mesh {i}: {cause}"))? {
            reader.data.spend(size_of_val(&transforms[..]))?;
            meshes.push(Mesh { transforms: transforms.clone(), ..mesh });
        }
    }
    Ok(Scene { meshes, notes: Vec::from_iter(reader.notes), files: reader.data.files.take(), ..Scene::default() })
}

/// A GLB's JSON chunk and its binary chunk.
fn chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), Problem> {
    let cut_short =
        |at: usize| Problem::at(Place::Byte(at), format!("the file ends too early, after {} bytes", bytes.len()));
    let word = |at: usize| {
        bytes
            .get(at..at + 4)
            .map(|word| Scalar::U32.read(word, ByteOrder::Little) as usize)
            .ok_or_else(|| cut_short(at))
    };
    if word(4)? != 2 {
        return Err(Problem::at(Place::Byte(4), format!("this is GLB version {}, and only version 2 opens", word(4)?)));
    }
    let (length, mut at, mut chunks) = (word(8)?, 12, Vec::new());
    while at < length && chunks.len() < 2 {
        let end = (at + 8).saturating_add(word(at)?);
        chunks.push(bytes.get(at + 8..end).ok_or_else(|| cut_short(at))?);
        at = end;
    }
    Ok((chunks.first().ok_or_else(|| cut_short(12))?, chunks.get(1).copied()))
}

struct Reader<'a> {
    root: &'a Root,
    data: Data<'a>,
    notes: BTreeSet<String>,
    textures: HashMap<u64, Option<Arc<Texture>>>,
}

impl Reader<'_> {
    fn meshes(&mut self, source: &GltfMesh) -> Result<Vec<Mesh>, String> {
        let restarts_anywhere = self.root.extensions_used.iter().any(|name| name == "KHR_mesh_primitive_restart");
        // A restart group stands in for its primitives, at the place of the first.
        let groups = source.extensions.restart.iter().flat_map(|restart| &restart.primitive_groups);
        let grouped: HashMap<usize, Option<usize>> = groups
            .flat_map(|g| g.primitives.iter().enumerate().map(|(i, &p)| (p, (i == 0).then_some(g.indices))))
            .collect();

        let mut meshes: Vec<Mesh> = Vec::new();
        let mut by_attributes = BTreeMap::new();
        let mut buffers: HashMap<(usize, usize), BufferId> = HashMap::new();
        for (i, primitive) in source.primitives.iter().enumerate().filter(|(i, _)| grouped.get(i) != Some(&None)) {
            if !primitive.attributes.contains_key("POSITION") {
                self.notes.insert("Left out primitives that have no POSITION.".into());
                continue;
            }
            if !primitive.targets.is_empty() {
                self.notes.insert("Morph targets are not applied.".into());
            }
            let draco = primitive.extensions.draco.as_ref();
            let key = (&primitive.attributes, draco.map(|draco| draco.buffer_view));
            let at = *by_attributes.entry(key).or_insert(meshes.len());
            if at == meshes.len() {
                meshes.push(Mesh { name: source.name.clone(), ..self.vertices(primitive)? });
            }
            let mesh = &mut meshes[at];
            mesh.texture = mesh.texture.take().or_else(|| self.texture(primitive));

            let mut draw = Draw::new(*entry(&MODES, primitive.mode.unwrap_or(4), "primitive mode")?);
            let group = grouped.get(&i).copied().flatten();
            if draco.is_some() {
                draw.topology = Topology::List;
                draw.buffer = Some(BufferId(0));
            } else if let Some(accessor) = group.or(primitive.indices) {
                let id = *buffers.entry((at, accessor)).or_insert(BufferId::new(mesh.buffers.len()));
                if id.index() == mesh.buffers.len() {
                    mesh.buffers.push(Arc::new(self.data.indices(accessor)?));
                }
                let is_list = matches!(draw.topology, Topology::List | Topology::Lines | Topology::Points);
                let restarts = group.is_some() || restarts_anywhere && !is_list;
                draw.buffer = Some(id);
                draw.restart = restarts.then(|| mesh.buffers[id.index()].index_type.largest());
            }
            mesh.draws.push(draw);
        }
        Ok(meshes)
    }

    /// A mesh with the primitive's vertices and, from Draco, its indices.
    fn vertices(&mut self, primitive: &Primitive) -> Result<Mesh, String> {
        let extension = primitive.extensions.draco.as_ref();
        let draco = extension.map(|draco| compressed::Draco::decode(self.data.view(draco.buffer_view)?)).transpose()?;
        let declared = entry(&self.root.accessors, primitive.attributes["POSITION"], "accessor")?.count;
        let count = draco.as_ref().map_or(declared, |draco| draco.vertex_count() as u64);
        let count = within(count, MAX_VERTICES, "vertices").map_err(|error| error.to_string())?;

        let mut vertices = Vertices::default();
        for (name, &index) in &primitive.attributes {
            let (width, values) = match draco.as_ref().zip(extension.and_then(|draco| draco.attributes.get(name))) {
                None => self.data.numbers(index)?,
                Some((draco, &id)) => {
                    let accessor = entry(&self.root.accessors, index, "accessor")?;
                    let width = data::width(accessor)?;
                    self.data.spend(4 * count * width)?;
                    let mut values = draco.numbers(id, width)?;
                    data::normalise(accessor, &mut values).map(|()| (width, values))?
                }
            };
            if values.len() != count * width {
                return Err(format!(
                    "accessor {index}: {} has {} elements for {count} positions",
                    quoted(name),
                    values.len() / width
                ));
            }
            match (name.as_str(), width) {
                ("POSITION", 3) => vertices.positions = Vertices::vectors(values),
                ("POSITION", _) => return Err(format!("accessor {index}: POSITION must be VEC3")),
                ("NORMAL", 3) => vertices.normals = Some(Vertices::vectors(values)),
                ("TEXCOORD_0", 2) => vertices.uvs = Some(Vertices::vectors(values)),
                ("COLOR_0", _) => vertices.add_extra(COLORS, width, values),
                _ => vertices.add_extra(name, width, values),
            }
        }
        let mut mesh = Mesh::new("", vertices);
        if let Some(draco) = draco {
            self.notes
                .insert("Draco reorders: vertices and triangles are in the decoder's order, not the author's.".into());
            mesh.add_buffer(IndexType::for_vertices(count), draco.indices());
        }
        Ok(mesh)
    }

    /// The base-colour image. One that cannot be had is a note.
    fn texture(&mut self, primitive: &Primitive) -> Option<Arc<Texture>> {
        let looks = &self.root.looks;
        let texture =
            looks["materials"][primitive.material?]["pbrMetallicRoughness"]["baseColorTexture"]["index"].as_u64()?;
        let index = looks["textures"][texture as usize]["source"].as_u64()?;
        let load = || {
            let image = &looks["images"][index as usize];
            let bytes = match (image["uri"].as_str(), image["bufferView"].as_u64()) {
                (Some(uri), _) => self.data.fetch(uri),
                (None, Some(view)) => {
                    self.data.view(view as usize).and_then(|b| self.data.spend(b.len()).map(|()| b.to_vec()))
                }
                (None, None) => Err("it has no data".into()),
            };
            let bytes = bytes.inspect_err(|cause| _ = self.notes.insert(format!("Image {index} is missing: {cause}.")));
            Some(Arc::new(Texture::new(format!("image {index}"), bytes.ok()?)))
        };
        self.textures.entry(index).or_insert_with(load).clone()
    }
}
