//! Names for attributes that a format can hold, that differ from each other, and that mean nothing
//! else in it.

use std::collections::HashSet;

use super::Losses;
use crate::formats::code::identifier;
use crate::formats::{Format, buffers, gltf, ply, renderdoc};
use crate::mesh::{Attribute, Semantic, Vertices};
use crate::named::Named;
use crate::words::quoted;

struct Rule {
    reserved: Vec<&'static str>,
    /// Whether the format has a name of its own for this attribute.
    is_known: fn(&Attribute, &Vertices) -> bool,
    spelled: fn(&str) -> String,
    /// The names that an attribute of some width takes up.
    takes: fn(&Semantic, usize) -> Vec<String>,
}

/// The attributes that nearly every format has a name for.
pub fn is_usual(semantic: &Semantic) -> bool {
    [Semantic::Position, Semantic::Normal, Semantic::UVS, Semantic::COLORS].contains(semantic)
}

/// None for a format that takes any name, or has none.
fn rule(format: Format) -> Option<Rule> {
    let plain = |reserved: &[&'static str]| Rule {
        reserved: reserved.to_vec(),
        is_known: |attribute, _| is_usual(&attribute.semantic),
        spelled: str::to_owned,
        takes: |semantic, _| vec![semantic.to_string()],
    };
    match format {
        Format::Glb | Format::Gltf => {
            Some(Rule { is_known: gltf::is_standard, spelled: gltf::custom_name, ..plain(&[]) })
        }
        Format::Ply => Some(Rule {
            spelled: ply_name,
            takes: ply::property_names,
            ..plain(&ply::reserved_names())
        }),
        Format::Vtk => Some(Rule {
            spelled: |name| non_empty(name, "attribute"),
            ..plain(&["colors", "NULL_ARRAY", "METADATA"])
        }),
        Format::Csv => Some(plain(&renderdoc::HEADINGS)),
        Format::Buffers => Some(plain(&buffers::KEYS)),
        Format::Obj | Format::Stl | Format::Raw | Format::C | Format::Rust | Format::JavaScript => {
            None
        }
    }
}

fn non_empty(name: &str, otherwise: &str) -> String {
    if name.is_empty() { otherwise } else { name }.into()
}

fn ply_name(name: &str) -> String {
    if !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_graphic()) {
        name.into()
    } else {
        identifier(name)
    }
}

/// The same vertices under names that suit `format`.
pub fn renamed(vertices: &Vertices, format: Format, losses: &mut Losses) -> Vertices {
    let Some(rule) = rule(format) else { return vertices.clone() };
    // JSON's keys differ by their letter case; the other formats' readers ignore it.
    let key =
        |name: &str| if format == Format::Buffers { name.to_owned() } else { name.to_lowercase() };
    let mut taken: HashSet<String> = rule.reserved.iter().map(|name| key(name)).collect();
    let mut result = Vertices::unplaced(vertices.len());
    for attribute in vertices.attributes() {
        let mut attribute = attribute.clone();
        if !(rule.is_known)(&attribute, vertices) {
            let (old, width) = (attribute.name(), attribute.format.width);
            let stem = (rule.spelled)(&old);
            let takes = |name: &String| {
                Vec::from_iter(
                    (rule.takes)(&Semantic::Custom(name.clone()), width).iter().map(|own| key(own)),
                )
            };
            let mut candidates =
                std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}_{number}")));
            let new = candidates
                .find(|name| takes(name).iter().all(|own| !taken.contains(own)))
                .unwrap_or_default();
            taken.extend(takes(&new));
            if new != old {
                losses.list(
                    format!("Renamed to suit {}", format.label()),
                    format!("{} to {}", quoted(old), quoted(&new)),
                );
                attribute.semantic = Semantic::Custom(new);
            }
        }
        result.set(attribute);
    }
    result
}
