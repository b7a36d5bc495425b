//! The chosen array, and those that go with it, as a vertex buffer.

use super::arrays::{Candidate, Exposure};
use super::indices::used;
use super::sheet::Leaf;
use super::{refused, stride};
use crate::error::ErrorKind;
use crate::listing::columns::{Columns, Role, add_column, sample};
use crate::listing::names::Content;
use crate::listing::run::{Machine, Pointed, Run, Submitted};
use crate::listing::tokens::{Sort, tokens};
use crate::listing::trace::Trace;
use crate::listing::{Chosen, Refusal};
use crate::mesh::{VertexId, Vertices};
use crate::named::Named;
use crate::words::{counted, listed, quoted};

pub struct Hints<'a> {
    pub text: &'a str,
    /// The user's own.
    pub columns: Option<&'a Columns>,
    /// The vertices that the indices name.
    pub named_count: Option<usize>,
    pub submitted: &'a [Submitted],
}

/// Where one attribute's numbers are in a flat array.
#[derive(Clone, Copy)]
struct Column {
    role: Role,
    start: usize,
    stride: usize,
}

impl Column {
    fn all(columns: &Columns) -> Vec<Self> {
        columns
            .starts()
            .map(|(role, start)| Self { role, start, stride: columns.stride() })
            .collect()
    }

    fn rows(self, leaves: &[Leaf]) -> impl Iterator<Item = &[Leaf]> {
        let starts = (self.start..leaves.len()).step_by(self.stride.max(1));
        starts.map_while(move |start| leaves.get(start..start + self.role.width()))
    }

    /// Notes the lines that wrote it.
    fn credit(self, leaves: &[Leaf], trace: &mut Trace) {
        for (vertex, row) in self.rows(leaves).take(trace.vertices.len()).enumerate() {
            for line in row.iter().flat_map(|leaf| [leaf.written.line, leaf.computed]) {
                trace.authors.add(line, VertexId::new(vertex));
            }
        }
    }

    fn is_position(self) -> bool {
        self.role.is_position()
    }
}

pub fn read(
    machine: &mut Machine,
    array: &Candidate,
    others: &[Candidate],
    hints: &Hints,
    chosen: &mut Chosen,
    trace: &mut Trace,
) -> Run<Vertices> {
    let is_sibling = |own: &&Candidate| {
        matches!(own.content, Some(Content::Normals | Content::Uvs | Content::Colours))
            && own.is_immediate == array.is_immediate
            && own.exposure >= array.exposure.min(Exposure::Kept)
    };
    let mut siblings = Vec::from_iter(others.iter().filter(is_sibling));
    siblings.sort_by_key(|own| std::cmp::Reverse(own.exposure));
    let declared = declared(machine, array);
    let columns = match (hints.columns, &array.sheet.columns) {
        (Some(own), None) => Column::all(chosen.columns.insert(own.clone())),
        (_, Some(named)) => Column::all(named),
        (None, None) if !declared.is_empty() => declared,
        (None, None) if array.sheet.width() == Some(3) && array.sheet.leading.is_none() => {
            Column::all(&Columns(vec![Role::Position]))
        }
        (None, None)
            if let Some(format) = machine
                .graphics
                .format
                .as_ref()
                .filter(|own| array.sheet.leaves.len().is_multiple_of(own.stride())) =>
        {
            Column::all(format)
        }
        (None, None) => {
            // An array that interleaves its siblings' numbers is longer than they call for.
            let has_siblings = siblings.iter().any(|own| could_be_beside(own, array));
            Column::all(chosen.columns.insert(guess(machine, array, has_siblings, hints)?))
        }
    };
    let Some(position) = columns.iter().copied().find(|own| own.is_position()) else {
        return refused(Refusal::new(
            ErrorKind::InvalidArgument,
            format!("no column of {} is a position", quoted(&array.name)),
        ));
    };
    let leaves = used(
        machine,
        array,
        position.stride.max(1),
        hints.named_count.unwrap_or(0) * position.stride,
    );
    if !leaves.len().is_multiple_of(position.stride.max(1)) && chosen.columns.is_some() {
        machine.note(format!(
            "{} has {}, which do not make whole vertices of {}.",
            quoted(&array.name),
            counted(leaves.len(), "number"),
            position.stride
        ));
    }

    let mut numbers = Vec::new();
    for row in position.rows(leaves) {
        for leaf in row {
            numbers.push(leaf.needed(machine, "a position")? as f32);
        }
        let faulty = row.iter().find(|leaf| {
            !leaf.is_written() && leaf.value.is_err()
                || leaf.value.is_ok_and(|own| !own.is_finite())
        });
        let telling = faulty.or(row.iter().find(|leaf| leaf.is_written())).unwrap_or(&row[0]);
        trace.vertices.push(telling.written);
        trace.positions.push(telling.computed);
    }
    let mut vertices = Vertices::unplaced(trace.vertices.len());
    columns.iter().for_each(|column| column.credit(leaves, trace));
    add_column(&mut vertices, position.role, numbers);
    for column in columns.into_iter().filter(|own| !own.is_position()) {
        add(machine, &mut vertices, column, leaves);
    }
    for sibling in siblings {
        let (leaves, count) = (&sibling.sheet.leaves, vertices.len().max(1));
        let width = sibling.sheet.width().unwrap_or(leaves.len() / count);
        let role = sibling.content.and_then(|content| Role::of(content, width));
        if let Some(role) = role.filter(|_| {
            leaves.len() == width * count
                || array.may_be_oversized
                    && leaves.len() == array.sheet.leaves.len() / position.stride * width
        }) {
            let column = Column { role, start: 0, stride: width };
            column.credit(leaves, trace);
            add(machine, &mut vertices, column, leaves);
        }
    }
    if !array.sheet.left_out.is_empty() {
        let fields =
            Vec::from_iter(array.sheet.left_out.iter().map(|&field| machine.quoted(field)));
        machine.note(format!("Of each vertex, {} is not shown.", listed(&fields)));
    }
    Ok(vertices)
}

