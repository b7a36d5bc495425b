//! Which columns belong together, and what attribute each such group is.

use std::collections::BTreeMap;

use glam::Vec3;

use super::{UNFETCHED, cleaned, number};
use crate::formats::scan::has_word;
use crate::formats::{Problem, Scene};
use crate::mesh::{Attribute, Number, Scalar, Semantic, VertexFormat, Vertices};
use crate::words::{counted, quoted, suggestion};

/// The columns of one attribute, such as `POSITION.x` to `POSITION.z`.
pub struct Group {
    pub name: String,
    /// In component order.
    pub columns: Vec<usize>,
    /// Whether any cell so far has been written as a float.
    pub has_floats: bool,
    /// The vertices for which RenderDoc could not fetch it.
    pub unfetched: usize,
}

/// The attributes, and the column of IDX.
pub fn groups(
    header: &csv::ByteRecord,
    first_row: &csv::ByteRecord,
    notes: &mut Vec<String>,
) -> (Vec<Group>, usize) {
    /// An attribute's columns may have been moved apart, but not past this many others.
    const REACH: usize = 64;
    let (mut groups, mut index_column) = (Vec::<Group>::new(), 0);
    for (column, name) in
        header.iter().map(|cell| String::from_utf8_lossy(cleaned(cell))).enumerate()
    {
        if name.eq_ignore_ascii_case("IDX") {
            index_column = column;
        }
        if ["IDX", "VTX", ""].iter().any(|known| name.eq_ignore_ascii_case(known)) {
            continue;
        }
        let stem = name
            .rsplit_once('.')
            .filter(|(_, part)| part.len() == 1)
            .map_or(&*name, |(stem, _)| stem);
        let sample = first_row.get(column).map(cleaned).unwrap_or_default();
        if stem == name && number(sample).is_none() && ![UNFETCHED, b"Restart"].contains(&sample) {
            notes.push(format!("Left out the column {}, which is not numbers.", quoted(&*name)));
        } else if let Some(group) =
            groups.iter_mut().rev().take(REACH).find(|group| group.name == stem)
        {
            group.columns.push(column);
        } else {
            groups.push(Group {
                name: stem.into(),
                columns: vec![column],
                has_floats: false,
                unfetched: 0,
            });
        }
    }
    let component = |column: &usize| {
        let letter = cleaned(&header[*column]).last().map(u8::to_ascii_lowercase);
        b"xyzwrgba0123".iter().position(|&known| Some(known) == letter)
    };
    for group in groups.iter_mut().filter(|group| group.columns.len() <= 4) {
        group.columns.sort_by_key(component);
    }
    (groups, index_column)
}

/// The first group of at least this many columns that has one of these words in its name.
///
/// A capture knows more words. Adding them here would rename attributes that saved edits name.
fn named(groups: &[Group], words: &[&str], least: usize) -> Option<usize> {
    groups.iter().position(|group| group.columns.len() >= least && has_word(&group.name, words))
}

/// The group that holds positions: the one called `name`, or the likeliest.
pub fn position_group(groups: &[Group], name: Option<&str>) -> Result<usize, Problem> {
    let Some(name) = name else {
        let wide = |least: usize| groups.iter().position(|group| group.columns.len() >= least);
        let likeliest = named(groups, &["pos"], 2).or(wide(3)).or(wide(2));
        return Ok(likeliest.ok_or("no attribute has two or more columns to be the position")?);
    };
    groups.iter().position(|group| group.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
        let names = Vec::from_iter(groups.iter().map(|group| &*group.name));
        format!("no attribute is called {}. {}", quoted(name), suggestion(name, &names)).into()
    })
}

