//! An array's numbers, flat, each with the statement that wrote it.

use std::rc::Rc;

use super::refused;
use crate::listing::columns::{Columns, MOST_STRIDE, Role};
use crate::listing::names::{Content, Symbol};
use crate::listing::number::Numeric;
use crate::listing::run::value::{Cause, Cell, Doubt, Kind, Object, Value};
use crate::listing::run::{Machine, Run};
use crate::listing::tree::TypeId;
use crate::listing::{Family, Line, Moment, Stamp};

#[derive(Clone, Copy)]
pub struct Leaf {
    pub value: Result<f64, Doubt>,
    /// The store that put it, or the element that it is in, into the array.
    pub written: Stamp,
    pub computed: Line,
}

#[derive(Default)]
pub struct Sheet {
    pub leaves: Vec<Leaf>,
    /// How many numbers each element has, if the elements are more than numbers.
    pub rows: Vec<usize>,
    /// The roles that the elements' fields name. The leaves are then in that order.
    pub columns: Option<Columns>,
    /// Fields that have no role.
    pub left_out: Vec<Symbol>,
    /// The width of the vector that each element starts with, if it has more after that.
    pub leading: Option<usize>,
    pub numeric: Option<Numeric>,
    pub is_whole: bool,
    pub has_text: bool,
    /// Some number has a type for real numbers, in a language that has another.
    pub has_real_type: bool,
    /// Its vertices stand in threes, each three in a triangle of the text's own.
    pub is_of_triangles: bool,
    /// When its last number was written.
    pub last: Moment,
}

const ROLES: [Role; 4] = [Role::Position, Role::Normal, Role::Uv, Role::Rgba];
const CONTENTS: [Content; 4] =
    [Content::Positions, Content::Normals, Content::Uvs, Content::Colours];
/// Places in [`ROLES`] and in [`CONTENTS`].
const POSITION: usize = 0;
const UV: usize = 2;
const COLOUR: usize = 3;
/// The widths of [`ROLES`] together.
const NAMED_STRIDE: usize = 12;

/// What a field's name says: which of [`ROLES`], and which part of it if it is one number.
type Meaning = Option<(usize, Option<usize>)>;

fn meaning(machine: &Machine, field: Symbol) -> Meaning {
    let singles =
        [["x", "y", "z", ""], ["nx", "ny", "nz", ""], ["u", "v", "", ""], ["r", "g", "b", "a"]];
    let key = match machine.names.key(field).trim_start_matches('m').trim_end_matches(['0', '1']) {
        "tu" | "s" | "tx" => "u",
        "tv" | "t" | "ty" => "v",
        "px" | "posx" => "x",
        "py" | "posy" => "y",
        "pz" | "posz" => "z",
        "" => return None,
        key => key,
    };
    let single = singles
        .iter()
        .enumerate()
        .find_map(|(role, keys)| Some((role, keys.iter().position(|own| *own == key)?)));
    let content = match key {
        "p" => Some(Content::Positions),
        "n" => Some(Content::Normals),
        "col" | "c" => Some(Content::Colours),
        _ => machine.names.content(field),
    };
    let whole = CONTENTS.iter().position(|own| Some(*own) == content);
    single.map(|(role, part)| (role, Some(part))).or(whole.map(|role| (role, None)))
}

impl Leaf {
    pub fn is_written(&self) -> bool {
        self.written.line != Line::NONE
    }

    /// Memory that nothing has written, and that nothing has zeroed.
    pub fn is_garbage(&self) -> bool {
        !self.is_written() && self.value.is_err_and(|doubt| doubt.cause == Cause::Unwritten)
    }

    /// Its number, which `what` cannot do without. What nothing has written is 0.
    pub fn needed(&self, machine: &Machine, what: &str) -> Run<f64> {
        match self.value {
            Ok(value) => Ok(value),
            Err(_) if self.is_garbage() => Ok(0.0),
            Err(doubt) => refused(machine.refusal(doubt, what, self.written.line)),
        }
    }
}

struct Reader<'m, 'p> {
    machine: &'m mut Machine<'p>,
    name: Symbol,
    meanings: Vec<(Symbol, Meaning)>,
    sheet: Sheet,
}

