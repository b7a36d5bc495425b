//! The meshopt and Draco extensions.

use bytes::Bytes;
use draco_core::{DecoderBuffer, MeshDecoder};
use meshopt::ffi;

use super::schema::View;
use crate::formats::Problem;
use crate::formats::scan::Column;
use crate::mesh::{Attribute, Number, Semantic, VertexFormat, shared_bytes};
use crate::words::quoted;

type Decoder = unsafe extern "C" fn(*mut std::ffi::c_void, usize, usize, *const u8, usize) -> i32;
type Filter = unsafe extern "C" fn(*mut std::ffi::c_void, usize, usize);

/// meshoptimizer asserts on a bad stride or count, so both are checked first.
pub fn meshopt(view: &View, packed: &[u8]) -> Result<Bytes, Problem> {
    let (count, stride) = (view.count, view.byte_stride.unwrap_or(0));
    let decoder: Decoder = match (view.mode.as_str(), stride) {
        ("ATTRIBUTES", 4..=256) if stride.is_multiple_of(4) => ffi::meshopt_decodeVertexBuffer,
        ("TRIANGLES", 2 | 4) if count.is_multiple_of(3) => ffi::meshopt_decodeIndexBuffer,
        ("INDICES", 2 | 4) => ffi::meshopt_decodeIndexSequence,
        (mode, _) => {
            return Err(format!(
                "meshopt mode {} cannot have {count} elements of {stride} bytes",
                quoted(mode)
            )
            .into());
        }
    };
    let filter: Option<Filter> = match (view.filter.as_deref().unwrap_or("NONE"), stride) {
        ("NONE", _) => None,
        ("OCTAHEDRAL", 4 | 8) => Some(ffi::meshopt_decodeFilterOct),
        ("QUATERNION", 8) => Some(ffi::meshopt_decodeFilterQuat),
        ("COLOR", 4 | 8) => Some(ffi::meshopt_decodeFilterColor),
        ("EXPONENTIAL", 4..) => Some(ffi::meshopt_decodeFilterExp),
        (filter, _) => {
            return Err(format!(
                "meshopt filter {} cannot have a stride of {stride}",
                quoted(filter)
            )
            .into());
        }
    };
    // Words, because the decoders write whole values and need them aligned.
    let mut words = vec![0u32; (count * stride).div_ceil(4)];
    // SAFETY: `words` holds `count` elements of `stride` bytes, and both meet the decoder's
    // conditions above. The decoders check `packed` against its length.
    if unsafe { decoder(words.as_mut_ptr().cast(), count, stride, packed.as_ptr(), packed.len()) }
        != 0
    {
        return Err("its meshopt data is damaged".into());
    }
    if let Some(filter) = filter {
        // SAFETY: the same buffer, with a stride that this filter accepts.
        unsafe { filter(words.as_mut_ptr().cast(), count, stride) };
    }
    Ok(shared_bytes(words).slice(..count * stride))
}

pub struct Draco(draco_core::Mesh);

impl Draco {
    pub fn decode(packed: &[u8]) -> Result<Self, Problem> {
        let mut mesh = draco_core::Mesh::new();
        let decoded = MeshDecoder::new().decode(&mut DecoderBuffer::new(packed), &mut mesh);
        decoded
            .map(|()| Self(mesh))
            .map_err(|error| format!("its Draco data is damaged: {error}").into())
    }

    pub fn vertex_count(&self) -> usize {
        self.0.num_points()
    }

    pub fn indices(&self) -> Vec<u32> {
        self.0.faces().iter().flatten().map(|point| point.0).collect()
    }

    /// An attribute in the format that its accessor declares.
    pub fn attribute(
        &self,
        id: u32,
        semantic: Semantic,
        format: VertexFormat,
    ) -> Result<Attribute, Problem> {
        let attribute = self
            .0
            .attribute_by_unique_id(id)
            .ok_or_else(|| format!("its Draco data has no attribute {id}"))?;
        let mut column = Column::new(format.scalar);
        for stored in attribute.read_f32s(self.vertex_count(), format.width) {
            column.push(Number::Single(stored));
        }
        Ok(column.into_attribute(semantic, format))
    }
}
