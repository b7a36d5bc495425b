//! glTF's rules for attributes: their names, their formats and their values.

use glam::{DVec3, Vec3};

use super::schema::component_type;
use crate::formats::code::identifier;
use crate::formats::export::Losses;
use crate::mesh::{Attribute, Encoding, Number, Scalar, Semantic, VertexFormat, Vertices};
use crate::words::quoted;

/// How far from 1 the Khronos validator lets a length be, which allows for 8-bit numbers.
const UNIT_TOLERANCE: f32 = 0.00674;

pub fn semantic_of(name: &str, width: usize) -> Semantic {
    // Our own names mean nothing in a glTF.
    if name.starts_with(|c: char| c.is_ascii_lowercase()) {
        return Semantic::Custom(name.into());
    }
    let ours = match (name, width) {
        ("POSITION", 3) => "positions",
        ("NORMAL", 3) => "normals",
        ("TEXCOORD_0", 2) => "uvs",
        ("COLOR_0", _) => "colors",

        _ => name,
    };
    Semantic::named(ours, width)
}

pub fn name_of(semantic: &Semantic) -> String {
    match semantic {
        Semantic::Position => "POSITION".into(),
        Semantic::Normal => "NORMAL".into(),
        Semantic::Uv(set) => format!("TEXCOORD_{set}"),
        Semantic::Color(set) => format!("COLOR_{set}"),
        other => other.to_string(),
    }
}

/// The name of an attribute that is none of glTF's own.
pub fn custom_name(name: &str) -> String {
    let is_legal = name.starts_with('_')
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if is_legal { name.into() } else { format!("_{}", identifier(name).to_uppercase()) }
}

fn is_unit(attribute: &Attribute, vertex: usize) -> bool {
    (Vec3::from(attribute.floats(vertex)).length() - 1.0).abs() <= UNIT_TOLERANCE
}

/// Whether a new glTF can have this attribute under glTF's own name. Joints and weights cannot,
/// with no skin.
pub fn is_standard(attribute: &Attribute, vertices: &Vertices) -> bool {
    let has_earlier_sets = |set: u32, of: fn(u32) -> Semantic| {
        (0..set).all(|earlier| vertices.get(&of(earlier)).is_some())
    };
    match attribute.semantic {
        Semantic::Position | Semantic::Normal => true,
        Semantic::Uv(set) => has_earlier_sets(set, Semantic::Uv),
        Semantic::Color(set) => has_earlier_sets(set, Semantic::Color),
        Semantic::Tangent => (0..attribute.len()).all(|vertex| {
            is_unit(attribute, vertex) && attribute.floats::<4>(vertex)[3].abs() == 1.0
        }),
        Semantic::Joints(_) | Semantic::Weights(_) | Semantic::FacetNormal => false,
        Semantic::Morph { .. } | Semantic::Custom(_) => false,
    }
}

/// Whether the format is one that only KHR_mesh_quantization allows for this attribute.
pub fn needs_quantization(semantic: &Semantic, format: VertexFormat) -> bool {
    match semantic {
        Semantic::Position | Semantic::Normal | Semantic::Tangent => !format.is_float32(),
        Semantic::Uv(_) => {
            !format.is_float32()
                && (format.encoding != Encoding::Normalised || format.scalar.is_signed())
        }
        _ => false,
    }
}

/// The format that a new glTF stores an attribute in. None for one that is wider than a vector.
pub fn stored_as(semantic: &Semantic, own: VertexFormat) -> Option<VertexFormat> {
    let is_normalised = own.encoding == Encoding::Normalised;
    // 32-bit integers are for indices only.
    let is_legal = component_type(own.scalar).is_some()
        && own.scalar != Scalar::U32
        && (is_normalised || own.encoding == Encoding::Plain)
        && match semantic {
            Semantic::Normal | Semantic::Tangent => is_normalised && own.scalar.is_signed(),
            Semantic::Color(_) => is_normalised && !own.scalar.is_signed(),
            _ => true,
        };
    (own.width <= 4).then(|| if is_legal { own } else { VertexFormat::floats(own.width) })
}

/// The attribute with values that glTF allows. None if it cannot be given any.
pub fn with_legal_values(attribute: Attribute, losses: &mut Losses) -> Option<Attribute> {
    let name = quoted(attribute.name());
    if !attribute.is_finite() {
        losses.list("Left out, since glTF forbids NaN and infinity", name);
        return None;
    }
    let vertices = 0..attribute.len();
    match attribute.semantic {
        Semantic::Normal if !vertices.clone().all(|vertex| is_unit(&attribute, vertex)) => {
            if vertices
                .clone()
                .any(|vertex| Vec3::from(attribute.floats(vertex)).try_normalize().is_none())
            {
                losses.list(
                    "Left out, since glTF needs a normal of some length for every vertex",
                    name,
                );
                return None;
            }
            losses.say("Normals are made unit length, as glTF requires.");
            Some(attribute.mapped(DVec3::normalize))
        }
        Semantic::Color(_)
            if !attribute.values().all(|value| (0.0..=1.0).contains(&value.as_f64())) =>
        {
            losses.list("Cut off at 0 and 1, as glTF requires", name);
            Some(attribute.refitted(
                attribute.values().map(|value| Number::Single(value.as_f32().clamp(0.0, 1.0))),
            ))
        }
        _ => Some(attribute),
    }
}