impl Sheet {
    pub fn of(machine: &mut Machine, array: &Rc<Object>) -> Run<Self> {
        let sheet = Self { is_whole: true, ..Self::default() };
        let mut reader = Reader { name: array.name.get(), machine, meanings: Vec::new(), sheet };
        let mut elements = Vec::new();
        reader.elements(array, &mut elements)?;
        if elements.iter().take(8).chain(elements.last()).any(|own| reader.names_position(own)) {
            reader.named_rows(&elements)?;
        } else {
            reader.plain_rows(&elements)?;
        }
        let mut sheet = reader.sheet;
        sheet.has_real_type = match sheet.numeric {
            Some(Numeric::F64) => machine.family != Family::Script,
            other => other == Some(Numeric::F32),
        };
        sheet.is_whole &= !sheet.is_of_triangles;
        sheet.last = sheet.leaves.iter().map(|leaf| leaf.written.moment).max().unwrap_or_default();
        Ok(sheet)
    }

    /// One vertex of the numbers in like places of these.
    pub fn zipped(axes: [&Self; 3]) -> Self {
        let count = axes[0].leaves.len();
        let leaves = (0..count).flat_map(|nth| axes.map(|axis| axis.leaves[nth])).collect();
        let last = axes.iter().map(|axis| axis.last).max().unwrap_or_default();
        Self { leaves, rows: vec![3; count], last, ..Self::default() }
    }

    /// The length of every element, if they agree.
    pub fn width(&self) -> Option<usize> {
        self.rows.first().copied().filter(|&first| self.rows.iter().all(|&own| own == first))
    }

    /// Whether one line wrote to it more than once, at different moments.
    pub fn is_looped(&self) -> bool {
        // Each is searched for among the lines so far, and a loop shows early.
        const SAMPLE: usize = 1 << 10;
        let mut seen: Vec<Stamp> = Vec::new();
        self.leaves.iter().filter(|leaf| leaf.is_written()).take(SAMPLE).any(|leaf| {
            let known = seen.iter().find(|own| own.line == leaf.written.line).copied();
            seen.extend(known.is_none().then_some(leaf.written));
            known.is_some_and(|own| own.moment != leaf.written.moment)
        })
    }

    pub fn numbers(&self) -> Vec<f64> {
        self.leaves.iter().map(|leaf| leaf.value.unwrap_or(f64::NAN)).collect()
    }
}

impl Reader<'_, '_> {
    /// Goes into the rows of a grid until the elements are numbers, vertices or faces.
    fn elements(&mut self, array: &Object, found: &mut Vec<Cell>) -> Run<()> {
        let cells = array.cells().clone();
        self.machine.reserve(found.len() / 64 + cells.len())?;
        for cell in cells {
            let array =
                cell.value.array().map(|(own, _)| own).filter(|own| own.kind.get().is_array());
            let face = cell.value.object().filter(|own| self.holds_corners(own)).cloned();
            self.sheet.is_of_triangles |= face.is_some();
            match array.filter(|own| is_row(own)).or(face) {
                Some(row) => {
                    self.machine.descend()?;
                    let done = self.elements(&row, found);
                    self.machine.ascend();
                    done?;
                }
                None => found.push(cell),
            }
        }
        Ok(())
    }

    /// Whether it is a triangle that holds its three vertices themselves.
    fn holds_corners(&self, record: &Object) -> bool {
        let type_name = match (record.kind.get(), record.doubt) {
            (Kind::Record(Some(class)), _) => self.machine.program.class(class).name,
            (Kind::Braces, Some(doubt)) => doubt.name,
            _ => return false,
        };
        let is_vertex = |cell: &Cell| cell.value.object().is_some_and(|own| own.len() > 0);
        self.machine.names.words(type_name).has("tri triangle face")
            && record.len() == 3
            && record.cells().iter().all(is_vertex)
            && is_uniform(record)
    }

    /// A face's fields without its colour, its normal and the like.
    fn corners(&self, element: &Cell) -> Option<Cell> {
        let record = element.value.object()?;
        let is_corner = |key: &Symbol| {
            let words = self.machine.names.words(*key);
            matches!(
                self.machine.names.content(*key),
                None | Some(Content::Positions | Content::Indices)
            ) && !words.has("material* mat flags id")
        };
        let keys = record.keys.borrow();
        if keys.iter().all(is_corner) {
            return None;
        }
        let fields = record.cells();
        let kept = keys.iter().zip(fields.iter()).filter(|(key, _)| is_corner(key));
        let kept = Vec::from_iter(kept.map(|(_, cell)| cell.clone()));
        (!kept.is_empty())
            .then(|| Cell { value: Object::new(Kind::Braces, kept).value(), ..element.clone() })
    }

    fn meaning(&mut self, field: Symbol) -> Meaning {
        if let Some(known) = self.meanings.iter().find(|own| own.0 == field) {
            return known.1;
        }
        self.meanings.push_mut((field, meaning(self.machine, field))).1
    }

