//! RenderDoc's mesh CSV: one row a slot, with its index and that vertex's attributes. The topology
//! is not recorded.

mod columns;
mod write;

use std::collections::BTreeMap;

use columns::Group;

use super::scan::{decoded, parse_number};
use super::{Place, Problem, Scene};
use crate::mesh::{IndexType, MAX_SLOTS, Mesh, Number, Origins, Topology, Vertices, within};
use crate::words::{grouped, quoted};

pub use write::{HEADINGS, write};

/// What RenderDoc writes where it could not fetch a value, and in place of the rows past the last
/// that it shows.
const UNFETCHED: &[u8] = b"---";
const ELIDED: [&[u8]; 2] = [b"...", "…".as_bytes()];

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The attribute that holds positions; None takes the likeliest.
    pub position: Option<String>,
    /// Number the vertices and slots as the edits of a version 1 document expect: every `---` loses
    /// its vertex, and clip space is taken as it stands.
    pub as_version_1: bool,
}

enum Entry {
    Restart,
    Vertex(u32),
    /// RenderDoc could not fetch the position, or even the index.
    Lost(Option<u32>),
}

/// The rows below the header.
struct Table<'a> {
    header: csv::ByteRecord,
    groups: Vec<Group>,
    index_column: usize,
    position: usize,
    options: &'a Options,
    entries: Vec<Entry>,
    /// Each vertex's numbers, by its IDX.
    rows: BTreeMap<u32, Vec<f64>>,
    /// The draw's count, where the rows stop short of it.
    count: Option<u32>,
}

pub fn read(bytes: &[u8], options: &Options) -> Result<Scene, Problem> {
    let bytes = decoded(bytes);
    let (skipped_lines, delimiter, text) =
        find_header(&bytes).ok_or("no row has the IDX column of RenderDoc's mesh CSV")?;
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text);
    let mut records = reader.byte_records().map(|record| record.map_err(|error| error.to_string()));
    let header = records.next().transpose()?.unwrap_or_default();
    let mut records = records.peekable();
    let first = records.peek().and_then(|record| record.clone().ok()).unwrap_or_default();
    let mut scene = Scene::default();
    let (groups, index_column) = columns::groups(&header, &first, &mut scene.notes);
    let position = columns::position_group(&groups, options.position.as_deref())?;
    let (entries, rows) = Default::default();
    let mut table =
        Table { header, groups, index_column, position, options, entries, rows, count: None };
    for record in records {
        let record = record?;
        table.add(&record).map_err(|problem| {
            // A record's position is before the blank lines that lead up to it.
            let start = record.position().map_or(0, |position| position.byte() as usize);
            let end = text.len() - text[start..].trim_ascii_start().len();
            let line = skipped_lines + 1 + memchr::memchr_iter(b'\n', &text[..end]).count();
            Problem { place: Some(Place::Line(line)), ..problem }
        })?;
    }
    if table.rows.is_empty() {
        return Err("there are no vertices below the header".into());
    }
    let vertices =
        columns::vertices(&table.groups, &table.rows, position, !options.as_version_1, &mut scene);
    let wide = table.groups.iter().filter(|group| group.columns.len() >= 2);
    scene.columns = wide.map(|group| group.name.clone()).collect();
    scene.meshes = vec![table.into_mesh(vertices, &mut scene.notes)];
    Ok(scene)
}

fn cell(record: &csv::ByteRecord, column: usize) -> &[u8] {
    record.get(column).map(cleaned).unwrap_or_default()
}

fn whole_number(cell: &[u8], heading: &str) -> Result<u32, Problem> {
    let digits = String::from_utf8_lossy(cell);
    // `1.000` could be one or a thousand, but `1.0` is a spreadsheet's one.
    let digits = [".0", ",0", ".00", ",00"]
        .iter()
        .find_map(|zeros| digits.strip_suffix(zeros))
        .unwrap_or(&digits);
    digits.parse().map_err(|_| {
        format!("{} under `{heading}` is not an index in plain digits", quoted(digits)).into()
    })
}

