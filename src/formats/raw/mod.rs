//! Binary dumps of vertex and index data, read by the user's own description of them.

pub mod cuts;
pub mod declaration;
pub mod described;
pub mod packed;
pub mod packing;
mod read;
mod regions;
pub mod settings;
#[cfg(test)]
pub mod tests;

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

pub use cuts::{LengthTable, Lengths};
pub use declaration::{Declaration, Field, VertexStream};
pub use read::Dumped;
pub use regions::{Buffer, Region};
pub use settings::choice;
use settings::{Settings, whole_number};

use crate::error::Error;
use crate::mesh::{ByteOrder, IndexBuffer, IndexType, Scalar, Semantic, Topology, VertexFormat};
use crate::named::named_enum;
use crate::words::quoted;

/// What to do with a file that does not say what it holds.
pub const ADVICE: &str =
    "`stripscope scan FILE` looks for meshes in it, and raw:vertices=FILE,stride=12 declares one";

named_enum! {
    /// The short way to give a position's format.
    enum Component {
        F32 = "f32", "f32";
        F16 = "f16", "f16";
        I16 = "i16", "i16";
        U16 = "u16", "u16";
    }
}

impl Component {
    fn format(self) -> VertexFormat {
        let scalar = match self {
            Self::F32 => Scalar::F32,
            Self::F16 => Scalar::F16,
            Self::I16 => Scalar::I16,
            Self::U16 => Scalar::U16,
        };
        VertexFormat::plain(scalar, 3)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Restart {
    Off,
    /// At the index type's largest value.
    On,
    At(u32),
}

impl Restart {
    fn parse(key: &str, text: &str) -> Result<Self, Error> {
        match text.to_ascii_lowercase().as_str() {
            "on" | "-1" => Ok(Self::On),
            "off" => Ok(Self::Off),
            _ => whole_number(key, text).map(Self::At).map_err(|_| {
                Error::invalid(format!("{key} must be on, off or an index, not {}", quoted(text)))
            }),
        }
    }

    pub fn value(self, index_type: IndexType) -> Option<u32> {
        match self {
            Self::Off => None,
            Self::On => Some(index_type.largest()),
            Self::At(value) => Some(value),
        }
    }
}

impl Display for Restart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Off => f.write_str("off"),
            Self::On => f.write_str("on"),
            Self::At(value) => write!(f, "{value:#x}"),
        }
    }
}

/// Where the index data is, and how to read it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct IndexData {
    pub file: Option<PathBuf>,
    pub offset: usize,
    /// None is all that fit, or all that the lengths cover.
    pub count: Option<usize>,
    pub index_type: IndexType,
    /// None is that of the vertices.
    pub byte_order: Option<ByteOrder>,
    pub restart: Restart,
    pub base_vertex: i32,
}

impl Default for IndexData {
    fn default() -> Self {
        Self {
            file: None,
            offset: 0,
            count: None,
            index_type: IndexType::U16,
            byte_order: None,
            restart: Restart::Off,
            base_vertex: 0,
        }
    }
}

/// Whole values only.
pub fn index_buffer(bytes: &[u8], index_type: IndexType, order: ByteOrder) -> IndexBuffer {
    let whole = bytes.len() - bytes.len() % index_type.bytes();
    let mut buffer = IndexBuffer::from_bytes(index_type, &bytes[..whole]);
    if order == ByteOrder::Big {
        buffer.swap_bytes();
    }
    buffer
}

/// Its text form is `raw:vertices=v.bin,stride=32,indices=i.bin,index_type=u16,topology=strip`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RawDump {
    /// With no file for its first stream, there are only indices.
    pub declaration: Declaration,
    /// None is all that fit, up to whatever else follows in the same file.
    pub count: Option<usize>,
    pub indices: IndexData,
    pub topology: Topology,
    pub lengths: Option<Lengths>,
}

impl Default for RawDump {
    fn default() -> Self {
        Self {
            declaration: Declaration::default(),
            count: None,
            indices: IndexData::default(),
            topology: Topology::List,
            lengths: None,
        }
    }
}

const KEYS: [&str; 12] = [
    "vertices",
    "offset",
    "count",
    "component",
    "indices",
    "index_offset",
    "index_count",
    "index_type",
    "index_byte_order",
    "topology",
    "restart",
    "base_vertex",
];

