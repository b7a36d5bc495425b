//! One glTF mesh as our meshes. Primitives that share their vertex accessors are the draws of one.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::attributes::semantic_of;
use super::compressed::Draco;
use super::data::Data;
use super::extensions::RESTART;
use super::schema::{DEFAULT_MODE, MODES, Primitive, as_index, entry};
use crate::error::ErrorKind;
use crate::formats::{Problem, Scene};
use crate::mesh::{
    Attribute, BufferId, Draw, DrawOrigin, IndexType, MAX_VERTICES, MaterialId, Mesh, PrimitiveId,
    Semantic, Topology, Vertices, within,
};
use crate::words::quoted;

/// One mesh as it was read, and where each part of it came from.
pub struct Record {
    pub gltf_mesh: usize,
    pub mesh: Mesh,
    pub is_draco: bool,
    /// The attributes that all its primitives share.
    pub attributes: Vec<Binding>,
    /// Each primitive's morph targets.
    pub targets: HashMap<PrimitiveId, Arc<[Vec<Binding>]>>,
}

/// One entry of a primitive's attributes, or of a morph target.
pub struct Binding {
    pub name: String,
    pub accessor: usize,
    pub semantic: Semantic,
}

pub fn read(data: &Data, gltf_mesh: usize, scene: &mut Scene) -> Result<Vec<Record>, Problem> {
    let source = &data.root.meshes[gltf_mesh];
    let restarts_anywhere = data.root.extensions_used.iter().any(|name| name == RESTART);
    // A restart group stands in for its primitives, at the place of the first.
    let mut grouped: HashMap<usize, Option<usize>> = HashMap::new();
    for group in source.extensions.restart.iter().flat_map(|restart| &restart.primitive_groups) {
        grouped.extend(
            group
                .primitives
                .iter()
                .enumerate()
                .map(|(i, &own)| (own, (i == 0).then_some(group.indices))),
        );
    }

    let mut records: Vec<Record> = Vec::new();
    let mut by_attributes = BTreeMap::new();
    let mut buffers: HashMap<(usize, usize), BufferId> = HashMap::new();
    let mut target_lists = HashMap::new();
    for (i, primitive) in
        source.primitives.iter().enumerate().filter(|(i, _)| grouped.get(i) != Some(&None))
    {
        let draco = primitive.extensions.draco.as_ref();
        let position = primitive
            .attributes
            .get("POSITION")
            .and_then(|&accessor| data.root.accessors.get(accessor));
        if draco.is_none()
            && position.is_none_or(|own| own.buffer_view.is_none() && own.sparse.is_none())
        {
            // Its data may be in an extension.
            data.check_understood(&primitive.extensions)
                .and_then(|()| data.check_understood(&source.extensions))?;
        }
        if !primitive.attributes.contains_key("POSITION") {
            scene.remainder.add("primitives that have no POSITION");
            continue;
        }
        let key = (&primitive.attributes, draco.map(|draco| draco.buffer_view));
        let at = *by_attributes.entry(key).or_insert(records.len());
        if at == records.len() {
            let record =
                records.push_mut(read_vertices(data, gltf_mesh, primitive, &mut scene.notes)?);
            record.mesh.name = source.name.clone();
        }
        let (record, id) = (&mut records[at], PrimitiveId::new(i));
        let targets = match target_lists.get(&(at, &primitive.targets)) {
            Some(known) => Arc::clone(known),
            None => read_targets(
                data,
                primitive,
                Arc::make_mut(&mut record.mesh.vertices),
                &mut scene.notes,
            )?,
        };
        target_lists.insert((at, &primitive.targets), targets.clone());
        record.targets.insert(id, targets);

        let mesh = &mut record.mesh;
        let mut draw =
            Draw::new(*entry(&MODES, primitive.mode.unwrap_or(DEFAULT_MODE), "primitive mode")?);
        draw.origin = DrawOrigin {
            primitive: Some(id),
            material: primitive.material.map(MaterialId::new),
            ..draw.origin
        };
        let group = grouped.get(&i).copied().flatten();
        if draco.is_some() {
            draw.topology = Topology::List;
            draw.buffer = Some(BufferId(0));
        } else if let Some(accessor) = group.or(primitive.indices) {
            let buffer =
                *buffers.entry((at, accessor)).or_insert(BufferId::new(mesh.buffers.len()));
            if buffer.index() == mesh.buffers.len() {
                mesh.buffers.push(Arc::new(data.indices(accessor)?));
            }
            draw.buffer = Some(buffer);
            if group.is_some() || restarts_anywhere && !draw.topology.is_list() {
                draw.restart = Some(mesh.buffers[buffer.index()].index_type.largest());
                draw.origin.restart_by_extension = true;
            }
        }
        mesh.draws.push(draw);
    }
    Ok(records)
}