impl Table<'_> {
    fn add(&mut self, record: &csv::ByteRecord) -> Result<(), Problem> {
        let index = cell(record, self.index_column);
        if record.iter().all(|cell| cleaned(cell).is_empty()) || index.eq_ignore_ascii_case(b"IDX")
        {
            return Ok(());
        }
        if record.iter().skip(self.header.len()).any(|cell| !cleaned(cell).is_empty()) {
            return Err(
                "this row has more cells than the header; a decimal comma needs semicolons \
                or quotes"
                    .into(),
            );
        }
        let first = cell(record, self.groups[0].columns[0]);
        if ELIDED.contains(&first) {
            return self.add_elided(record);
        }
        let is_unfetched =
            |group: &Group| group.columns.iter().any(|&column| cell(record, column) == UNFETCHED);
        let is_lost = is_unfetched(&self.groups[self.position])
            || self.options.as_version_1 && self.groups.iter().any(is_unfetched);
        let entry = if index == b"--" || first.eq_ignore_ascii_case(b"Restart") {
            Entry::Restart
        } else if index == UNFETCHED {
            Entry::Lost(None)
        } else if is_lost {
            Entry::Lost(Some(whole_number(index, "IDX")?))
        } else {
            Entry::Vertex(self.add_vertex(record)?)
        };
        self.entries.push(entry);
        within(self.entries.len() as u64, MAX_SLOTS, "rows")?;
        Ok(())
    }

    /// Of a draw far past its buffers, RenderDoc shows a row of dots and then the number of the
    /// last slot.
    fn add_elided(&mut self, record: &csv::ByteRecord) -> Result<(), Problem> {
        let slot_column =
            self.header.iter().position(|name| cleaned(name).eq_ignore_ascii_case(b"VTX"));
        let slot = cell(record, slot_column.unwrap_or(self.index_column));
        let last = if ELIDED.contains(&slot) {
            self.entries.len() as u32
        } else {
            whole_number(slot, "VTX")?
        };
        self.count = self.count.max(Some(last.saturating_add(1)));
        Ok(())
    }

    /// Returns its IDX.
    fn add_vertex(&mut self, record: &csv::ByteRecord) -> Result<u32, Problem> {
        let index = whole_number(cell(record, self.index_column), "IDX")?;
        let is_new = !self.rows.contains_key(&index);
        let mut row = Vec::new();
        for group in &mut self.groups {
            let mut is_unfetched = false;
            for &column in &group.columns {
                let cell = cell(record, column);
                is_unfetched |= cell == UNFETCHED;
                let Some(value) =
                    (if cell == UNFETCHED { Some(Number::Integer(0)) } else { number(cell) })
                else {
                    let what = if cell.is_empty() { "the empty cell".into() } else { quoted(cell) };
                    return Err(format!(
                        "{what} under {} is not a number",
                        quoted(self.header[column].trim_ascii())
                    )
                    .into());
                };
                group.has_floats |= !matches!(value, Number::Integer(_));
                row.push(value.as_f64());
            }
            group.unfetched += usize::from(is_new && is_unfetched);
        }
        self.rows.entry(index).or_insert(row);
        Ok(index)
    }

    fn into_mesh(mut self, mut vertices: Vertices, notes: &mut Vec<String>) -> Mesh {
        // Indices that could not be fetched, up to the last row, lie past the end of the index
        // buffer.
        let rows = self.entries.len() as u32;
        while !self.options.as_version_1
            && self.entries.pop_if(|entry| matches!(entry, Entry::Lost(None))).is_some()
        {
            self.count = self.count.max(Some(rows));
        }
        if let Some(count) = self.count {
            let (count, held) = (grouped(count), grouped(self.entries.len()));
            notes.push(format!(
                "The draw asks for {count} slots, and RenderDoc has data for {held}."
            ));
        }

        let numbers = Vec::from_iter(self.rows.into_keys());
        let (lowest, count) = (numbers[0], numbers.len() as u32);
        // Without gaps, a base vertex keeps the file's own values in the index buffer.
        let is_dense =
            numbers[numbers.len() - 1] - lowest == count - 1 && lowest <= i32::MAX as u32;
        let base = if is_dense { lowest } else { 0 };
        let value = |entry: &Entry| match *entry {
            Entry::Restart => None,
            Entry::Vertex(index) => {
                Some(base + numbers.partition_point(|&number| number < index) as u32)
            }
            Entry::Lost(index) => Some(index.unwrap_or(0).max(base + count + 1)),
        };
        let highest = self.entries.iter().filter_map(value).max().unwrap_or(0);
        let index_type = IndexType::U16.holding(highest.saturating_add(1));
        let values =
            self.entries.iter().map(|entry| value(entry).unwrap_or(index_type.largest())).collect();
        if !is_dense {
            let note = "IDX has gaps, so vertices are numbered from 0 in its order; the vertex \
                table shows each one's IDX.";
            notes.push(note.into());
        }
        vertices.origins = (!is_dense || lowest > 0).then_some(Origins { heading: "IDX", numbers });
        let mut mesh = Mesh::new("", vertices);
        let draw = mesh.add_indexed(Topology::List, index_type, values);
        draw.restart = self
            .entries
            .iter()
            .any(|entry| matches!(entry, Entry::Restart))
            .then(|| index_type.largest());
        draw.count = self.count;
        draw.base_vertex = -(base as i32);
        draw.origin.added_base = draw.base_vertex;
        mesh
    }
}

/// A number, also with a spreadsheet's decimal comma or minus sign.
fn number(cell: &[u8]) -> Option<Number> {
    let text = String::from_utf8_lossy(cell).replace(',', ".").replace('−', "-");
    // A minus zero is a float.
    let integer =
        text.parse::<i64>().ok().filter(|&integer| integer != 0 || !text.starts_with('-'));
    integer
        .map(|own| Number::Integer(own.into()))
        .or_else(|| parse_number(text.as_bytes()).ok().map(Number::Single))
}

/// A cell without the spaces, quotes and apostrophe that spreadsheets leave around it.
fn cleaned(cell: &[u8]) -> &[u8] {
    let text = std::str::from_utf8(cell)
        .map(|text| text.trim_matches(|c: char| c.is_whitespace() || "\"'".contains(c)));
    text.map_or(cell, str::as_bytes)
}

/// The lines before the header, its separator, and the text from it on.
fn find_header(bytes: &[u8]) -> Option<(usize, u8, &[u8])> {
    let mut start = 0;
    bytes.split_inclusive(|&byte| byte == b'\n' || byte == b'\r').find_map(|line| {
        let has_index = |delimiter: &u8| {
            line.split(|byte| byte == delimiter)
                .any(|cell| cleaned(cell).eq_ignore_ascii_case(b"IDX"))
        };
        let found =
            b",;\t|".iter().copied().filter(|delimiter| line.contains(delimiter)).find(has_index);
        let (before, rest) = bytes.split_at(start);
        start += line.len();
        found.map(|delimiter| (memchr::memchr_iter(b'\n', before).count(), delimiter, rest))
    })
}
