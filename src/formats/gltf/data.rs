//! Buffers, views and accessors, each read when first needed and checked against the bytes that are there.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};
use std::path::{Path, PathBuf};

use base64::Engine;

use super::compressed;
use super::schema::{Accessor, Root, View, entry};
use crate::formats::file;
use crate::formats::scan::{ByteOrder, Scalar};
use crate::mesh::{IndexBuffer, IndexType, MAX_SLOTS, within};
use crate::words::quoted;

/// Elements of an accessor that no bytes stand behind.
const MOST_UNBACKED: usize = 1 << 22;

pub struct Data<'a> {
    root: &'a Root,
    folder: &'a Path,
    binary_chunk: Option<&'a [u8]>,
    buffers: Vec<OnceCell<Result<Vec<u8>, String>>>,
    decompressed: Vec<OnceCell<Result<Vec<u8>, String>>>,
    /// Bytes that may still be unpacked. Accessors can overlap, so a small file could otherwise ask for any amount.
    allowance: Cell<usize>,
    pub files: RefCell<Vec<PathBuf>>,
}

/// An accessor's elements, packed.
struct Elements<'a> {
    bytes: Cow<'a, [u8]>,
    scalar: Scalar,
    width: usize,
}

pub fn scalar(component_type: u32) -> Result<Scalar, String> {
    Ok(match component_type {
        5120 => Scalar::I8,
        5121 => Scalar::U8,
        5122 => Scalar::I16,
        5123 => Scalar::U16,
        5125 => Scalar::U32,
        5126 => Scalar::F32,
        other => return Err(format!("{other} is no component type")),
    })
}

pub fn width(accessor: &Accessor) -> Result<usize, String> {
    let position = super::SHAPES.iter().position(|shape| *shape == accessor.shape);
    position.map(|i| i + 1).ok_or_else(|| format!("its type {} is not a scalar or vector", quoted(&accessor.shape)))
}

impl<'a> Data<'a> {
    pub fn new(root: &'a Root, folder: &'a Path, binary_chunk: Option<&'a [u8]>) -> Self {
        let this = Self {
            root,
            folder,
            binary_chunk,
            buffers: vec![OnceCell::new(); root.buffers.len()],
            decompressed: vec![OnceCell::new(); root.buffer_views.len()],
            allowance: Cell::new(128 << 20),
            files: RefCell::default(),
        };
        this.earn(binary_chunk.map_or(0, <[u8]>::len));
        this
    }

    fn earn(&self, bytes: usize) {
        self.allowance.set(self.allowance.get().saturating_add(bytes.saturating_mul(256)));
    }

    pub fn spend(&self, bytes: usize) -> Result<(), String> {
        let left =
            self.allowance.get().checked_sub(bytes).ok_or("it unpacks to more than 256 times the file's data")?;
        self.allowance.set(left);
        Ok(())
    }

    /// The content of a data URI or of a regular local file; never of anything on a network.
    pub fn fetch(&self, uri: &str) -> Result<Vec<u8>, String> {
        if let Some((_, payload)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,")) {
            let engine = base64::engine::general_purpose::STANDARD_NO_PAD;
            return engine
                .decode(payload.trim_end_matches('='))
                .map_err(|error| format!("its data URI is not base64: {error}"));
        }
        let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        if name.contains("://") || name.starts_with("//") || name.starts_with("data:") {
            return Err(format!("{} is not a local file", quoted(uri)));
        }
        let path = self.folder.join(&name);
        self.files.borrow_mut().push(path.clone());
        file::read(&path).map_err(|error| format!("{}: {error}", quoted(&name)))
    }

    fn buffer(&self, index: usize) -> Result<&[u8], String> {
        let Some(uri) = &entry(&self.root.buffers, index, "buffer")?.uri else {
            return self.binary_chunk.filter(|_| index == 0).ok_or(format!("buffer {index} has no data"));
        };
        let loaded = self.buffers[index].get_or_init(|| self.fetch(uri).inspect(|bytes| self.earn(bytes.len())));
        loaded.as_deref().map_err(|cause| format!("buffer {index}: {cause}"))
    }

    fn stored(&self, view: &View) -> Result<&[u8], String> {
        let buffer = self.buffer(view.buffer)?;
        let bytes = buffer.get(view.byte_offset..).and_then(|rest| rest.get(..view.byte_length));
        bytes.ok_or_else(|| format!("it passes the end of buffer {}, which has {} bytes", view.buffer, buffer.len()))
    }