/// A mesh with the primitive's vertices and, from Draco, its indices.
fn read_vertices(
    data: &Data,
    gltf_mesh: usize,
    primitive: &Primitive,
    notes: &mut Vec<String>,
) -> Result<Record, Problem> {
    let accessors = &data.root.accessors;
    let extension = primitive.extensions.draco.as_ref();
    let draco = extension.map(|draco| Draco::decode(&data.view(draco.buffer_view)?)).transpose()?;
    let declared = entry(accessors, primitive.attributes["POSITION"], "accessor")?.count;
    let count = within(
        draco.as_ref().map_or(declared, |draco| draco.vertex_count() as u64),
        MAX_VERTICES,
        "vertices",
    )?;

    let siblings = Vec::from_iter(
        primitive.attributes.values().filter_map(|&accessor| accessors.get(accessor)),
    );
    let (mut vertices, mut attributes) = (Vertices::unplaced(count), Vec::new());
    for (name, &accessor) in &primitive.attributes {
        let in_accessor = |problem: Problem| problem.within(format_args!("accessor {accessor}"));
        let format = entry(accessors, accessor, "accessor")?.format().map_err(in_accessor)?;
        let semantic = semantic_of(name, format.width);
        let attribute =
            match draco.as_ref().zip(extension.and_then(|draco| draco.attributes.get(name))) {
                Some((draco, &id)) => data
                    .spend(4 * count * format.width)
                    .and_then(|()| draco.attribute(id, semantic, format))?,
                None => data.attribute(accessor, &siblings)?.meaning(semantic),
            };
        check_count(&attribute, name, count).map_err(in_accessor)?;
        if name == "POSITION" && format.width != 3 {
            return Err(in_accessor("POSITION must be VEC3".into()));
        }
        attributes.push(Binding {
            name: name.clone(),
            accessor,
            semantic: vertices.add(attribute),
        });
    }
    let mut mesh = Mesh::new("", vertices);
    if let Some(draco) = &draco {
        notes.push(
            "Draco reorders: vertices and triangles are in the decoder's order, not the author's."
                .into(),
        );
        mesh.add_buffer(IndexType::for_vertices(count), draco.indices());
    }
    Ok(Record { gltf_mesh, mesh, is_draco: draco.is_some(), attributes, targets: HashMap::new() })
}

fn check_count(attribute: &Attribute, name: &str, count: usize) -> Result<(), Problem> {
    if attribute.len() == count {
        return Ok(());
    }
    Err(format!("{} has {} elements for {count} positions", quoted(name), attribute.len()).into())
}

/// Adds a primitive's morph targets as attributes, numbered on from those of the other primitives.
fn read_targets(
    data: &Data,
    primitive: &Primitive,
    vertices: &mut Vertices,
    notes: &mut Vec<String>,
) -> Result<Arc<[Vec<Binding>]>, Problem> {
    let after = |attribute: &Attribute| {
        if let Semantic::Morph { target, .. } = attribute.semantic { target + 1 } else { 0 }
    };
    let first = vertices.attributes().iter().map(after).max().unwrap_or(0);
    let mut targets = Vec::new();
    for (target, entries) in (first..).zip(&primitive.targets) {
        let bindings = targets.push_mut(Vec::new());
        for (name, accessor) in entries.as_object().into_iter().flatten() {
            let Some(accessor) = as_index(accessor) else { continue };
            // A tangent's target has no fourth number.
            let of = if name == "TANGENT" {
                Semantic::Tangent
            } else {
                semantic_of(name, data.width_of(accessor))
            };
            let mut semantic = Semantic::Morph { target, of: Box::new(of) };
            match data
                .attribute(accessor, &[])
                .and_then(|own| check_count(&own, name, vertices.len()).map(|()| own))
            {
                Ok(attribute) => semantic = vertices.add(attribute.meaning(semantic)),
                Err(problem) if problem.kind == ErrorKind::TooLarge => return Err(problem),
                Err(problem) => notes.push(format!("Left out a morph target: {problem}.")),
            }
            bindings.push(Binding { name: name.clone(), accessor, semantic });
        }
    }
    Ok(targets.into())
}