impl RawDump {
    pub fn parse(text: &str) -> Result<Self, Error> {
        let mut settings = Settings::parse(text)?;
        let path = |_: &str, text: &str| Ok(PathBuf::from(text));
        let component = settings.take("component", choice::<Component>)?;
        settings.put(
            &Field::key_of(&Semantic::Position),
            component.map(|own| format!("{}@0", own.format())),
        );
        let mut declaration = Declaration::take(&mut settings)?;
        for (nth, stream) in declaration.streams.iter_mut().enumerate() {
            stream.file = settings.take(&Declaration::key("vertices", nth), path)?;
            let offset = settings.take(&Declaration::key("offset", nth), whole_number)?;
            if nth > 0 && offset.is_none() && stream.file.is_none() {
                let cause = format!("stream {nth} needs offset{nth}=BYTES or vertices{nth}=FILE");
                return Err(Error::invalid(cause));
            }
            stream.offset = offset.unwrap_or(0);
        }
        let indices = IndexData {
            file: settings.take("indices", path)?,
            offset: settings.take("index_offset", whole_number)?.unwrap_or(0),
            count: settings.take("index_count", whole_number)?,
            index_type: settings.take("index_type", choice)?.unwrap_or(IndexType::U16),
            byte_order: settings.take("index_byte_order", choice)?,
            restart: settings.take("restart", Restart::parse)?.unwrap_or(Restart::Off),
            base_vertex: settings.take("base_vertex", whole_number)?.unwrap_or(0),
        };
        let (count, lengths) =
            (settings.take("count", whole_number)?, Lengths::take(&mut settings)?);
        let mut dump = Self { declaration, count, indices, lengths, ..Self::default() };
        dump.topology = settings.take("topology", choice)?.unwrap_or(dump.usual_topology());
        settings.finish("raw", &[&KEYS[..], &declaration::KEYS, &Lengths::KEYS].concat())?;
        dump.check().map(|()| dump)
    }

    /// Refuses settings that contradict each other.
    fn check(&self) -> Result<(), Error> {
        let IndexData { file, index_type, restart, .. } = &self.indices;
        let fault = if self.file_of(0).is_none() && file.is_none() {
            "raw needs vertices=FILE, indices=FILE or both".into()
        } else if self.lengths == Some(Lengths::Inline) && file.is_none() {
            "lengths=inline needs indices=FILE".into()
        } else if restart.value(*index_type).is_some_and(|value| value > index_type.largest()) {
            format!("the restart value {restart} does not fit {index_type} indices")
        } else {
            return self.declaration.fields().try_for_each(|(_, field)| field.check());
        };
        Err(Error::invalid(fault))
    }

    fn usual_topology(&self) -> Topology {
        let is_cut = self.lengths.is_some() || self.declaration.has_flag();
        if is_cut { Topology::Strip } else { Topology::List }
    }

    pub fn index_order(&self) -> ByteOrder {
        self.indices.byte_order.unwrap_or(self.declaration.byte_order)
    }

    pub fn length_table(&self) -> Option<&LengthTable> {
        self.lengths.as_ref()?.table()
    }

    /// The file of a vertex stream.
    pub fn file_of(&self, stream: usize) -> Option<&Path> {
        let streams = &self.declaration.streams;
        let first = streams[0].file.as_deref()?;
        Some(streams[stream].file.as_deref().unwrap_or(first))
    }

    /// Each file with the offset of something in it.
    pub fn starts(&self) -> impl Iterator<Item = (&Path, usize)> {
        let streams = self.declaration.streams.iter().enumerate();
        (streams.filter_map(|(nth, stream)| Some((self.file_of(nth)?, stream.offset))))
            .chain(self.indices.file.as_deref().map(|file| (file, self.indices.offset)))
            .chain(self.length_table().map(|table| (&*table.file, table.offset)))
    }

    /// Each once.
    pub fn paths(&self) -> Vec<&Path> {
        let mut paths = Vec::new();
        for (path, _) in self.starts() {
            if !paths.contains(&path) {
                paths.push(path);
            }
        }
        paths
    }

    pub fn map_paths(&mut self, map: impl Fn(&Path) -> PathBuf) {
        let table = match &mut self.lengths {
            Some(Lengths::Table(table)) => Some(&mut table.file),
            Some(Lengths::Inline) | None => None,
        };
        let streams = self.declaration.streams.iter_mut().flat_map(|stream| &mut stream.file);
        streams.chain(&mut self.indices.file).chain(table).for_each(|path| *path = map(path));
    }
}

impl Display for RawDump {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut settings = Settings::default();
        for (nth, VertexStream { file, offset, .. }) in self.declaration.streams.iter().enumerate()
        {
            settings.put(&Declaration::key("vertices", nth), file.as_deref().map(Path::display));
            settings
                .put(&Declaration::key("offset", nth), (nth > 0 || *offset > 0).then_some(offset));
        }
        settings.put("count", self.count);
        let is_plain = self.declaration.fields().eq(Declaration::default().fields());
        self.declaration.put(&mut settings, !is_plain);
        let IndexData { file, offset, count, index_type, byte_order, restart, base_vertex } =
            &self.indices;
        settings.put("indices", file.as_deref().map(Path::display));
        settings.put_unless("index_offset", *offset, 0);
        settings.put("index_count", *count);
        settings.put_unless("index_type", *index_type, IndexType::U16);
        settings.put("index_byte_order", *byte_order);
        settings.put_unless("topology", self.topology, self.usual_topology());
        settings.put_unless("restart", *restart, Restart::Off);
        settings.put_unless("base_vertex", *base_vertex, 0);
        if let Some(lengths) = &self.lengths {
            lengths.put(&mut settings);
        }
        write!(f, "raw:{settings}")
    }
}
