//! The arrays that a run leaves, each with what its name and its place say of it.

use std::rc::Rc;

use super::sheet::Sheet;
use crate::listing::Line;
use crate::listing::columns::MOST_STRIDE;
use crate::listing::language::Family;
use crate::listing::names::{Content, Symbol, is_among};
use crate::listing::run::value::{Cell, Kind, Object, Value};
use crate::listing::run::{Machine, Run};
use crate::listing::tree::FunctionId;

/// What a mesh has, several times over.
const MOST_CANDIDATES: usize = 48;
/// As in `model.meshes[0].vertices`.
const MOST_DEPTH: usize = 4;
/// No more numbers than these may be one point or one colour.
const WIDEST_VECTOR: usize = 4;

/// How far an array has left the code that made it.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Eq, Ord)]
pub enum Exposure {
    Local,
    /// It is in a member or a global.
    Kept,
    /// It was returned, or given to something outside the text.
    Given,
    /// A graphics call took it as a buffer.
    Uploaded,
}

#[derive(Clone)]
pub struct Candidate {
    pub name: String,
    pub content: Option<Content>,
    /// Its name says that it holds triangles or faces, and not only indices.
    pub is_of_faces: bool,
    pub exposure: Exposure,
    pub sheet: Rc<Sheet>,
    /// Numbers for each vertex, if a call has said so.
    pub width: Option<usize>,
    pub upload: Option<Upload>,
    pub is_immediate: bool,
    pub made: Option<Line>,
    /// A compiler would have left its unwritten end as it was, or the text made it large enough
    /// for anything.
    pub may_be_oversized: bool,
    pub is_for_lines: bool,
}

#[derive(Clone)]
pub struct Upload {
    pub handle: Rc<Object>,
    pub offset: usize,
    pub bytes: Option<usize>,
    pub line: Line,
}

/// What is known of a value from where it was found.
#[derive(Clone)]
struct Lead {
    name: Symbol,
    said: Option<Content>,
    callee: Symbol,
    exposure: Exposure,
    upload: Option<Upload>,
}

impl Lead {
    fn new(name: Symbol, exposure: Exposure) -> Self {
        Self { name, said: None, callee: Symbol::NONE, exposure, upload: None }
    }

    fn unnamed(exposure: Exposure) -> Self {
        Self::new(Symbol::NONE, exposure)
    }
}

struct Search<'m, 'p> {
    machine: &'m mut Machine<'p>,
    found: Vec<Found>,
    visits: usize,
}

struct Found {
    array: Rc<Object>,
    candidate: Candidate,
}

pub fn candidates(machine: &mut Machine) -> Run<Vec<Candidate>> {
    let roots = roots(machine);
    let mut search = Search { machine, found: Vec::new(), visits: 0 };
    search.immediate()?;
    for (value, lead) in roots {
        search.visit(&value, lead, 0)?;
    }
    let mut found = Vec::from_iter(search.found.into_iter().map(|own| own.candidate));
    found.retain(|own| !own.sheet.leaves.is_empty() && !own.sheet.has_text);
    found.extend(of_axes(&found));
    Ok(found)
}

/// The values in which the buffers may be.
fn roots(machine: &Machine) -> Vec<(Value, Lead)> {
    let mut roots = Vec::new();
    for handed in &machine.graphics.handed {
        let upload = handed.handle.clone().map(|handle| Upload {
            handle,
            offset: handed.offset,
            bytes: handed.bytes,
            line: handed.line,
        });
        let exposure = if upload.is_some() { Exposure::Uploaded } else { Exposure::Given };
        let lead =
            Lead { said: handed.content, callee: handed.callee, upload, ..Lead::unnamed(exposure) };
        roots.push((handed.value.clone(), lead));
    }
    for (callee, value) in machine.returned.iter().cloned() {
        roots.push((value, Lead { callee, ..Lead::unnamed(Exposure::Given) }));
    }
    let kept = machine.buffers.iter().cloned().map(Value::Object).chain([machine.instance.clone()]);
    roots.extend(kept.map(|value| (value, Lead::unnamed(Exposure::Kept))));
    if let Some(entry @ (function, _)) = &machine.entry_frame {
        let formals = &machine.program.function(*function).formals;
        for (name, cell) in machine.named_cells(Some(entry)) {
            let is_kept = *function == FunctionId::TOP
                || formals.iter().any(|formal| formal.target.name() == Some(name));
            let exposure = if is_kept { Exposure::Kept } else { Exposure::Local };
            roots.push((cell.value, Lead::new(name, exposure)));
        }
    }
    let globals = machine.named_cells(None).into_iter();
    roots.extend(globals.map(|(name, cell)| (cell.value, Lead::new(name, Exposure::Kept))));
    roots
}