/// Whether an attribute's array has as many vertices as one of bare positions would.
fn could_be_beside(sibling: &Candidate, positions: &Candidate) -> bool {
    let (own, other) = (sibling.sheet.leaves.len(), positions.sheet.leaves.len());
    let widths = sibling.sheet.width().map_or(2..=4, |width| width..=width);
    let is_plausible =
        |&width: &usize| sibling.content.is_some_and(|content| Role::of(content, width).is_some());
    let mut counts = widths.filter(is_plausible).map(|width| own / width);
    counts.any(|count| other <= 4 * count)
}

/// Adds an attribute, unless some of it is unknown.
fn add(machine: &mut Machine, vertices: &mut Vertices, column: Column, leaves: &[Leaf]) {
    let parts = Vec::from_iter(column.rows(leaves).take(vertices.len()).flatten());
    if column.role.semantic().is_none_or(|own| vertices.get(&own).is_some())
        || parts.len() != vertices.len() * column.role.width()
        || !parts.iter().any(|leaf| leaf.is_written())
    {
        return;
    }
    let doubt = parts.iter().find_map(|leaf| leaf.value.err().filter(|_| leaf.is_written()));
    if let Some(doubt) = doubt {
        let role = column.role.label().to_lowercase();
        return machine
            .note(format!("Each {role} is left out. It depends on {}.", machine.reason(doubt)));
    }
    let numbers = Vec::from_iter(parts.iter().map(|leaf| leaf.value.unwrap_or(0.0) as f32));
    // Normals that are all zero are placeholders for the engine to compute.
    if column.role != Role::Normal || numbers.iter().any(|&own| own != 0.0) {
        add_column(vertices, column.role, numbers);
    }
}

