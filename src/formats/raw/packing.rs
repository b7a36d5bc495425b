//! How an export lays out its bytes: the text of `--vertex`.

use std::fmt::{self, Display};

use super::declaration::{self, Declaration, Field, VertexStream};
use super::settings::{Settings, choice, whole_number};
use crate::error::Error;
use crate::mesh::{IndexType, MAX_STRIDE, Mesh, Semantic};
use crate::named::named_enum;

/// A page. No hardware asks for more.
const MOST_ALIGNMENT: usize = 4096;

named_enum! {
    /// Where the length of each strip is written.
    pub enum StripLengths {
        U8 = "u8", "A table of u8";
        U16 = "u16", "A table of u16";
        U32 = "u32", "A table of u32";
        /// As one more index before each strip.
        Inline = "inline", "Before each strip";
    }
}

impl StripLengths {
    /// The type of its table, if it is one.
    pub fn table_type(self) -> Option<IndexType> {
        match self {
            Self::U8 => Some(IndexType::U8),
            Self::U16 => Some(IndexType::U16),
            Self::U32 => Some(IndexType::U32),
            Self::Inline => None,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Packing {
    pub declaration: Declaration,
    /// If not, each mesh keeps its own attributes and formats.
    pub names_fields: bool,
    /// Each buffer starts, and the file ends, on a multiple of this. None is each type's own size.
    pub alignment: Option<usize>,
    pub lengths: Option<StripLengths>,
}

impl Packing {
    pub fn parse(text: &str) -> Result<Self, Error> {
        let mut settings = Settings::parse(text)?;
        let names_fields = settings.keys().any(|key| Field::meaning(key).is_some());
        let packing = Self {
            names_fields,
            declaration: Declaration::take(&mut settings)?,
            alignment: settings.take("align", whole_number)?,
            lengths: settings.take("lengths", choice)?,
        };
        settings
            .finish("a declaration", &[&declaration::KEYS[..], &["align", "lengths"]].concat())?;
        packing.check().map(|()| packing)
    }

    pub fn check(&self) -> Result<(), Error> {
        if self.alignment.is_some_and(|own| !own.is_power_of_two() || own > MOST_ALIGNMENT) {
            return Err(Error::invalid(format!(
                "align must be a power of two up to {MOST_ALIGNMENT}"
            )));
        }
        self.declaration.fields().try_for_each(|(_, field)| field.check())?;
        self.declaration.streams.iter().filter(|_| self.names_fields).try_for_each(check_stream)
    }

    /// The streams that one mesh is written in.
    pub fn streams_for(&self, mesh: &Mesh) -> Result<Vec<VertexStream>, Error> {
        if self.names_fields {
            return Ok(self.declaration.streams.clone());
        }
        let stream =
            VertexStream { stride: self.declaration.streams[0].stride, ..own_stream(mesh) };
        check_stream(&stream).map(|()| vec![stream])
    }

    /// Whether it has no field for this attribute. The layout needs positions in any case.
    pub fn lacks(&self, semantic: &Semantic) -> bool {
        let mut fields = self.declaration.streams.iter().flat_map(|stream| &stream.fields);
        self.names_fields
            && *semantic != Semantic::Position
            && !fields.any(|own| own.semantic == *semantic || own.key() == Field::key_of(semantic))
    }
}

/// A mesh's attributes as they are, each on a multiple of four bytes as graphics APIs ask.
pub fn own_stream(mesh: &Mesh) -> VertexStream {
    let (mut fields, mut end) = (Vec::new(), 0);
    for attribute in mesh.vertices.attributes() {
        fields.push(Field::new(attribute.semantic.clone(), attribute.format, end));
        end += attribute.format.size().next_multiple_of(4);
    }
    VertexStream { stride: Some(end), fields, ..VertexStream::default() }
}

fn check_stream(stream: &VertexStream) -> Result<(), Error> {
    let (extent, stride) = (stream.extent(), stream.stride());
    let fault = if let Some([first, second]) = stream.overlap() {
        format!(
            "{} overlaps {}, which ends at byte {}",
            second.key(),
            first.key(),
            first.bytes().end
        )
    } else if extent > stride {
        format!("the stride of {stride} is less than the {extent} bytes of the attributes")
    } else if stride > MAX_STRIDE {
        format!("the stride of {stride} is more than the limit of {MAX_STRIDE}")
    } else {
        return Ok(());
    };
    Err(Error::invalid(fault))
}

impl Display for Packing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut settings = Settings::default();
        self.declaration.put(&mut settings, self.names_fields);
        settings.put("align", self.alignment);
        settings.put("lengths", self.lengths);
        settings.fmt(f)
    }
}