    fn names_position(&mut self, element: &Cell) -> bool {
        let Some(record) = element.value.object() else { return false };
        let fields = Vec::from_iter(
            record
                .keys
                .borrow()
                .iter()
                .copied()
                .zip(record.cells().iter().map(|cell| cell.value.object().is_some())),
        );
        let is_mixed = record.kind.get() == Kind::Braces
            && fields.first().is_some_and(|(key, _)| *key == Symbol::NONE);
        let names = self.machine.names;
        let is_position = |(key, is_object): (Symbol, bool)| {
            // A face's `vertices` are its corners.
            let is_of_corners = names.words(key).ends("vertices verts");
            let is_whole_position = is_object && !is_of_corners;
            let Some((POSITION, part)) = self.meaning(key) else { return false };
            part.is_some() || is_whole_position
        };
        is_mixed || fields.into_iter().any(is_position)
    }

    fn unwritten(&self) -> Leaf {
        let doubt = Doubt { name: self.name, line: Line::NONE, cause: Cause::Unwritten };
        Leaf { value: Err(doubt), written: Stamp::default(), computed: Line::NONE }
    }

    /// An undeclared vector has its fields in the order in which they were first set.
    fn in_axis_order(&self, object: &Object) -> Vec<Cell> {
        let (keys, cells) = (object.keys.borrow(), object.cells().clone());
        if keys.is_empty() || object.kind.get() != Kind::Open {
            return cells;
        }
        for axes in
            [["x", "y", "z", "w"], ["u", "v", "", ""], ["s", "t", "", ""], ["r", "g", "b", "a"]]
        {
            let axis =
                |&key: &Symbol| axes.iter().position(|axis| *axis == self.machine.names.key(key));
            let Some(places) = keys.iter().map(axis).collect::<Option<Vec<_>>>() else { continue };
            let width = places.iter().max().map_or(0, |last| last + 1);
            let mut ordered = vec![Cell::blank(Value::Undefined, TypeId::ANY); width];
            places.into_iter().zip(cells).for_each(|(place, cell)| ordered[place] = cell);
            return ordered;
        }
        cells
    }

    /// `outer` is the stamp of what it is in.
    fn flatten(&mut self, cell: &Cell, outer: Stamp, leaves: &mut Vec<Leaf>) -> Run<()> {
        let written = if outer.line == Line::NONE { cell.stamp() } else { outer };
        let pointee = match &cell.value {
            Value::Pointer(object, 0) if object.kind.get() != Kind::Open => Some(object),
            _ => None,
        };
        if let Some(object) = cell
            .value
            .object()
            .or(pointee)
            .filter(|own| own.kind.get() != Kind::Open || own.len() > 0)
        {
            let cells = self.in_axis_order(object);
            self.machine.descend()?;
            let done = self
                .machine
                .reserve(cells.len())
                .and_then(|()| cells.iter().try_for_each(|own| self.flatten(own, written, leaves)));
            self.machine.ascend();
            return done;
        }
        self.sheet.has_text |= matches!(cell.value, Value::Text(_));
        let value = match self.machine.settled(cell.value.clone()) {
            Value::Number(number) => {
                self.sheet.numeric = self.sheet.numeric.max(Some(number.numeric()));
                self.sheet.is_whole &= number.exact().is_some();
                Ok(number.real())
            }
            Value::Unknown(doubt)
                if doubt.name == Symbol::NONE && doubt.cause == Cause::Unwritten =>
            {
                self.unwritten().value
            }
            Value::Unknown(doubt) => Err(doubt),
            // JavaScript would make NaN of it in a typed array.
            Value::Undefined if cell.line != Line::NONE => Ok(f64::NAN),
            Value::Null | Value::Undefined => self.unwritten().value,
            _ => Err(Doubt { name: self.name, line: cell.line, cause: Cause::Unsupported }),
        };
        leaves.push(Leaf { value, written, computed: cell.line });
        Ok(())
    }

    fn plain_rows(&mut self, elements: &[Cell]) -> Run<()> {
        let mut leaves = Vec::with_capacity(elements.len());
        let model = elements.iter().find_map(|own| {
            own.value.array().map(|(own, _)| own).or(own
                .value
                .object()
                .filter(|own| own.len() > 0)
                .cloned())
        });
        let first = model.as_ref().filter(|own| own.len() > 1).and_then(|own| own.get(0));
        self.sheet.leading = first.and_then(|own| Some(own.value.sequence()?.len()));
        for element in elements {
            let before = leaves.len();
            let corners = self.corners(element);
            self.flatten(corners.as_ref().unwrap_or(element), Stamp::default(), &mut leaves)?;
            // An element that is unknown as a whole is as wide as the others.
            if let (1, Some(&width)) = (leaves.len() - before, self.sheet.rows.first())
                && leaves[before].value.is_err()
            {
                leaves.resize(before + width, leaves[before]);
            }
            if model.is_some() {
                self.sheet.rows.push(leaves.len() - before);
            }
        }
        self.sheet.leaves = leaves;
        Ok(())
    }

