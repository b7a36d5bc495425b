//! A glTF's own JSON and data, with only the primitives that have changed written anew.

use std::collections::{BTreeSet, HashMap};

use glam::DMat4;
use serde_json::{Value, json};

use super::document::{Document, append};
use super::edited::Edited;
use super::extensions::{
    self, Changes, DRACO, MESHOPT, RESTART_GROUPS, Survival, for_each_object, remove_key,
};
use super::meshes::Binding;
use super::primitives::Primitives;
use super::prune::Usage;
use super::schema::{as_index, component_type, items};
use super::{Source, alone, materials, nodes};
use crate::formats::Problem;
use crate::formats::export::{ExportOptions, ExportPart, Losses};
use crate::mesh::{
    Attribute, Draw, IndexType, Mesh, MeshId, Scalar, Semantic, Topology, VertexFormat,
};
use crate::words::quoted;

/// `part` must have been read from a glTF.
pub fn patched(
    part: &ExportPart,
    options: &ExportOptions,
    losses: &mut Losses,
) -> Result<Document, Problem> {
    let source = part.remainder.gltf.as_deref().expect("the caller has checked");
    let home = Some(source.path.clone());
    let views = vec![Default::default(); source.data.root.buffer_views.len()];
    let document = Document { json: source.json.clone(), views, home, ..Document::default() };
    let (rewritten, removed) = Default::default();
    let is_alone = part.alone.is_some();
    let mut patcher = Patcher { source, document, losses, is_alone, rewritten, removed };
    let before = Usage::of(&source.json);

    let records = &source.records[part.alone.map_or(0, MeshId::index)..];
    let pairs = Vec::from_iter(records.iter().zip(&part.meshes));
    for of_one_mesh in pairs.chunk_by(|(a, _), (b, _)| a.gltf_mesh == b.gltf_mesh) {
        let edited = of_one_mesh
            .iter()
            .map(|&(record, mesh)| Edited::new(record, mesh, options, patcher.losses));
        let edited = Vec::from_iter(edited);
        patcher.patch_mesh(&edited);
    }
    patcher.drop_what_needs_removed_attributes();
    patcher.place(options.axes().as_dmat4() * part.world_from_part);
    let Patcher { mut document, .. } = patcher;
    if is_alone {
        alone::keep_only(&mut document.json, records[0].gltf_mesh, losses);
    }
    document.decompress_and_prune(source, &before)?;
    tidy_extensions(&mut document, source, losses);
    Ok(document)
}

struct Patcher<'a> {
    source: &'a Source,
    document: Document,
    losses: &'a mut Losses,
    /// The primitives of other meshes of ours are left out.
    is_alone: bool,
    /// For an accessor of the source, what it has become and the accessor that holds that, so that
    /// sharing stays.
    rewritten: HashMap<usize, Vec<(Attribute, usize)>>,
    /// The attributes that some glTF mesh no longer has.
    removed: BTreeSet<(usize, Semantic)>,
}

