//! RenderDoc's mesh CSV: one row a slot, with its index and that vertex's attributes. The topology is not recorded.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::scan::{decoded, parse_number};
use super::{Place, Problem, table};
use crate::assembly::pieces;
use crate::mesh::{COLORS, IndexType, MAX_SLOTS, Mesh, Origins, Scene, Topology, Vertices, within};
use crate::words::{quoted, suggestion};

/// The columns of one attribute, such as `POSITION.x` to `POSITION.z`.
struct Group {
    name: String,
    columns: Vec<usize>,
}

enum Entry {
    Restart,
    Vertex(u32),
    /// RenderDoc could not fetch the vertex, or even the index.
    Lost(Option<u32>),
}

/// `position` names the attribute that holds positions; None takes the likeliest.
pub fn read(bytes: &[u8], position: Option<&str>) -> Result<Scene, Problem> {
    let bytes = decoded(bytes);
    let (skipped_lines, delimiter, text) =
        find_header(&bytes).ok_or("no row has the IDX column of RenderDoc's mesh CSV")?;
    let mut reader = csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text);
    let mut records = reader.byte_records().map(|record| record.map_err(|error| error.to_string()));
    let header = records.next().transpose()?.unwrap_or_default();
    let mut records = records.peekable();
    let first = records.peek().and_then(|record| record.clone().ok()).unwrap_or_default();
    let mut notes = Vec::new();
    let (groups, index_column) = columns(&header, &first, &mut notes);

    let mut entries = Vec::new();
    let mut rows = BTreeMap::<u32, Vec<f32>>::new();
    for record in records {
        let record = record?;
        // A record's position is before the blank lines that lead up to it.
        let start = record.position().map_or(0, |position| position.byte() as usize);
        let problem = |cause: String| {
            let end = text.len() - text[start..].trim_ascii_start().len();
            Problem::at(Place::Line(skipped_lines + 1 + memchr::memchr_iter(b'\n', &text[..end]).count()), cause)
        };
        let cell = |column: usize| record.get(column).map(cleaned).unwrap_or_default();
        if record.iter().all(|cell| cleaned(cell).is_empty()) || cell(index_column).eq_ignore_ascii_case(b"IDX") {
            continue;
        }
        if record.iter().skip(header.len()).any(|cell| !cleaned(cell).is_empty()) {
            return Err(problem(
                "this row has more cells than the header; a decimal comma needs semicolons or quotes".into(),
            ));
        }
        let value = |column: usize| {
            number(cell(column)).ok_or_else(|| {
                let what = if cell(column).is_empty() { "the empty cell".into() } else { quoted(cell(column)) };
                problem(format!("{what} under {} is not a number", quoted(header[column].trim_ascii())))
            })
        };
        let index = || {
            let digits = String::from_utf8_lossy(cell(index_column));
            // `1.000` could be one or a thousand, but `1.0` is a spreadsheet's one.
            let digits =
                [".0", ",0", ".00", ",00"].iter().find_map(|zeros| digits.strip_suffix(zeros)).unwrap_or(&digits);
            digits
                .parse()
                .map_err(|_| problem(format!("{} under `IDX` is not an index in plain digits", quoted(digits))))
        };
        let columns = || groups.iter().flat_map(|group| group.columns.iter().copied());
        entries.push(match cell(index_column) {
            b"--" => Entry::Restart,
            b"---" => Entry::Lost(None),
            _ if columns().next().is_some_and(|first| cell(first).eq_ignore_ascii_case(b"Restart")) => Entry::Restart,
            _ if columns().any(|column| cell(column) == b"---") => Entry::Lost(Some(index()?)),
            _ => {
                let row = columns().map(value).collect::<Result<_, _>>()?;
                rows.entry(index()?).or_insert(row);
                Entry::Vertex(index()?)
            }
        });
        within(entries.len() as u64, MAX_SLOTS, "rows")?;
    }
    if rows.is_empty() {
        return Err("there are no vertices below the header".into());
    }
    let vertices = vertices(&groups, &rows, position, &mut notes)?;
    let mesh = mesh(vertices, &entries, Vec::from_iter(rows.into_keys()), &mut notes);
    let columns = groups.into_iter().filter(|group| group.columns.len() >= 2).map(|group| group.name).collect();
    Ok(Scene { notes, columns, ..Scene::of(mesh) })
}