/// Plotting code keeps each axis in an array of its own.
fn of_axes(found: &[Candidate]) -> Option<Candidate> {
    let axis = |names: &str| found.iter().find(|own| is_among(&own.name, names));
    let [x, y, z] = [axis("x xs X")?, axis("y ys Y")?, axis("z zs Z")?];
    let has_better = found
        .iter()
        .any(|own| own.content == Some(Content::Positions) && own.sheet.last > z.sheet.last);
    if has_better || [y, z].iter().any(|own| own.sheet.leaves.len() != x.sheet.leaves.len()) {
        return None;
    }
    Some(Candidate {
        name: [x, y, z].map(|own| &*own.name).join("+"),
        content: Some(Content::Positions),
        sheet: Rc::new(Sheet::zipped([&x.sheet, &y.sheet, &z.sheet])),
        exposure: x.exposure.max(y.exposure).max(z.exposure),
        upload: None,
        ..x.clone()
    })
}

impl Search<'_, '_> {
    fn immediate(&mut self) -> Run<()> {
        let immediate = &self.machine.graphics.immediate;
        let buffers = [
            (Content::Positions, immediate.positions.clone()),
            (Content::Indices, immediate.indices.clone()),
        ];
        let all = Vec::from_iter(
            buffers
                .into_iter()
                .chain(immediate.attributes.iter().map(|own| (own.content, own.values.clone()))),
        );
        for (content, array) in all.into_iter().filter(|(_, array)| array.len() > 0) {
            self.add(&array, &Lead { said: Some(content), ..Lead::unnamed(Exposure::Uploaded) })?;
            if let Some(Found { candidate: added, .. }) = self.found.last_mut() {
                (added.is_immediate, added.name) =
                    (true, format!("{content:?} by call").to_lowercase());
            }
        }
        Ok(())
    }

    fn visit(&mut self, value: &Value, lead: Lead, depth: usize) -> Run<()> {
        const MOST_VISITS: usize = 20_000;
        self.visits += usize::from(depth > 0);
        let object = match value {
            Value::Object(recast) if recast.kind.get() == Kind::Recast => {
                value.array().map(|own| own.0)
            }
            Value::Pointer(holder, at) if !holder.kind.get().is_array() => {
                holder.get(*at as usize).and_then(|own| own.value.object().cloned())
            }
            Value::Object(object) | Value::Pointer(object, _) => Some(object.clone()),
            _ => None,
        };
        let Some(object) =
            object.filter(|_| depth <= MOST_DEPTH && (depth == 0 || self.visits < MOST_VISITS))
        else {
            return Ok(());
        };
        if object.kind.get().is_array() && !is_bundle(&object) {
            return self.add(&object, &lead);
        }
        // As in `mesh.vertices = …`, something outside the text has it.
        let is_outside = object.kind.get() == Kind::Open && object.is_from_call();
        let exposure = if is_outside { lead.exposure.max(Exposure::Given) } else { lead.exposure };
        let (cells, keys) = (
            Vec::from_iter(object.cells().iter().take(MOST_CANDIDATES * 4).cloned()),
            object.keys.borrow().clone(),
        );
        for (nth, cell) in cells.iter().enumerate() {
            let key = keys.get(nth).copied().unwrap_or_default();
            let said = self.machine.names.content(key);
            let inherited = lead
                .said
                .or(self.machine.names.content(lead.name))
                .filter(|_| self.machine.names.words(key).has("data array values buffer"));
            let name = if said.is_some() || lead.name == Symbol::NONE || inherited.is_none() {
                key
            } else {
                lead.name
            };
            self.visit(
                &cell.value,
                Lead { name, said: said.or(inherited), exposure, upload: None, ..lead },
                depth + 1,
            )?;
        }
        Ok(())
    }

