//! Where each attribute lies in a vertex's bytes. Dumps are read by it, and exports packed by it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use bytes::Bytes;

use super::cuts::FlagRule;
use super::settings::{Settings, choice, whole_number};
use crate::error::Error;
use crate::mesh::{Attribute, ByteOrder, Encoding, Scalar, Semantic, VertexFormat};
use crate::words::quoted;

/// As many as any API binds at once.
pub const MOST_STREAMS: usize = 16;
/// A matrix of doubles has half as many.
const MOST_FIELD_BYTES: usize = 256;
/// Far past any API's limit, and small enough that sums cannot overflow.
pub const MOST_FIELD_OFFSET: usize = 0xFFFF;
/// The attribute whose bits cut strips.
const FLAG: &str = "flag";

/// The settings that are not fields, and one of each kind of field.
pub const KEYS: [&str; 13] = [
    "stride",
    "byte_order",
    "position",
    "normal",
    "uv",
    "uv1",
    "color",
    "tangent",
    "joints",
    "weights",
    FLAG,
    "flag_mask",
    "flag_means",
];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub semantic: Semantic,
    pub format: VertexFormat,
    /// From the start of its vertex.
    pub offset: usize,
}

impl Field {
    pub fn new(semantic: Semantic, format: VertexFormat, offset: usize) -> Self {
        Self { semantic, format, offset }
    }

    pub fn flag() -> Semantic {
        Semantic::Custom(FLAG.into())
    }

    pub fn is_flag(&self) -> bool {
        matches!(&self.semantic, Semantic::Custom(name) if name == FLAG)
    }

    pub fn bytes(&self) -> Range<usize> {
        self.offset..self.offset + self.format.size()
    }

    /// What a declaration calls an attribute.
    pub fn key_of(semantic: &Semantic) -> String {
        let numbered =
            |stem: &str, set: u32| if set == 0 { stem.into() } else { format!("{stem}{set}") };
        match semantic {
            Semantic::Position => "position".into(),
            Semantic::Normal => "normal".into(),
            Semantic::Tangent => "tangent".into(),
            Semantic::Uv(set) => numbered("uv", *set),
            Semantic::Color(set) => numbered("color", *set),
            Semantic::Joints(set) => numbered("joints", *set),
            Semantic::Weights(set) => numbered("weights", *set),
            Semantic::Custom(name) if name == FLAG => FLAG.into(),
            Semantic::Custom(_) | Semantic::FacetNormal | Semantic::Morph { .. } => {
                let name = semantic.to_string().to_ascii_lowercase();
                let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
                format!("_{}", name.trim_start_matches('_'))
            }
        }
    }

    pub fn key(&self) -> String {
        Self::key_of(&self.semantic)
    }

    /// The attribute that a key names, in our words or glTF's.
    pub fn meaning(key: &str) -> Option<Semantic> {
        if key.len() > 1 && key.starts_with('_') || key == FLAG {
            return Some(Semantic::Custom(key.into()));
        }
        let (stem, set) = split_number(key)?;
        match (stem.trim_end_matches(['_', 's']), set as u32) {
            // The `s` of `pos` has gone with those of the plurals.
            ("position" | "po", 0) => Some(Semantic::Position),
            ("normal", 0) => Some(Semantic::Normal),
            ("tangent", 0) => Some(Semantic::Tangent),
            ("uv" | "texcoord", set) => Some(Semantic::Uv(set)),
            ("color" | "colour", set) => Some(Semantic::Color(set)),
            ("joint", set) => Some(Semantic::Joints(set)),
            ("weight", set) => Some(Semantic::Weights(set)),
            _ => None,
        }
    }

    /// Why its attribute cannot have its format, if so.
    pub fn check(&self) -> Result<(), Error> {
        let Self { semantic, format, offset } = self;
        let is_integer = format.encoding == Encoding::Plain && !format.scalar.is_float();
        let fault = if !semantic.allows(format.width) {
            let widths = (1..=4).filter(|&width| semantic.allows(width));
            let widths = Vec::from_iter(widths.map(|width| width.to_string())).join(" or ");
            format!(
                "has {widths} numbers, so it cannot be {format}. A name that starts with _ has any"
            )
        } else if self.is_flag() && !(is_integer && format.width == 1 && format.size() <= 4) {
            format!("is one integer, such as uint16, so it cannot be {format}")
        } else if format.size() > MOST_FIELD_BYTES {
            format!("is larger than the limit of {MOST_FIELD_BYTES} bytes")
        } else if *offset > MOST_FIELD_OFFSET {
            format!("is more than {MOST_FIELD_OFFSET} bytes into its vertex; @ counts from there")
        } else {
            return Ok(());
        };
        Err(Error::invalid(format!("{} {fault}", self.key())))
    }
}

/// `uv1` as `uv` and 1, and `uv` as `uv` and 0.
fn split_number(key: &str) -> Option<(&str, usize)> {
    let stem = key.trim_end_matches(|c: char| c.is_ascii_digit());
    let number = if stem == key { 0 } else { key[stem.len()..].parse::<u8>().ok()? };
    Some((stem, number.into()))
}