/// The attributes with their columns in component order, and the column of IDX.
fn columns(header: &csv::ByteRecord, first_row: &csv::ByteRecord, notes: &mut Vec<String>) -> (Vec<Group>, usize) {
    let (mut groups, mut index_column) = (Vec::<Group>::new(), 0);
    for (column, name) in header.iter().map(|cell| String::from_utf8_lossy(cleaned(cell))).enumerate() {
        let stem = name.rsplit_once('.').filter(|(_, part)| part.len() == 1).map_or(&*name, |(stem, _)| stem);
        let sample = first_row.get(column).map(cleaned).unwrap_or_default();
        let is_remark = stem == name && number(sample).is_none() && ![&b"---"[..], b"Restart"].contains(&sample);
        // An attribute's columns may have been moved apart, but not far.
        match groups.iter_mut().rev().take(64).find(|group| group.name == stem) {
            _ if name.eq_ignore_ascii_case("IDX") => index_column = column,
            _ if name.eq_ignore_ascii_case("VTX") || name.is_empty() => {}
            _ if is_remark => notes.push(format!("Left out the column {}, which is not numbers.", quoted(&*name))),
            Some(group) => group.columns.push(column),
            None => groups.push(Group { name: stem.into(), columns: vec![column] }),
        }
    }
    let component = |column: &usize| {
        let letter = cleaned(&header[*column]).last().map(u8::to_ascii_lowercase);
        b"xyzwrgba0123".iter().position(|&known| Some(known) == letter)
    };
    groups.iter_mut().filter(|group| group.columns.len() <= 4).for_each(|group| group.columns.sort_by_key(component));
    (groups, index_column)
}

/// A number, also with a spreadsheet's decimal comma or minus sign.
fn number(cell: &[u8]) -> Option<f32> {
    let respelled = || String::from_utf8_lossy(cell).replace(',', ".").replace('−', "-");
    parse_number(cell).or_else(|_| parse_number(respelled().as_bytes())).ok()
}

/// A cell without the spaces, quotes and apostrophe that spreadsheets leave around it.
fn cleaned(cell: &[u8]) -> &[u8] {
    let text =
        std::str::from_utf8(cell).map(|text| text.trim_matches(|c: char| c.is_whitespace() || "\"'".contains(c)));
    text.map_or(cell, str::as_bytes)
}

/// The lines before the header, its separator, and the text from it on.
fn find_header(bytes: &[u8]) -> Option<(usize, u8, &[u8])> {
    let mut start = 0;
    bytes.split_inclusive(|&byte| byte == b'\n' || byte == b'\r').find_map(|line| {
        let has_index = |delimiter: &u8| {
            line.split(|byte| byte == delimiter).any(|cell| cleaned(cell).eq_ignore_ascii_case(b"IDX"))
        };
        let found = b",;\t|".iter().copied().filter(|delimiter| line.contains(delimiter)).find(has_index);
        let (before, rest) = bytes.split_at(start);
        start += line.len();
        found.map(|delimiter| (memchr::memchr_iter(b'\n', before).count(), delimiter, rest))
    })
}

fn vertices(
    groups: &[Group],
    rows: &BTreeMap<u32, Vec<f32>>,
    position: Option<&str>,
    notes: &mut Vec<String>,
) -> Result<Vertices, Problem> {
    let named = |words: &[&str], least: usize| {
        groups
            .iter()
            .position(|g| g.columns.len() >= least && words.iter().any(|word| g.name.to_lowercase().contains(word)))
    };
    let chosen = match position {
        None => named(&["pos"], 2)
            .or(named(&[""], 3))
            .or(named(&[""], 2))
            .ok_or("no attribute has two or more columns to be the position")?,
        Some(name) => groups.iter().position(|group| group.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            format!(
                "no attribute is called {}. {}",
                quoted(name),
                suggestion(name, &Vec::from_iter(groups.iter().map(|g| &*g.name)))
            )
        })?,
    };
    notes.push(format!("Positions are the columns of {}.", quoted(&groups[chosen].name)));

    let (mut vertices, mut offset) = (Vertices::default(), 0);
    for (i, group) in groups.iter().enumerate() {
        let width = group.columns.len();
        let take = |parts: std::ops::Range<usize>| {
            Vec::from_iter(
                rows.values()
                    .flat_map(|row| parts.clone().map(|part| if part < width { row[offset + part] } else { 0.0 })),
            )
        };
        match Some(i) {
            _ if i == chosen => {
                vertices.positions = Vertices::vectors(take(0..3));
                if width > 3 {
                    vertices.add_extra(&format!("{}.w", group.name), 1, take(3..4));
                }
            }
            this if this == named(&["normal", "nrm"], 3) => vertices.normals = Some(Vertices::vectors(take(0..3))),
            this if this == named(&["texcoord", "uv"], 2) && width == 2 => {
                vertices.uvs = Some(Vertices::vectors(take(0..2)))
            }
            this if this == named(&["color", "colour"], 3) => vertices.add_extra(COLORS, width, take(0..width)),
            _ => vertices.add_extra(&group.name, width, take(0..width)),
        }
        offset += width;
    }
    Ok(vertices)
}

