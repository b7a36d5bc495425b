//! Each API's draw calls, as a first slot, a count and a base vertex.

use std::rc::Rc;

use super::Call;
use super::graphics::{Primitive, Submitted};
use crate::error::ErrorKind;
use crate::listing::names::Content;
use crate::listing::run::value::{Object, Value};
use crate::listing::run::{Machine, Run};
use crate::mesh::IndexType;

const MOST_DRAWS: usize = 200_000;

/// Which of a draw call's arguments are what.
struct Signature {
    is_indexed: bool,
    first: Option<usize>,
    count: usize,
    base_vertex: Option<usize>,
    /// Its count is of primitives, as in Direct3D 9 and XNA, and not of slots.
    counts_primitives: bool,
}

impl Signature {
    fn plain(first: usize, count: usize) -> Self {
        Self { is_indexed: false, ..Self::indexed(Some(first), count, None) }
    }

    fn indexed(first: Option<usize>, count: usize, base_vertex: Option<usize>) -> Self {
        Self { is_indexed: true, first, count, base_vertex, counts_primitives: false }
    }

    fn of_primitives(self) -> Self {
        Self { counts_primitives: true, ..self }
    }
}

/// The slots that so many primitives take.
fn slots(primitives: i64, primitive: Option<Primitive>) -> Option<i64> {
    let Primitive::Plain(topology) = primitive? else { return None };
    let corners = topology.corners() as i64;
    Some(if topology.is_list() {
        primitives.saturating_mul(corners)
    } else {
        primitives.saturating_add(corners - 1)
    })
}

impl Machine<'_> {
    fn signature(&self, key: &str, call: &Call) -> Option<Signature> {
        let has_mode =
            || self.primitive(call.at(0)).is_some() && !matches!(call.at(0), Value::Number(_));
        let (plain, indexed) = (Signature::plain, Signature::indexed);
        Some(match (key, call.arguments.len()) {
            ("drawarrays" | "drawarraysinstanced", 3..) => plain(1, 2),
            ("drawelements" | "drawelementsinstanced", 3..) => indexed(None, 1, None),
            ("drawelementsbasevertex", 5) => indexed(None, 1, Some(4)),
            ("drawrangeelements", 6) => indexed(None, 3, None),
            ("drawprimitive" | "drawprimitives", 3) => plain(1, 2).of_primitives(),
            ("drawindexedprimitive" | "drawindexedprimitives", 6) => {
                indexed(Some(4), 5, Some(1)).of_primitives()
            }
            ("drawindexedprimitives", 4) => indexed(Some(2), 3, Some(1)).of_primitives(),
            ("drawindexed", 3) if !has_mode() && self.family.is_typed() => {
                indexed(Some(1), 0, Some(2))
            }
            ("vkcmddrawindexed", 6) => indexed(Some(3), 1, Some(4)),
            _ => return None,
        })
    }

    /// Returns whether it is a draw call.
    pub(super) fn draw(&mut self, key: &str, call: &Call) -> Run<bool> {
        let Some(signature) = self.signature(key, call) else { return Ok(false) };
        if self.graphics.draws.len() >= MOST_DRAWS {
            return self.stop(
                ErrorKind::TooLarge,
                format!("this makes more than {MOST_DRAWS} draw calls, which is the limit"),
            );
        }
        let names_primitive = signature.count > 0 && !key.starts_with("vk");
        let primitive = if names_primitive { self.primitive(call.at(0)) } else { None };
        let [mut first, base_vertex] = [signature.first, signature.base_vertex]
            .map(|nth| nth.map_or(Some(0), |nth| self.stated(call.at(nth))));
        let (mut index_type, mut bound) = (None, self.graphics.bound.clone());
        // OpenGL's count is followed by a type, and by an offset or the program's own array.
        if key.contains("elements") {
            index_type = self.index_type(call.at(signature.count + 1));
            let indices = call.at(signature.count + 2);
            let size = index_type.unwrap_or(IndexType::U32).bytes() as i64;
            first = self.stated(indices).map(|bytes| bytes / size);
            if let Some((array, at)) = indices.array() {
                if !self.is_handed(&array) {
                    self.hand(call.name, indices, Some(Content::Indices), Some(array.clone()))?;
                }
                (first, bound.elements) = (Some(at.into()), Some(array));
            }
        }
        let mut count = self.stated(call.at(signature.count)).filter(|_| first.is_some());
        if signature.counts_primitives {
            count = count.and_then(|count| slots(count, primitive));
        }
        self.graphics.draws.push(Submitted {
            primitive,
            is_indexed: signature.is_indexed,
            first: first.unwrap_or(0),
            count,
            base_vertex: base_vertex.unwrap_or(0),
            index_type,
            bound,
            line: self.now.line,
        });
        Ok(true)
    }

    fn index_type(&self, constant: &Value) -> Option<IndexType> {
        let key = self.constant_key(constant);
        let types = [("byte", IndexType::U8), ("short", IndexType::U16), ("int", IndexType::U32)];
        types.into_iter().find_map(|(ending, own)| key.ends_with(ending).then_some(own))
    }

    fn is_handed(&self, array: &Rc<Object>) -> bool {
        let mut handles = self.graphics.handed.iter().filter_map(|own| own.handle.as_ref());
        handles.any(|handle| Rc::ptr_eq(handle, array))
    }
}
