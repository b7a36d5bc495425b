//! Binary dumps of vertex and index data, read by the user's own description of them.

pub mod described;

use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::file::{self, Inputs, Summing};
use super::{Problem, Scene};
use crate::error::Error;
use crate::mesh::{
    Attribute, ByteOrder, Draw, IndexBuffer, IndexType, MAX_SLOTS, MAX_VERTICES, Mesh, Scalar,
    Semantic, Topology, VertexFormat, Vertices, within,
};
use crate::named::{Named, named_enum};
use crate::shapes::param::{escaped, pairs};
use crate::words::{counted, quoted, suggestion};

named_enum! {
    /// The type of each of a position's three numbers.
    pub enum Component {
        F32 = "f32", "f32";
        F16 = "f16", "f16";
        I16 = "i16", "i16";
        U16 = "u16", "u16";
    }
}

impl Component {
    fn scalar(self) -> Scalar {
        match self {
            Self::F32 => Scalar::F32,
            Self::F16 => Scalar::F16,
            Self::I16 => Scalar::I16,
            Self::U16 => Scalar::U16,
        }
    }

    pub fn packed_stride(self) -> usize {
        3 * self.scalar().size()
    }
}

/// How to read the index data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct IndexReading {
    pub index_type: IndexType,
    pub byte_order: ByteOrder,
    pub topology: Topology,
    /// At the type's largest value.
    pub restart: bool,
    pub base_vertex: i32,
}

/// Its text form is `raw:vertices=v.bin,stride=32,indices=i.bin,index_type=u16,topology=strip`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RawDump {
    pub vertices: Option<PathBuf>,
    pub offset: usize,
    /// None is tightly packed.
    pub stride: Option<usize>,
    /// None is all that fit, up to the indices if they follow in the same file.
    pub count: Option<usize>,
    pub component: Component,
    pub byte_order: ByteOrder,
    pub indices: Option<PathBuf>,
    pub index_offset: usize,
    pub index_count: Option<usize>,
    pub reading: IndexReading,
}

impl Default for RawDump {
    fn default() -> Self {
        let index_type = IndexType::U16;
        let byte_order = ByteOrder::Little;
        let topology = Topology::List;
        Self {
            vertices: None,
            offset: 0,
            stride: None,
            count: None,
            component: Component::F32,
            byte_order,
            indices: None,
            index_offset: 0,
            index_count: None,
            reading: IndexReading {
                index_type,
                byte_order,
                topology,
                restart: false,
                base_vertex: 0,
            },
        }
    }
}

const KEYS: [&str; 14] = [
    "vertices",
    "offset",
    "stride",
    "count",
    "component",
    "byte_order",
    "indices",
    "index_offset",
    "index_count",
    "index_type",
    "index_byte_order",
    "topology",
    "restart",
    "base_vertex",
];

pub fn choice<T: Named>(key: &str, text: &str) -> Result<T, Error> {
    let unknown = || format!("{key} cannot be {}. {}", quoted(text), suggestion(text, &T::names()));
    T::from_name(text).ok_or_else(|| Error::invalid(unknown()))
}

