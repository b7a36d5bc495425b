//! Buffers, views and accessors, each checked against the bytes that are there when it is used.

use std::collections::HashSet;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use bytes::Bytes;
use serde_json::Value;

use super::schema::{Accessor, Extensions, Root, Sparse, View, entry, scalar};
use super::{compressed, uri};
use crate::error::ErrorKind;
use crate::formats::Problem;
use crate::formats::file::{Inputs, MAX_BYTES};
use crate::mesh::{
    Attribute, ByteOrder, IndexBuffer, IndexType, MAX_SLOTS, Scalar, Semantic, VertexFormat, within,
};
use crate::words::quoted;

/// Elements of an accessor that no bytes stand behind.
const MOST_UNBACKED: usize = 1 << 22;
/// A file may unpack to this many bytes, and this many more for each byte of its data.
const FREE_ALLOWANCE: usize = 128 << 20;
const ALLOWANCE_A_BYTE: usize = 256;

pub struct Data {
    pub root: Root,
    buffers: Vec<Result<Bytes, Problem>>,
    decompressed: Vec<OnceLock<Result<Bytes, Problem>>>,
    /// Bytes that may still be unpacked. Accessors can overlap, so a small file could otherwise ask
    /// for any amount.
    allowance: AtomicUsize,
}

impl Data {
    /// Reads every buffer that a view needs, so that an export has them as they were. It takes
    /// their URIs out of `json`.
    pub fn new(
        root: Root,
        json: &mut Value,
        binary_chunk: Option<Bytes>,
        path: &Path,
        inputs: &mut Inputs,
    ) -> Self {
        let needed: HashSet<usize> =
            root.buffer_views.iter().map(|view| view.meshopt().unwrap_or(view).buffer).collect();
        let mut total = 0;
        let mut load = |index: usize| -> Result<Bytes, Problem> {
            let uri = json["buffers"][index]
                .as_object_mut()
                .and_then(|buffer| buffer.shift_remove("uri"));
            let bytes = match uri.as_ref().and_then(Value::as_str) {
                Some(_) if total > MAX_BYTES => {
                    Err(Problem::new(ErrorKind::TooLarge, "the buffers pass 4 GiB"))
                }
                Some(uri) if needed.contains(&index) => uri::fetch(path, uri, inputs),
                Some(_) | None => binary_chunk
                    .clone()
                    .filter(|_| index == 0)
                    .ok_or_else(|| "it has no data".into()),
            };
            total += bytes.as_ref().map_or(0, Bytes::len) as u64;
            bytes.map_err(|problem| problem.within(format_args!("buffer {index}")))
        };
        let buffers = (0..root.buffers.len()).map(&mut load).collect();
        let allowance =
            (total as usize).saturating_mul(ALLOWANCE_A_BYTE).saturating_add(FREE_ALLOWANCE).into();
        Self {
            decompressed: vec![OnceLock::new(); root.buffer_views.len()],
            root,
            buffers,
            allowance,
        }
    }

    pub fn spend(&self, bytes: usize) -> Result<(), Problem> {
        let spent = self.allowance.try_update(Relaxed, Relaxed, |left| left.checked_sub(bytes));
        let cause = || format!("it unpacks to more than {ALLOWANCE_A_BYTE} times the file's data");
        spent.map(drop).map_err(|_| Problem::new(ErrorKind::TooLarge, cause()))
    }

    /// Refuses data that means nothing without an extension that the file requires and we lack.
    pub fn check_understood(&self, extensions: &Extensions) -> Result<(), Problem> {
        match extensions.others.keys().find(|name| self.root.extensions_required.contains(name)) {
            Some(name) => Err(Problem::unsupported(format!(
                "it needs the extension {}, which stripscope lacks",
                quoted(name)
            ))),
            None => Ok(()),
        }
    }

    fn stored(&self, view: &View) -> Result<Bytes, Problem> {
        self.check_understood(&entry(&self.root.buffers, view.buffer, "buffer")?.extensions)?;
        let buffer = self.buffers[view.buffer].clone()?;
        if view.byte_offset.saturating_add(view.byte_length) > buffer.len() {
            return Err(format!(
                "it passes the end of buffer {}, which has {} bytes",
                view.buffer,
                buffer.len()
            )
            .into());
        }
        Ok(buffer.slice(view.byte_offset..view.byte_offset + view.byte_length))
    }

    /// A view's bytes, decompressed.
    pub fn view(&self, index: usize) -> Result<Bytes, Problem> {
        let view = entry(&self.root.buffer_views, index, "buffer view")?;
        let unpack = |packed: &View| {
            let bytes = self.stored(packed)?;
            self.spend(packed.count.saturating_mul(packed.byte_stride.unwrap_or(0)))?;
            compressed::meshopt(packed, &bytes)
        };
        let bytes = self.check_understood(&view.extensions).and_then(|()| match view.meshopt() {
            None => self.stored(view),
            Some(packed) => self.decompressed[index].get_or_init(|| unpack(packed)).clone(),
        });
        bytes.map_err(|cause| cause.within(format_args!("buffer view {index}")))
    }