/// `rows` has each vertex's numbers, group by group.
pub fn vertices(
    groups: &[Group],
    rows: &BTreeMap<u32, Vec<f64>>,
    position: usize,
    knows_clip_space: bool,
    scene: &mut Scene,
) -> Vertices {
    let (mut vertices, mut next) = (Vertices::unplaced(rows.len()), 0);
    let normal = named(groups, &["normal", "nrm"], 3);
    let uv =
        named(groups, &["texcoord", "uv"], 2).filter(|&group| groups[group].columns.len() == 2);
    let color = named(groups, &["color", "colour"], 3);
    for (nth, group) in groups.iter().enumerate() {
        let (width, name) = (group.columns.len(), quoted(&group.name));
        let own = next..next + width;
        next += width;
        if group.unfetched == rows.len() {
            scene.notes.push(format!(
                "Left out {name}, which has `---` for every vertex: no data was bound to it."
            ));
            continue;
        }
        if group.unfetched > 0 {
            let count = counted(group.unfetched, "vertex");
            scene.notes.push(format!(
                "{name} has `---` for {count}, past the end of its buffer; they show zeros."
            ));
        }
        let values = rows.values().flat_map(|row| &row[own.clone()]);
        let integers = values.clone().map(|&value| Number::Integer(value as i128));
        let floats = |semantic| {
            Attribute::of_values(
                semantic,
                VertexFormat::floats(width),
                values.clone().map(|&own| Number::Double(own)),
            )
        };
        if nth == position {
            add_positions(
                &mut vertices,
                floats(Semantic::Custom(group.name.clone())),
                knows_clip_space,
                scene,
            );
        } else if Some(nth) == normal {
            let normals = floats(Semantic::Normal);
            vertices.add(normals.with_width(3));
            add_fourth(&mut vertices, &group.name, &normals, scene);
        } else if Some(nth) == uv {
            vertices.add(floats(Semantic::UVS));
        } else if Some(nth) == color {
            vertices.add(floats(Semantic::named("colors", width)));
        } else if let Some(scalar) =
            Scalar::for_integers(integers.clone()).filter(|_| !group.has_floats)
        {
            let format = VertexFormat::plain(scalar, width);
            vertices.add(Attribute::of_values(
                Semantic::named(&group.name, width),
                format,
                integers,
            ));
        } else {
            vertices.add(floats(Semantic::named(&group.name, width)));
        }
    }
    vertices
}

fn add_positions(
    vertices: &mut Vertices,
    columns: Attribute,
    knows_clip_space: bool,
    scene: &mut Scene,
) {
    let name = columns.name();
    let rows = (0..columns.len()).map(|vertex| columns.floats::<4>(vertex));
    let is_shader_output = has_word(&name, &["gl_position", "sv_position"]);
    // Without perspective w is the same everywhere, and z is the only depth.
    let has_perspective = rows.clone().any(|row| row[3] != columns.floats::<4>(0)[3]);
    if knows_clip_space && is_shader_output && has_perspective {
        let note = format!(
            "{} is in clip space. Positions are its x, y and -w: view space but for scale.",
            quoted(name)
        );
        scene.notes.push(note);
        vertices.set(Attribute::of_vectors(
            Semantic::Position,
            rows.map(|[x, y, _, w]| Vec3::new(x, y, -w)).collect(),
        ));
        vertices.add(columns);
    } else {
        scene.notes.push(format!("Positions are the columns of {}.", quoted(&name)));
        vertices.set(Attribute::of_vectors(
            Semantic::Position,
            rows.map(|[x, y, z, _]| Vec3::new(x, y, z)).collect(),
        ));
        add_fourth(vertices, &name, &columns, scene);
    }
}

/// The fourth column of a position or a normal becomes an attribute of its own.
fn add_fourth(vertices: &mut Vertices, name: &str, columns: &Attribute, scene: &mut Scene) {
    if columns.format.width > 3 {
        let fourth =
            Vec::from_iter((0..columns.len()).map(|vertex| columns.floats::<4>(vertex)[3]));
        vertices.add(Attribute::of_vectors(Semantic::Custom(format!("{name}.w")), fourth));
    }
    if columns.format.width > 4 {
        scene.remainder.add(format!("the columns of {} past its fourth", quoted(name)));
    }
}