impl RawDump {
    pub fn parse(settings: &str) -> Result<Self, Error> {
        let (mut dump, mut index_order) = (Self::default(), None);
        for (key, text) in pairs(settings)? {
            let not_a_number =
                |_| Error::invalid(format!("{key} must be a whole number, not {}", quoted(&text)));
            let size = || {
                text.strip_prefix("0x")
                    .map_or(text.parse(), |hex| usize::from_str_radix(hex, 16))
                    .map_err(not_a_number)
            };
            match key.as_str() {
                "vertices" => dump.vertices = Some(PathBuf::from(&text)),
                "indices" => dump.indices = Some(PathBuf::from(&text)),
                "offset" => dump.offset = size()?,
                "stride" => dump.stride = Some(size()?),
                "count" => dump.count = Some(size()?),
                "index_offset" => dump.index_offset = size()?,
                "index_count" => dump.index_count = Some(size()?),
                "component" => dump.component = choice(&key, &text)?,
                "byte_order" => dump.byte_order = choice(&key, &text)?,
                "index_byte_order" => index_order = Some(choice(&key, &text)?),
                "index_type" => dump.reading.index_type = choice(&key, &text)?,
                "topology" => dump.reading.topology = choice(&key, &text)?,
                "restart" if ["on", "off"].contains(&text.as_str()) => {
                    dump.reading.restart = text == "on"
                }
                "restart" => {
                    return Err(Error::invalid(format!(
                        "restart must be on or off, not {}",
                        quoted(&text)
                    )));
                }
                "base_vertex" => dump.reading.base_vertex = text.parse().map_err(not_a_number)?,
                _ => {
                    let choices = suggestion(&key, &KEYS);
                    return Err(Error::invalid(format!(
                        "raw has no setting {}. {choices}",
                        quoted(&key)
                    )));
                }
            }
        }
        dump.reading.byte_order = index_order.unwrap_or(dump.byte_order);
        if dump.vertices.is_none() && dump.indices.is_none() {
            Err(Error::invalid("raw needs vertices=FILE, indices=FILE or both"))
        } else {
            Ok(dump)
        }
    }

    pub fn read(&self) -> Result<Scene, Error> {
        let Dumped { vertices, index_bytes, inputs } = self.load()?;
        let mut scene =
            Scene { inputs, ..Scene::of(self.reading.mesh(vertices, index_bytes.as_deref())) };
        let spare = self.stride().saturating_sub(self.component.packed_stride());
        if self.vertices.is_some() && spare > 0 {
            scene
                .remainder
                .add(format!("the {} of each vertex besides its position", counted(spare, "byte")));
        }
        Ok(scene)
    }

    pub fn load(&self) -> Result<Dumped, Error> {
        let mut inputs = Inputs::default();
        let vertices = self.vertices.as_deref().map(|path| {
            self.read_vertices(path, &mut inputs)
                .map(Arc::new)
                .map_err(|problem| problem.in_file(path))
        });
        let vertices = vertices.transpose()?;
        let index_bytes = (self.indices.as_deref())
            .map(|path| {
                self.read_index_bytes(path, &mut inputs).map_err(|problem| problem.in_file(path))
            })
            .transpose()?;
        Ok(Dumped { vertices, index_bytes, inputs })
    }

    fn stride(&self) -> usize {
        self.stride.unwrap_or(self.component.packed_stride())
    }

    /// The bytes from `start` to the end, or to `other` where the other data follows in the same
    /// file.
    fn window(&self, path: &Path, start: usize, other: usize) -> Result<Range<usize>, Problem> {
        let size = file::open(path)?.1 as usize;
        let end =
            if self.vertices == self.indices && other > start { other.min(size) } else { size };
        if start > end {
            return Err(format!("the offset {start} is past the file's {size} bytes").into());
        }
        Ok(start..end)
    }

    fn read_vertices(&self, path: &Path, inputs: &mut Inputs) -> Result<Vertices, Problem> {
        let (format, stride) = (VertexFormat::plain(self.component.scalar(), 3), self.stride());
        if stride < format.size() {
            return Err(format!(
                "the stride of {stride} is less than a position's {} bytes",
                format.size()
            )
            .into());
        }
        let window = self.window(path, self.offset, self.index_offset)?;
        let room = window.len().checked_sub(format.size()).map_or(0, |rest| rest / stride + 1);
        let count = fitting(self.count, room, MAX_VERTICES, "vertices")?;
        let length = window.len().min(count.saturating_mul(stride));
        let mut bytes = read_part(path, window.start..window.start + length, inputs)?;
        if self.byte_order == ByteOrder::Big {
            for row in bytes.chunks_mut(stride) {
                row[..format.size()]
                    .chunks_exact_mut(format.scalar.size())
                    .for_each(<[u8]>::reverse);
            }
        }
        let positions =
            Attribute::strided(Semantic::Position, format, bytes.into(), 0, stride, count);
        Ok(Vertices::unplaced(count).with(positions.expect("the count is of what fits")))
    }