/// `numbers` are the distinct IDX values, rising: one for each vertex.
fn mesh(mut vertices: Vertices, entries: &[Entry], numbers: Vec<u32>, notes: &mut Vec<String>) -> Mesh {
    let (lowest, count) = (numbers[0], numbers.len() as u32);
    // Without gaps, a base vertex keeps the file's own values in the index buffer.
    let is_dense = numbers[numbers.len() - 1] - lowest == count - 1 && lowest <= i32::MAX as u32;
    let base = if is_dense { lowest } else { 0 };
    let value = |entry: &Entry| match *entry {
        Entry::Restart => None,
        Entry::Vertex(index) => Some(base + numbers.partition_point(|&number| number < index) as u32),
        Entry::Lost(index) => Some(index.unwrap_or(0).max(base + count + 1)),
    };
    let index_type = IndexType::U16.holding(entries.iter().filter_map(value).max().unwrap_or(0).saturating_add(1));
    let values = entries.iter().map(|entry| value(entry).unwrap_or(index_type.largest())).collect();
    if !is_dense {
        notes.push(
            "IDX has gaps, so vertices are numbered from 0 in its order; the vertex table shows each one's IDX.".into(),
        );
    }
    vertices.origins = (!is_dense || lowest > 0).then_some(Origins { heading: "IDX", numbers });
    let mut mesh = Mesh::new("", vertices);
    let draw = mesh.add_indexed(Topology::List, index_type, values);
    draw.restart = entries.iter().any(|entry| matches!(entry, Entry::Restart)).then(|| index_type.largest());
    draw.base_vertex = -(base as i32);
    mesh
}

/// Draws follow each other with a restart between them.
pub fn write(out: &mut dyn Write, mesh: &Mesh) -> io::Result<()> {
    let attributes = Vec::from_iter(mesh.vertices.attributes());
    let heading = |&(name, width, _): &(&str, usize, &[f32])| {
        let known = [("positions", "POSITION"), ("normals", "NORMAL"), ("uvs", "TEXCOORD"), (COLORS, "COLOR")];
        let stem = known.iter().find(|known| known.0 == name).map_or(name, |known| known.1).to_owned();
        (0..width).map(move |part| format!("{stem}.{}", ["x", "y", "z", "w"][part % 4]))
    };
    let header = Vec::from_iter(["VTX".into(), "IDX".into()].into_iter().chain(attributes.iter().flat_map(heading)));
    let mut slots = Vec::new();
    for stream in mesh.draws.iter().map(|draw| mesh.stream(draw)) {
        for piece in pieces(&stream) {
            slots.extend(piece.map(|slot| Some(stream.vertex(slot) as usize)).chain([None]));
        }
    }
    slots.pop();
    let row = |(slot, vertex): (usize, Option<usize>)| {
        let cells = attributes.iter().flat_map(|&(_, width, values)| {
            (0..width)
                .map(move |part| vertex.map_or("Restart".into(), |vertex| values[vertex * width + part].to_string()))
        });
        Vec::from_iter(
            [slot.to_string(), vertex.map_or("--".into(), |vertex| vertex.to_string())].into_iter().chain(cells),
        )
    };
    table::write(out, std::iter::once(header).chain(slots.into_iter().enumerate().map(row)))
}