/// Attributes that are interleaved with each other.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct VertexStream {
    /// None, after the first stream, is the first one's file.
    pub file: Option<PathBuf>,
    pub offset: usize,
    /// None is the size of a C struct of the fields.
    pub stride: Option<usize>,
    pub fields: Vec<Field>,
}

impl VertexStream {
    /// Where its last field ends.
    pub fn extent(&self) -> usize {
        self.fields.iter().map(|field| field.bytes().end).max().unwrap_or(0)
    }

    pub fn alignment(&self) -> usize {
        self.fields.iter().map(|field| field.format.scalar.size()).max().unwrap_or(1)
    }

    pub fn stride(&self) -> usize {
        self.stride.unwrap_or(self.extent().next_multiple_of(self.alignment()).max(1))
    }

    /// Adds a field after the others, aligned as C would.
    pub fn append(&mut self, semantic: Semantic, format: VertexFormat) {
        let offset = self.extent().next_multiple_of(format.scalar.size());
        self.fields.push(Field { semantic, format, offset });
    }

    /// Puts the fields one after the other, in their order.
    pub fn close_up(&mut self) {
        for Field { semantic, format, .. } in std::mem::take(&mut self.fields) {
            self.append(semantic, format);
        }
    }

    /// The bytes from `offset` up to the next field or vertex.
    pub fn room_at(&self, offset: usize) -> usize {
        let later = self.fields.iter().map(|own| own.offset).filter(|&own| own > offset);
        later.fold(self.stride(), usize::min).saturating_sub(offset)
    }

    /// Adds a field among the others, in the widest of its usual formats that has room there.
    pub fn insert(&mut self, mut field: Field) {
        let room = self.room_at(field.offset);
        let width = field.format.width;
        let narrower = [Scalar::I16, Scalar::I8].map(|own| VertexFormat::normalised(own, width));
        if field.format.is_float32() && field.format.size() > room {
            field.format =
                narrower.into_iter().find(|own| own.size() <= room).unwrap_or(narrower[1]);
        }
        self.fields.insert(self.fields.partition_point(|own| own.offset < field.offset), field);
    }

    /// Two fields that have a byte in common.
    pub fn overlap(&self) -> Option<[&Field; 2]> {
        let mut fields = Vec::from_iter(&self.fields);
        fields.sort_by_key(|field| field.offset);
        let pair = fields.windows(2).find(|pair| pair[0].bytes().end > pair[1].offset)?;
        Some([pair[0], pair[1]])
    }

    /// The vertices that lie wholly in this many bytes. The last needs no padding.
    pub fn room_in(&self, bytes: usize) -> usize {
        bytes.checked_sub(self.extent()).map_or(0, |rest| rest / self.stride() + 1)
    }

    /// Whether its fields can stay side by side in the bytes that they are read from.
    pub fn is_tidy(&self) -> bool {
        self.extent() <= self.stride() && self.overlap().is_none()
    }

    /// The attributes of `count` vertices, which `bytes` must have room for.
    pub fn attributes(&self, mut bytes: Bytes, count: usize, order: ByteOrder) -> Vec<Attribute> {
        let stride = self.stride();
        if !self.is_tidy() {
            let copy = |field: &Field| {
                let mut own = Vec::with_capacity(count * field.format.size());
                for vertex in 0..count {
                    own.extend_from_slice(&bytes[vertex * stride..][field.bytes()]);
                    if order == ByteOrder::Big {
                        field.format.swap_bytes(&mut own[vertex * field.format.size()..]);
                    }
                }
                Attribute::packed(field.semantic.clone(), field.format, own)
            };
            return self.fields.iter().map(copy).collect();
        }
        if order == ByteOrder::Big && !self.fields.is_empty() {
            let mut swapped = Vec::from(bytes);
            for row in swapped.chunks_mut(stride).take(count) {
                self.fields
                    .iter()
                    .for_each(|field| field.format.swap_bytes(&mut row[field.offset..]));
            }
            bytes = swapped.into();
        }
        let attribute = |Field { semantic, format, offset }: &Field| {
            Attribute::strided(semantic.clone(), *format, bytes.clone(), *offset, stride, count)
                .expect("the count is of what fits")
        };
        self.fields.iter().map(attribute).collect()
    }
}

/// It has at least one stream, and one position.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Declaration {
    pub streams: Vec<VertexStream>,
    pub byte_order: ByteOrder,
    /// It applies if a field is the flag.
    pub flag: FlagRule,
}

impl Default for Declaration {
    fn default() -> Self {
        let mut stream = VertexStream::default();
        stream.append(Semantic::Position, VertexFormat::floats(3));
        Self { streams: vec![stream], byte_order: ByteOrder::Little, flag: FlagRule::default() }
    }
}