    /// Elements where they lie in a view. The vertex that they are part of starts at the lowest of
    /// `starts` that can.
    fn in_view(
        &self,
        view: usize,
        offset: usize,
        starts: &[usize],
        count: usize,
        format: VertexFormat,
    ) -> Result<Attribute, Problem> {
        let (bytes, size) = (self.view(view)?, format.size());
        let stride =
            self.root.buffer_views[view].byte_stride.filter(|&stride| stride != 0).unwrap_or(size);
        if stride < size {
            return Err(
                format!("the stride of {stride} is less than an element's {size} bytes").into()
            );
        }
        let same_vertex = starts
            .iter()
            .copied()
            .filter(|&start| start <= offset && offset - start <= stride - size);
        let start = same_vertex.min().unwrap_or(offset);
        let stream = bytes.slice(start.min(bytes.len())..);
        Attribute::strided(
            Semantic::Custom(String::new()),
            format,
            stream,
            offset - start,
            stride,
            count,
        )
        .ok_or_else(|| format!("its {count} elements pass the end of buffer view {view}").into())
    }

    fn elements(&self, accessor: &Accessor, siblings: &[&Accessor]) -> Result<Attribute, Problem> {
        self.check_understood(&accessor.extensions)?;
        let format = accessor.format()?;
        let limit = if accessor.buffer_view.is_some() { MAX_SLOTS } else { MOST_UNBACKED };
        let count = within(accessor.count, limit, "elements")?;
        let in_same_view =
            siblings.iter().filter(|other| other.buffer_view == accessor.buffer_view);
        let starts = Vec::from_iter(in_same_view.map(|other| other.byte_offset));
        let dense = accessor
            .buffer_view
            .map(|view| self.in_view(view, accessor.byte_offset, &starts, count, format));
        let dense = dense.transpose()?;
        self.spend(count * format.size().max(4 * format.width))?;
        let mut bytes = match (dense, &accessor.sparse) {
            (Some(dense), None) => return Ok(dense),
            (Some(dense), Some(_)) => dense.packed_bytes().to_vec(),
            (None, _) => vec![0; count * format.size()],
        };
        if let Some(sparse) = &accessor.sparse {
            self.substitute(sparse, format, &mut bytes)?;
        }
        Ok(Attribute::packed(Semantic::Custom(String::new()), format, bytes))
    }

    fn substitute(
        &self,
        sparse: &Sparse,
        format: VertexFormat,
        bytes: &mut [u8],
    ) -> Result<(), Problem> {
        let Sparse { count, indices, values } = sparse;
        let index = scalar(indices.component_type)?;
        let places = self.in_view(
            indices.buffer_view,
            indices.byte_offset,
            &[],
            *count,
            VertexFormat::plain(index, 1),
        )?;
        let values = self.in_view(values.buffer_view, values.byte_offset, &[], *count, format)?;
        for (place, value) in places.elements().zip(values.elements()) {
            let place = index.read(place, ByteOrder::Little) as usize;
            let element = bytes.chunks_mut(format.size()).nth(place);
            element
                .ok_or_else(|| format!("its sparse index {place} is past its elements"))?
                .copy_from_slice(value);
        }
        Ok(())
    }

    /// An accessor's elements, with no name yet. `siblings` are those that it may be interleaved
    /// with.
    pub fn attribute(&self, index: usize, siblings: &[&Accessor]) -> Result<Attribute, Problem> {
        let accessor = entry(&self.root.accessors, index, "accessor")?;
        self.elements(accessor, siblings)
            .map_err(|cause| cause.within(format_args!("accessor {index}")))
    }

    /// The numbers in each element of an accessor, or 0 if it is faulty.
    pub fn width_of(&self, index: usize) -> usize {
        self.root
            .accessors
            .get(index)
            .and_then(|accessor| accessor.format().ok())
            .map_or(0, |format| format.width)
    }

    pub fn indices(&self, index: usize) -> Result<IndexBuffer, Problem> {
        let elements = self.attribute(index, &[])?;
        let index_type = match (elements.format.scalar, elements.format.width) {
            (Scalar::U8, 1) => IndexType::U8,
            (Scalar::U16, 1) => IndexType::U16,
            (Scalar::U32, 1) => IndexType::U32,
            _ => return Err(format!("accessor {index}: indices must be unsigned scalars").into()),
        };
        Ok(IndexBuffer::from_bytes(index_type, &elements.packed_bytes()))
    }
}