    fn named_rows(&mut self, elements: &[Cell]) -> Run<()> {
        let starts = Vec::from_iter(Columns(ROLES.into()).starts().map(|(_, start)| start));
        let (mut rows, mut parts) = (Vec::with_capacity(elements.len()), Vec::new());
        let mut is_seen = [false; NAMED_STRIDE];
        for element in elements {
            let mut row = [self.unwritten(); NAMED_STRIDE];
            let record = element.value.object().filter(|own| own.len() > 0);
            let mut fields =
                record.map_or_else(|| vec![element.clone()], |own| own.cells().clone());
            let mut keys = record.map(|own| own.keys.borrow().clone()).unwrap_or_default();
            keys.resize(fields.len(), Symbol::NONE);
            // Of values given in order, the first vector or three numbers are the position.
            if keys[0] == Symbol::NONE && fields[0].value.object().is_none() && fields.len() >= 2 {
                let count = keys.iter().take(3).take_while(|key| **key == Symbol::NONE).count();
                fields[0].value = Object::new(Kind::Braces, fields[..count].to_vec()).value();
            }
            let mut is_set = [false; NAMED_STRIDE];
            for (nth, (field, key)) in fields.iter().zip(keys).enumerate() {
                let meaning = if key == Symbol::NONE {
                    (nth == 0).then_some((POSITION, None))
                } else {
                    self.meaning(key)
                };
                parts.clear();
                if meaning.is_some() {
                    self.flatten(field, element.stamp(), &mut parts)?;
                }
                // `v` and `t` are vectors in some structs, and single numbers in others.
                let meaning = match meaning {
                    Some((UV, Some(_))) if parts.len() > 1 => {
                        Some((if parts.len() == 2 { UV } else { POSITION }, None))
                    }
                    // A colour in one number is packed in an order that only its API knows.
                    Some((COLOUR, None)) if parts.len() == 1 => None,
                    other => other,
                };
                let Some((role, part)) = meaning else {
                    if key != Symbol::NONE
                        && !self.sheet.left_out.contains(&key)
                        && self.sheet.left_out.len() < MOST_STRIDE
                    {
                        self.sheet.left_out.push(key);
                    }
                    continue;
                };
                if part.is_none() && parts.len() == 1 && parts[0].value.is_err() {
                    parts.resize(ROLES[role].width(), parts[0]);
                }
                let start = starts[role] + part.unwrap_or(0);
                for (at, leaf) in (start..starts[role] + ROLES[role].width()).zip(&parts) {
                    if !is_set[at] {
                        (row[at], is_set[at], is_seen[at]) = (*leaf, true, true);
                    }
                }
            }
            rows.push(row);
        }
        let roles = ROLES.into_iter().zip(CONTENTS).zip(starts);
        let kept = roles.filter_map(|((role, content), start)| {
            let width = is_seen[start..start + role.width()].iter().take_while(|own| **own).count();
            Some((Role::of(content, width)?, start))
        });
        let kept = Vec::from_iter(kept);
        let of_row = |row: &[Leaf; NAMED_STRIDE]| {
            Vec::from_iter(
                kept.iter().flat_map(|&(role, start)| &row[start..start + role.width()]).copied(),
            )
        };
        self.sheet.leaves = rows.iter().flat_map(of_row).collect();
        let columns = Columns(kept.iter().map(|own| own.0).collect());
        self.sheet.rows = vec![columns.stride(); rows.len()];
        (self.sheet.columns, self.sheet.is_whole) = (Some(columns), false);
        Ok(())
    }
}

/// Whether an array in an array is a row of a grid, and not one vertex or one face.
fn is_row(array: &Object) -> bool {
    // Something open that has no fields is a number.
    let is_compound = |cell: &Cell| {
        cell.value.object().is_some_and(|own| own.kind.get() != Kind::Open || own.len() > 0)
    };
    let holds_vertices = || array.cells().iter().all(is_compound) && is_uniform(array);
    array.len() > MOST_STRIDE || holds_vertices()
}

/// Whether its elements are alike, as a row of vertices is and a position beside a uv is not.
fn is_uniform(array: &Object) -> bool {
    let lengths =
        Vec::from_iter(array.cells().iter().map(|cell| cell.value.object().map(|own| own.len())));
    lengths.windows(2).all(|pair| pair[0] == pair[1])
}