    pub fn view(&self, index: usize) -> Result<&[u8], String> {
        let view = entry(&self.root.buffer_views, index, "buffer view")?;
        let bytes = match view.extensions.ext_meshopt.as_ref().or(view.extensions.khr_meshopt.as_ref()) {
            None => self.stored(view),
            Some(packed) => {
                let unpack = || {
                    let bytes = self.stored(packed)?;
                    self.spend(packed.count.saturating_mul(packed.byte_stride.unwrap_or(0)))?;
                    compressed::meshopt(packed, bytes)
                };
                self.decompressed[index].get_or_init(unpack).as_deref().map_err(String::clone)
            }
        };
        bytes.map_err(|cause| format!("buffer view {index}: {cause}"))
    }

    fn packed(&self, view: usize, offset: usize, count: usize, size: usize) -> Result<Cow<'_, [u8]>, String> {
        let bytes = self.view(view)?;
        let stride = self.root.buffer_views[view].byte_stride.filter(|&stride| stride != 0).unwrap_or(size);
        if stride < size {
            return Err(format!("the stride of {stride} is less than an element's {size} bytes"));
        }
        let span = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let bytes = bytes.get(offset..).and_then(|rest| rest.get(..span));
        let bytes = bytes.ok_or_else(|| format!("its {count} elements pass the end of buffer view {view}"))?;
        Ok(if stride == size {
            bytes.into()
        } else {
            bytes.chunks(stride).flat_map(|element| &element[..size]).copied().collect()
        })
    }

    fn elements(&self, accessor: &Accessor) -> Result<Elements<'_>, String> {
        let (scalar, width) = (scalar(accessor.component_type)?, width(accessor)?);
        let limit = if accessor.buffer_view.is_some() { MAX_SLOTS } else { MOST_UNBACKED };
        let count = within(accessor.count, limit, "elements").map_err(|e| e.to_string())?;
        let size = scalar.size() * width;
        let view = accessor.buffer_view.map(|view| self.packed(view, accessor.byte_offset, count, size)).transpose()?;
        self.spend(4 * count * width)?;
        let mut bytes = view.unwrap_or_else(|| vec![0; count * size].into());
        if let Some(sparse) = &accessor.sparse {
            let index = self::scalar(sparse.indices.component_type)?;
            let places =
                self.packed(sparse.indices.buffer_view, sparse.indices.byte_offset, sparse.count, index.size())?;
            let values = self.packed(sparse.values.buffer_view, sparse.values.byte_offset, sparse.count, size)?;
            for (place, value) in places.chunks(index.size()).zip(values.chunks(size)) {
                let place = index.read(place, ByteOrder::Little) as usize;
                let element = bytes.to_mut().chunks_mut(size).nth(place);
                element
                    .ok_or_else(|| format!("its sparse index {place} is past its {count} elements"))?
                    .copy_from_slice(value);
            }
        }
        Ok(Elements { bytes, scalar, width })
    }

    fn accessor<T>(
        &self,
        index: usize,
        read: impl FnOnce(&Accessor, Elements) -> Result<T, String>,
    ) -> Result<T, String> {
        let accessor = entry(&self.root.accessors, index, "accessor")?;
        self.elements(accessor)
            .and_then(|elements| read(accessor, elements))
            .map_err(|cause| format!("accessor {index}: {cause}"))
    }

    /// An accessor's width and numbers.
    pub fn numbers(&self, index: usize) -> Result<(usize, Vec<f32>), String> {
        self.accessor(index, |accessor, Elements { bytes, scalar, width }| {
            let mut values: Vec<f32> = match scalar {
                Scalar::F32 => bytes.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes)).collect(),
                _ => bytes.chunks(scalar.size()).map(|bytes| scalar.read(bytes, ByteOrder::Little) as f32).collect(),
            };
            normalise(accessor, &mut values)?;
            Ok((width, values))
        })
    }

    pub fn indices(&self, index: usize) -> Result<IndexBuffer, String> {
        self.accessor(index, |_, elements| match (elements.scalar, elements.width) {
            (Scalar::U8, 1) => Ok(IndexBuffer::from_bytes(IndexType::U8, &elements.bytes)),
            (Scalar::U16, 1) => Ok(IndexBuffer::from_bytes(IndexType::U16, &elements.bytes)),
            (Scalar::U32, 1) => Ok(IndexBuffer::from_bytes(IndexType::U32, &elements.bytes)),
            _ => Err("indices must be unsigned scalars".into()),
        })
    }
}

pub fn normalise(accessor: &Accessor, values: &mut [f32]) -> Result<(), String> {
    let unit = scalar(accessor.component_type)?.unit() as f32;
    if accessor.normalized && unit > 1.0 {
        values.iter_mut().for_each(|value| *value = (*value / unit).max(-1.0));
    }
    Ok(())
}
