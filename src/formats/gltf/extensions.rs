//! What is known of each extension: whether the reader applies it, and what a change to a mesh does
//! to it.

use serde_json::Value;

use super::schema::items;

pub const DRACO: &str = "KHR_draco_mesh_compression";
pub const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
pub const QUANTIZATION: &str = "KHR_mesh_quantization";
/// Restart in groups that stand in for several primitives, and restart anywhere.
pub const RESTART_GROUPS: &str = "EXT_mesh_primitive_restart";
pub const RESTART: &str = "KHR_mesh_primitive_restart";

/// Whether all that it says is in the meshes.
pub fn is_applied(name: &str) -> bool {
    [
        DRACO,
        QUANTIZATION,
        RESTART_GROUPS,
        RESTART,
        "EXT_mesh_gpu_instancing",
        "KHR_texture_transform",
    ]
    .contains(&name)
        || MESHOPT.contains(&name)
}

/// Whether it is known to number no accessor, buffer view, vertex or slot that we do not follow.
pub fn is_harmless(name: &str) -> bool {
    const FAMILIES: [&str; 8] = [
        "KHR_materials_",
        "KHR_texture_",
        "EXT_texture_",
        "KHR_lights_",
        "KHR_node_",
        "KHR_xmp",
        "KHR_animation_pointer",
        "MSFT_lod",
    ];
    is_applied(name) || FAMILIES.iter().any(|family| name.starts_with(family))
}

/// What has changed in a primitive, of the things that an extension could name.
#[derive(Clone, Copy, Default)]
pub struct Changes {
    pub slots: bool,
    pub vertex_numbers: bool,
}

pub enum Survival {
    Holds,
    Breaks,
    Unknown,
}

/// What becomes of an extension on a mesh or a primitive.
pub fn survival(name: &str, content: &Value, changes: Changes) -> Survival {
    let Changes { slots, vertex_numbers } = changes;
    let breaks = match name {
        // They name edges that must be in a list, slots, or the order of the triangles.
        "CESIUM_primitive_outline"
        | "EXT_mesh_primitive_edge_visibility"
        | "EXT_mesh_manifold"
        | "EXT_mesh_polygon"
        | "FB_ngon_encoding"
        | "NV_displacement_micromap"
        | "NV_opacity_micromap" => slots || vertex_numbers,
        // A feature with neither an attribute nor a texture is the vertex's own number.
        "EXT_mesh_features" => {
            let is_implicit =
                |ids: &Value| ids.get("attribute").is_none() && ids.get("texture").is_none();
            vertex_numbers && items(&content["featureIds"]).iter().any(is_implicit)
        }
        "EXT_structural_metadata" | "KHR_gaussian_splatting" => false,
        other if is_harmless(other) || !(slots || vertex_numbers) => false,
        _ => return Survival::Unknown,
    };
    if breaks { Survival::Breaks } else { Survival::Holds }
}

/// Calls `visit` with every key and its value, at any depth.
pub fn for_each_member<'a>(value: &'a Value, visit: &mut impl FnMut(&'a str, &'a Value)) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| for_each_member(item, visit)),
        Value::Object(members) => {
            for (key, member) in members {
                visit(key, member);
                for_each_member(member, visit);
            }
        }
        Value::Null | Value::Bool(_) | Value::Number(_) | Value::String(_) => {}
    }
}

/// Calls `visit` with every object, at any depth, before the objects inside it.
pub fn for_each_object(
    value: &mut Value,
    visit: &mut impl FnMut(&mut serde_json::Map<String, Value>),
) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| for_each_object(item, visit)),
        Value::Object(members) => {
            visit(members);
            // What is in extras is the author's own, whatever it looks like.
            for (_, member) in members.iter_mut().filter(|(key, _)| *key != "extras") {
                for_each_object(member, visit);
            }
        }
        Value::Null | Value::Bool(_) | Value::Number(_) | Value::String(_) => {}
    }
}

/// The keys of an `extensions` that may be absent.
pub fn names_in(extensions: &Value) -> impl Iterator<Item = String> {
    extensions.as_object().into_iter().flat_map(|own| own.keys().cloned())
}

pub fn has_extras(json: &Value) -> bool {
    let mut found = false;
    for_each_member(json, &mut |key, _| found |= key == "extras");
    found
}

/// Takes an extension off one object, and the empty `extensions` with it.
pub fn remove(owner: &mut Value, name: &str) {
    let Some(extensions) = owner.get_mut("extensions").and_then(Value::as_object_mut) else {
        return;
    };
    if extensions.shift_remove(name).is_some() && extensions.is_empty() {
        remove_key(owner, "extensions");
    }
}

pub fn remove_key(owner: &mut Value, key: &str) -> Option<Value> {
    owner.as_object_mut()?.shift_remove(key)
}