    fn read_index_bytes(&self, path: &Path, inputs: &mut Inputs) -> Result<Vec<u8>, Problem> {
        let mut window = self.window(path, self.index_offset, self.offset)?;
        let width = self.reading.index_type.bytes();
        let count = fitting(self.index_count, window.len() / width, MAX_SLOTS / 3, "indices")?;
        if self.index_count.is_some() {
            window.end = window.start + count * width;
        }
        read_part(path, window, inputs)
    }
}

/// What a dump's files hold. Either may be absent.
pub struct Dumped {
    pub vertices: Option<Arc<Vertices>>,
    pub index_bytes: Option<Vec<u8>>,
    inputs: Inputs,
}

/// Keeps only a part of a file, which may be far larger than its mesh.
fn read_part(path: &Path, part: Range<usize>, inputs: &mut Inputs) -> Result<Vec<u8>, Problem> {
    let mut file = Summing::new(file::open(path)?.0);
    io::copy(&mut file.by_ref().take(part.start as u64), &mut io::sink())?;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(part.len()).map_err(io::Error::from)?;
    bytes.resize(part.len(), 0);
    file.read_exact(&mut bytes)?;
    io::copy(&mut file, &mut io::sink())?;
    inputs.record(path, Some(file.checksum()));
    Ok(bytes)
}

fn fitting(
    asked: Option<usize>,
    room: usize,
    limit: usize,
    what: &'static str,
) -> Result<usize, Problem> {
    match asked.unwrap_or(room) {
        count if count > room => {
            Err(format!("{count} {what} are asked for, but only {room} fit").into())
        }
        count => Ok(within(count as u64, limit, what)?),
    }
}

impl IndexReading {
    pub fn buffer(&self, bytes: &[u8]) -> IndexBuffer {
        let mut buffer = IndexBuffer::from_bytes(
            self.index_type,
            &bytes[..bytes.len() - bytes.len() % self.index_type.bytes()],
        );
        if self.byte_order == ByteOrder::Big {
            buffer.swap_bytes();
        }
        buffer
    }

    pub fn mesh(&self, vertices: Option<Arc<Vertices>>, index_bytes: Option<&[u8]>) -> Mesh {
        let buffer = index_bytes.map(|bytes| self.buffer(bytes));
        let implied = || {
            Vertices::implied_by(
                buffer.as_ref().map_or(&[], |buffer| &buffer.values),
                self.index_type,
            )
            .into()
        };
        let mut mesh = Mesh {
            name: "raw".into(),
            vertices: vertices.unwrap_or_else(implied),
            ..Mesh::default()
        };
        let mut draw = Draw::new(self.topology);
        if let Some(buffer) = buffer {
            draw.buffer = Some(mesh.add_buffer(buffer.index_type, buffer.values));
            draw.restart = self.restart.then(|| self.index_type.largest());
            draw.base_vertex = self.base_vertex;
        }
        Mesh { draws: vec![draw], ..mesh }
    }
}

impl std::fmt::Display for RawDump {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let settings = |dump: &Self| {
            let path =
                |path: &Option<PathBuf>| path.as_ref().map(|path| escaped(&path.to_string_lossy()));
            let size = |size: Option<usize>| size.map(|size| size.to_string());
            let IndexReading { index_type, byte_order, topology, restart, base_vertex } =
                dump.reading;
            [
                path(&dump.vertices),
                size(Some(dump.offset)),
                size(dump.stride),
                size(dump.count),
                Some(dump.component.to_string()),
                Some(dump.byte_order.to_string()),
                path(&dump.indices),
                size(Some(dump.index_offset)),
                size(dump.index_count),
                Some(index_type.to_string()),
                (byte_order != dump.byte_order).then(|| byte_order.to_string()),
                Some(topology.to_string()),
                restart.then(|| "on".into()),
                Some(base_vertex.to_string()),
            ]
        };
        let changed = KEYS
            .iter()
            .zip(settings(self))
            .zip(settings(&Self::default()))
            .filter(|((_, own), default)| own != default);
        write!(
            f,
            "raw:{}",
            Vec::from_iter(changed.filter_map(|((key, own), _)| Some(format!("{key}={}", own?))))
                .join(",")
        )
    }
}