/// The columns that the code's own calls give an array of numbers.
fn declared(machine: &Machine, array: &Candidate) -> Vec<Column> {
    if let Some(role) = array.width.and_then(|width| Role::of(Content::Positions, width)) {
        return vec![Column { role, start: 0, stride: array.width.unwrap_or(0) }];
    }
    // A struct's size may have padding, and a list of Python's has no size of its own.
    let size = array.sheet.numeric.map(|own| own.bytes()).filter(|_| array.sheet.leading.is_none());
    let (Some(upload), Some(size)) = (&array.upload, size) else { return Vec::new() };
    let end = upload.offset.saturating_add(array.sheet.leaves.len() * size);
    let is_ours = |own: &&Pointed| {
        array.is_in(own.handle.as_ref()) && (upload.offset..end).contains(&own.offset)
    };
    let mut pointed = Vec::from_iter(machine.graphics.attributes.iter().filter(is_ours));
    pointed.sort_by_key(|own| {
        (
            own.content != Some(Content::Positions),
            own.content.is_some(),
            own.location != Some(0),
            own.offset,
        )
    });
    let numbers = array.sheet.numbers();
    let column = |(nth, own): (usize, &&Pointed)| {
        let (start, stride) = (
            (own.offset - upload.offset) / size,
            if own.stride == 0 { own.width } else { own.stride / size },
        );
        let content = if nth == 0 { Some(Content::Positions) } else { own.content };
        let role = content.map_or_else(
            || Role::likeliest(&sample(&numbers, stride), start, own.width),
            |content| Role::of(content, own.width),
        );
        Some(Column { role: role?, start, stride })
            .filter(|_| stride > 0 && own.stride.is_multiple_of(size))
    };
    let columns = Vec::from_iter(pointed.iter().enumerate().filter_map(column));
    let fits_rows =
        |own: &Column| array.sheet.width().is_none_or(|width| own.stride.is_multiple_of(width));
    if columns.first().is_some_and(|own| own.is_position() && fits_rows(own)) {
        columns
    } else {
        Vec::new()
    }
}

fn guess(
    machine: &mut Machine,
    array: &Candidate,
    has_siblings: bool,
    hints: &Hints,
) -> Run<Columns> {
    let (sheet, name) = (&array.sheet, quoted(&array.name));
    let written = sheet.leaves.iter().rposition(Leaf::is_written).map_or(0, |last| last + 1);
    let leaves = if array.may_be_oversized { &sheet.leaves[..written] } else { &sheet.leaves };
    let numbers = &sheet.numbers()[..leaves.len()];
    if let Some(doubt) =
        leaves.first().and_then(|leaf| leaf.value.err().filter(|_| leaf.is_written()))
    {
        return refused(machine.refusal(doubt, "a position", leaves[0].written.line));
    }
    if !sheet.rows.is_empty()
        && sheet.width().is_none()
        && !sheet.rows.iter().all(|own| own.is_multiple_of(3))
    {
        let line = leaves.first().map(|leaf| leaf.written.line).unwrap_or_default();
        return refused(Refusal::at(
            line,
            ErrorKind::Unsupported,
            format!("the elements of {name} differ in length"),
        ));
    }
    let drawn = hints
        .submitted
        .iter()
        .filter(|draw| !draw.is_indexed)
        .filter_map(|draw| draw.count?.checked_add(draw.first))
        .max();
    let clues = stride::Clues {
        count: hints.named_count.or(drawn.map(|own| own as usize)),
        period: stride::period(leaves),
        has_siblings,
    };
    // A row may be one triangle's or one face's worth.
    let is_one_vertex = |&width: &usize| {
        width <= 5
            || sheet.leading.is_some()
            || !width.is_multiple_of(3)
            || clues.count == Some(sheet.rows.len())
            || Columns::are_interleaved(numbers, width)
    };
    let stride =
        sheet.width().filter(is_one_vertex).unwrap_or_else(|| stride::likely(numbers, &clues));
    let comment = comment_near(machine, leaves, hints.text);
    let columns = Columns::guess_with(sheet.leading, numbers, stride, &comment);
    if columns.0.len() > 1
        || sheet.rows.is_empty() && clues.count != Some(numbers.len() / stride) && !has_siblings
    {
        machine.note(format!("Each vertex of {name} is taken to be {columns}."));
    }
    Ok(columns)
}

/// The comments on the lines of an array's first numbers, and on the line before.
fn comment_near(machine: &Machine, leaves: &[Leaf], text: &str) -> String {
    let Some(line) = leaves.first().map(|leaf| leaf.written.line.index()) else {
        return String::new();
    };
    let near = Vec::from_iter(text.lines().skip(line.saturating_sub(2)).take(2)).join("\n");
    tokens(&near, machine.family)
        .filter(|token| token.sort == Sort::Comment)
        .map(|token| token.text)
        .collect()
}