impl Declaration {
    /// Each field with the number of its stream.
    pub fn fields(&self) -> impl Iterator<Item = (usize, &Field)> {
        let streams = self.streams.iter().enumerate();
        streams.flat_map(|(nth, stream)| stream.fields.iter().map(move |field| (nth, field)))
    }

    pub fn find(&self, semantic: &Semantic) -> Option<(usize, &Field)> {
        self.fields().find(|(_, field)| field.semantic == *semantic)
    }

    pub fn position(&self) -> (usize, &Field) {
        self.find(&Semantic::Position).expect("every declaration has a position")
    }

    pub fn field_mut(&mut self, semantic: &Semantic) -> Option<&mut Field> {
        let mut fields = self.streams.iter_mut().flat_map(|stream| &mut stream.fields);
        fields.find(|field| field.semantic == *semantic)
    }

    /// The later streams move up, and keep their files.
    pub fn drop_empty_streams(&mut self) {
        let first_file = self.streams[0].file.clone();
        self.streams.retain(|stream| !stream.fields.is_empty());
        if self.streams[0].file.is_some() && self.streams[0].file != first_file {
            for stream in &mut self.streams {
                stream.file = stream.file.take().or(first_file.clone());
            }
        }
        self.streams[0].file = self.streams[0].file.take().or(first_file);
    }

    pub fn has_flag(&self) -> bool {
        self.fields().any(|(_, field)| field.is_flag())
    }

    /// Takes its own settings out of `settings`. The streams' files and offsets are left there.
    pub fn take(settings: &mut Settings) -> Result<Self, Error> {
        let mut declaration = Self {
            streams: vec![VertexStream::default()],
            byte_order: settings.take("byte_order", choice)?.unwrap_or(ByteOrder::Little),
            flag: FlagRule::take(settings)?,
        };
        let named = settings.take_all(Field::meaning);
        if named.iter().all(|(semantic, _)| *semantic != Semantic::Position) {
            declaration.streams = Self::default().streams;
        }
        for (semantic, text) in named {
            declaration.add(semantic, &text)?;
        }
        let strides = settings.take_all(|key| match split_number(key)? {
            ("stride", nth) => Some(nth),
            _ => None,
        });
        for (nth, text) in BTreeMap::from_iter(strides) {
            let stride = whole_number("stride", &text)?;
            if stride == 0 {
                return Err(Error::invalid(
                    "the stride cannot be 0; leave it out for vertices with no gap",
                ));
            }
            declaration.stream(nth)?.stride = Some(stride);
        }
        if let Some(nth) = declaration.streams.iter().position(|stream| stream.fields.is_empty()) {
            let example = format!("uv=float32x2@{nth}:0");
            return Err(Error::invalid(format!(
                "stream {nth} has no attribute, such as {example}"
            )));
        }
        Ok(declaration)
    }

    fn stream(&mut self, nth: usize) -> Result<&mut VertexStream, Error> {
        if nth >= MOST_STREAMS {
            return Err(Error::invalid(format!("streams count from 0 to {}", MOST_STREAMS - 1)));
        }
        self.streams.resize_with(self.streams.len().max(nth + 1), VertexStream::default);
        Ok(&mut self.streams[nth])
    }

    /// From `FORMAT`, `FORMAT@OFFSET` or `FORMAT@STREAM:OFFSET`.
    fn add(&mut self, semantic: Semantic, text: &str) -> Result<(), Error> {
        let key = Field::key_of(&semantic);
        if self.find(&semantic).is_some() {
            return Err(Error::invalid(format!("{} is declared twice", quoted(key))));
        }
        let (format, place) = text.split_once('@').unwrap_or((text, ""));
        let (stream, offset) = place.split_once(':').unwrap_or(("0", place));
        let stream = self.stream(whole_number(&format!("the stream of {key}"), stream)?)?;
        stream.append(semantic, format.parse().map_err(|cause: Error| cause.within(&key))?);
        let field = stream.fields.last_mut().expect("it was just added");
        if !offset.trim().is_empty() {
            field.offset = whole_number(&format!("the offset of {key}"), offset)?;
        }
        field.check()
    }

    /// The key of a stream's setting: `stride`, `stride1` and so on.
    pub fn key(stem: &str, stream: usize) -> String {
        if stream == 0 { stem.into() } else { format!("{stem}{stream}") }
    }

    /// Adds what [`Self::take`] would take, where it is not the default.
    pub fn put(&self, settings: &mut Settings, with_fields: bool) {
        for (nth, stream) in self.streams.iter().enumerate() {
            settings.put(&Self::key("stride", nth), stream.stride);
            let place = if nth == 0 { String::new() } else { format!("{nth}:") };
            for field in stream.fields.iter().filter(|_| with_fields) {
                let Field { format, offset, .. } = field;
                settings.put(&field.key(), Some(format!("{format}@{place}{offset}")));
            }
        }
        settings.put_unless("byte_order", self.byte_order, ByteOrder::Little);
        if self.has_flag() {
            self.flag.put(settings);
        }
    }
}