impl Patcher<'_> {
    /// `parts` are all our meshes of one glTF mesh.
    fn patch_mesh(&mut self, parts: &[Edited]) {
        if !self.is_alone && parts.iter().all(Edited::is_untouched) {
            return;
        }
        let index = parts[0].record.gltf_mesh;
        let source = self.source;
        let old = &source.json["meshes"][index];
        let mut owners = HashMap::new();
        for part in parts {
            owners.extend(
                part.record
                    .mesh
                    .draws
                    .iter()
                    .filter_map(|draw| Some((draw.origin.primitive?.index(), (part, draw)))),
            );
        }
        let mut groups = HashMap::new();
        for group in items(&old["extensions"][RESTART_GROUPS]["primitiveGroups"]) {
            groups.extend(
                items(&group["primitives"])
                    .iter()
                    .filter_map(as_index)
                    .map(|member| (member, group)),
            );
        }

        let (mut primitives, mut in_mesh) = (Primitives::default(), Changes::default());
        for (nth, primitive) in items(&old["primitives"]).iter().enumerate() {
            let Some(&(part, draw)) = owners.get(&nth) else {
                // The first primitive of a restart group speaks for the rest.
                let leader = groups.get(&nth).and_then(|group| as_index(&group["primitives"][0]));
                if !self.is_alone && !leader.is_some_and(|own| owners.contains_key(&own)) {
                    primitives.push(primitive.clone());
                }
                continue;
            };
            let changes =
                Changes { slots: !part.has_same_slots(draw), vertex_numbers: part.is_renumbered };
            in_mesh.slots |= changes.slots;
            in_mesh.vertex_numbers |= changes.vertex_numbers;
            let mut template = self.with_attributes(primitive, part, draw);
            self.follow_extensions(&mut template, changes);
            if changes.slots || part.record.is_draco {
                self.add_draws(&mut primitives, part, draw, &template);
            } else if let Some(&group) = groups.get(&nth) {
                let first = primitives.len();
                for member in items(&group["primitives"]).iter().filter_map(as_index) {
                    template["indices"] = old["primitives"][member]["indices"].clone();
                    primitives.push(template.clone());
                }
                primitives.group_from(first, group.clone());
            } else {
                primitives.push(template);
            }
        }
        let mut entry = self.document.json["meshes"][index].take();
        primitives.store(&mut self.document, &mut entry);
        self.follow_extensions(&mut entry, in_mesh);
        self.document.json["meshes"][index] = entry;
    }

    fn add_draws(
        &mut self,
        primitives: &mut Primitives,
        part: &Edited,
        old: &Draw,
        template: &Value,
    ) {
        let before = primitives.len();
        for draw in part.draws_of(old) {
            primitives.add_draw(&mut self.document, part.mesh, draw, template, self.losses);
            if part.mesh.has_left_over(draw) {
                self.losses.say("Slots that complete no primitive are left out.");
            }
        }
        if primitives.len() == before && part.vertices.len() > 0 {
            self.losses.say(
                "A primitive that no longer draws anything keeps one degenerate triangle, as glTF \
                 has no empty one.",
            );
            let mut empty = Mesh { vertices: part.mesh.vertices.clone(), ..Mesh::default() };
            let draw = *empty.add_indexed(Topology::List, IndexType::U16, vec![0; 3]);
            primitives.add_draw(&mut self.document, &empty, &draw, template, self.losses);
        }
    }

    /// A copy of a primitive that names the present attributes, morph targets and material.
    fn with_attributes(&mut self, primitive: &Value, part: &Edited, old: &Draw) -> Value {
        let mut primitive = primitive.clone();
        extensions::remove(&mut primitive, DRACO);
        self.rebind(&mut primitive["attributes"], &part.record.attributes, part);
        let targets = old.origin.primitive.and_then(|id| part.record.targets.get(&id));
        for (nth, bindings) in targets.into_iter().flat_map(|targets| targets.iter()).enumerate() {
            let target = &mut primitive["targets"][nth];
            self.rebind(target, bindings, part);
            // Animations count the targets, so one that has lost all it had must stay, and move
            // nothing.
            if !bindings.is_empty() && target.as_object().is_some_and(|entries| entries.is_empty())
            {
                let zeros = json!({"componentType": component_type(Scalar::F32),
                    "count": part.vertices.len(), "type": "VEC3",
                    "min": [0, 0, 0], "max": [0, 0, 0]});
                target["POSITION"] = self.document.add("accessors", zeros).into();
            }
        }
        if let Some(material) = part.chosen_material(old) {
            if primitive.get("material").is_some() {
                self.losses.say("The part's texture takes the place of its own materials.");
            }
            primitive["material"] = self
                .document
                .add_material(material, part.vertices.uvs().is_some(), self.losses)
                .into();
        }
        primitive
    }

    fn rebind(&mut self, entries: &mut Value, bindings: &[Binding], part: &Edited) {
        for Binding { name, accessor, semantic } in bindings {
            match part.vertices.get(semantic) {
                Some(attribute) if part.changed.contains(semantic) => {
                    entries[name] = self.rewrite(*accessor, attribute).into()
                }
                Some(_) => {}
                // The reader could not make it out, and the vertices that it belongs to are as they
                // were.
                None if part.record.mesh.attribute(semantic).is_none() && !part.is_renumbered => {}
                None => {
                    remove_key(entries, name);
                    self.removed.insert((part.record.gltf_mesh, semantic.clone()));
                }
            }
        }
    }

    fn rewrite(&mut self, accessor: usize, attribute: &Attribute) -> usize {
        let known = self.rewritten.entry(accessor).or_default();
        if let Some(&(_, same)) = known.iter().find(|(other, _)| other == attribute) {
            return same;
        }
        let old = &self.source.json["accessors"][accessor];
        // An edit that its format could not hold has made floats, and glTF has none but 32-bit
        // ones.
        let is_storable = component_type(attribute.format.scalar).is_some();
        let floats = (!is_storable).then(|| {
            attribute.with_values(VertexFormat::floats(attribute.format.width), attribute.values())
        });
        let new = self.document.add_attribute(floats.as_ref().unwrap_or(attribute), Some(old));
        known.push((attribute.clone(), new));
        new
    }

    /// Takes the extensions that a change has made untrue off a mesh or a primitive.
    fn follow_extensions(&mut self, owner: &mut Value, changes: Changes) {
        let names = Vec::from_iter(extensions::names_in(&owner["extensions"]));
        for name in names {
            match extensions::survival(&name, &owner["extensions"][&name], changes) {
                Survival::Holds => {}
                Survival::Breaks => {
                    extensions::remove(owner, &name);
                    self.losses.list(
                        "Left out of changed meshes, whose old vertices or slots they name",
                        quoted(&name),
                    );
                }
                Survival::Unknown => self.losses.list(
                    "Kept as they are on changed meshes, though any vertices or slots that they \
                     name are the old ones",
                    quoted(&name),
                ),
            }
        }
    }

    /// Skins need joints, and textures need uvs.
    fn drop_what_needs_removed_attributes(&mut self) {
        let json = &mut self.document.json;
        let is_unskinned = |mesh: usize| self.removed.contains(&(mesh, Semantic::Joints(0)));
        for node in json.get_mut("nodes").and_then(Value::as_array_mut).into_iter().flatten() {
            if as_index(&node["mesh"]).is_some_and(is_unskinned)
                && remove_key(node, "skin").is_some()
            {
                self.losses.say("Meshes without their joints no longer follow a skin.");
            }
        }
        let sets = self
            .removed
            .iter()
            .filter_map(|(_, own)| if let Semantic::Uv(set) = own { Some(*set) } else { None });
        let (Some(lowest), Some(materials)) = (sets.min(), json.get_mut("materials")) else {
            return;
        };
        for_each_object(materials, &mut |members| {
            members.retain(|key, info| {
                let needs_uvs = key.ends_with("Texture")
                    && info.is_object()
                    && materials::uv_set(info) >= lowest;
                if needs_uvs {
                    self.losses.say("Materials lose the textures whose uvs are left out.");
                }
                !needs_uvs
            });
        });
    }

    /// Moves the whole file by a new parent for each root, which skins and animations follow.
    fn place(&mut self, world_from_file: DMat4) {
        if world_from_file == DMat4::IDENTITY {
            return;
        }
        let root = &self.source.data.root;
        let mut parent = |node: Value| self.document.add("nodes", node);
        let matrix = world_from_file.to_cols_array().map(|number| number + 0.0);
        let roots = nodes::parentless(root).into_iter();
        let parents: HashMap<usize, usize> = roots
            .map(|node| (node, parent(json!({"matrix": matrix, "children": [node]}))))
            .collect();
        for (index, scene) in
            root.scenes.iter().enumerate().filter(|(_, scene)| !scene.nodes.is_empty())
        {
            let nodes = scene.nodes.iter().map(|node| *parents.get(node).unwrap_or(node));
            self.document.json["scenes"][index]["nodes"] = nodes.collect();
        }
        let placed: BTreeSet<usize> = root.nodes.iter().filter_map(|node| node.mesh).collect();
        for mesh in (0..root.meshes.len()).filter(|mesh| !placed.contains(mesh)) {
            let node = self.document.add("nodes", json!({"matrix": matrix, "mesh": mesh}));
            append(self.document.default_scene(), "nodes", node.into());
        }
        self.losses.say(
            "The place and axes are in new root nodes, so that skins and animations follow; \
                the vertices stay.",
        );
    }
}

/// Stops declaring the extensions that are no longer in the file, and says which compression is
/// gone.
fn tidy_extensions(document: &mut Document, source: &Source, losses: &mut Losses) {
    let in_use = |json: &Value| {
        let mut names = BTreeSet::new();
        extensions::for_each_member(json, &mut |key, value| {
            if key == "extensions" {
                names.extend(extensions::names_in(value));
            }
        });
        names
    };
    let gone = &in_use(&source.json) - &in_use(&document.json);
    for name in gone.iter().filter(|name| *name == DRACO || MESHOPT.contains(&name.as_str())) {
        losses.list("Written decompressed, without", name);
    }
    for list in ["extensionsUsed", "extensionsRequired"] {
        let Some(names) = document.json.get_mut(list).and_then(Value::as_array_mut) else {
            continue;
        };
        names.retain(|name| name.as_str().is_none_or(|name| !gone.contains(name)));
        if names.is_empty() {
            remove_key(&mut document.json, list);
        }
    }
    if items(&source.json["buffers"]).iter().skip(1).any(|buffer| buffer.get("extras").is_some()) {
        losses.say("The buffers become one, with the extras of the first.");
    }
}