    fn add(&mut self, array: &Rc<Object>, lead: &Lead) -> Run<()> {
        if self.found.len() >= MOST_CANDIDATES {
            return Ok(());
        }
        let names = self.machine.names;
        let own = array.name.get();
        let by_name = |name: Symbol| names.content(name);
        let buffer = lead
            .upload
            .as_ref()
            .and_then(|own| by_name(own.handle.name.get()))
            .filter(|own| *own != Content::Positions);
        let content =
            lead.said.or(by_name(lead.name)).or(by_name(own)).or(buffer).or(by_name(lead.callee));
        let name = [own, lead.name]
            .into_iter()
            .find(|&name| by_name(name) == content && name != Symbol::NONE);
        let name = name.unwrap_or(if own == Symbol::NONE { lead.name } else { own });
        let mut same = self.found.iter().filter(|known| Rc::ptr_eq(&known.array, array));
        if same.clone().any(|known| {
            known.candidate.exposure >= lead.exposure
                && (known.candidate.content == content || content.is_none())
        }) {
            return Ok(());
        }
        let sheet = match same.next() {
            Some(known) => known.candidate.sheet.clone(),
            None => Rc::new(Sheet::of(self.machine, array)?),
        };
        let all_names = [lead.name, own, lead.callee].map(|name| names.words(name));
        // Real numbers are no indices, whatever `triangles` suggests.
        let says_indices = lead.upload.is_some()
            || all_names[..2].iter().any(|words| words.has("ind* idx* *indices"));
        let is_real = !sheet.is_whole && sheet.leaves.iter().all(|leaf| leaf.value.is_ok());
        let holds_corners = content == Some(Content::Indices)
            && (is_real && !says_indices || sheet.columns.is_some());
        let candidate = Candidate {
            name: if name == Symbol::NONE {
                format!("array {}", self.found.len() + 1)
            } else {
                names.text(name).into()
            },
            content: if holds_corners { Some(Content::Positions) } else { content },
            is_of_faces: all_names
                .iter()
                .any(|words| words.has("tris triangles faces") && !words.has("strip* fan*")),
            is_for_lines: all_names[..2].iter().any(|words| words.has("line* outline"))
                && content == Some(Content::Indices),
            exposure: lead.exposure,
            width: Some(usize::from(array.width.get()))
                .filter(|&width| width > 0 && self.machine.family == Family::Script),
            upload: lead.upload.clone(),
            is_immediate: false,
            made: array.made(),
            may_be_oversized: self.machine.family == Family::C
                && array.kind.get() != Kind::List
                && lead.upload.is_none(),
            sheet,
        };
        self.found.push(Found { array: array.clone(), candidate });
        Ok(())
    }
}

/// Whether a short list holds whole buffers, as `return vertices, indices` does, or whole meshes.
fn is_bundle(list: &Object) -> bool {
    // One for each attribute, and the indices.
    const MOST_BUNDLED: usize = 8;
    if list.len() > MOST_BUNDLED {
        return false;
    }
    let holds_buffer = |record: &Object| {
        record.cells().iter().any(|cell| {
            cell.value
                .array()
                .is_some_and(|(own, _)| own.kind.get().is_array() && own.len() > WIDEST_VECTOR)
        })
    };
    let is_whole = |value: &Value| match value.object() {
        Some(own) if own.kind.get().is_array() => {
            own.name.get() != Symbol::NONE || own.kind.get() == Kind::Array
        }
        Some(own) => !own.kind.get().is_sequence() && holds_buffer(own),
        None => false,
    };
    let cells = list.cells();
    let outline = |cell: &Cell| cell.value.object().map(|own| (own.len(), own.name.get()));
    let outlines = Vec::from_iter(cells.iter().map(outline));
    let are_alike = outlines.len() > 1
        && outlines.windows(2).all(|pair| match (pair[0], pair[1]) {
            (Some((length, name)), Some((next_length, next_name))) => {
                length == next_length && (length <= WIDEST_VECTOR || name == next_name)
            }
            _ => false,
        });
    let has_long = outlines.iter().flatten().any(|&(length, _)| length > MOST_STRIDE);
    !are_alike
        && (cells.iter().any(|cell| is_whole(&cell.value))
            || has_long && list.name.get() == Symbol::NONE)
        || cells.len() == 1 && has_long
}

impl Candidate {
    pub fn could_be_indices(&self) -> bool {
        // -1 is a restart.
        let is_index = |own: f64| own >= -1.0;
        self.sheet.is_whole
            && !self.sheet.has_real_type
            && self.sheet.leaves.len() >= 3
            && self
                .sheet
                .leaves
                .iter()
                .all(|leaf| leaf.value.is_ok_and(is_index) || leaf.value.is_err())
    }

    /// Whether it is more than one point.
    pub fn has_several(&self) -> bool {
        self.sheet.leaves.len() > WIDEST_VECTOR
    }

    pub fn is_in(&self, handle: Option<&Rc<Object>>) -> bool {
        self.upload
            .as_ref()
            .zip(handle)
            .is_some_and(|(own, handle)| Rc::ptr_eq(&own.handle, handle))
    }
}
