//! A mesh in the formats of a declaration, with what its reader needs besides.

use std::sync::Arc;

use glam::{DVec3, Mat4};
use serde::{Deserialize, Serialize};

use super::cuts::FlagRule;
use super::declaration::{Field, VertexStream};
use super::packing::{Packing, StripLengths, own_stream};
use crate::error::{Error, ErrorKind};
use crate::formats::export::Losses;
use crate::mesh::{
    Attribute, Bounds, Draw, IndexBuffer, IndexType, Mesh, Number, Scalar, Semantic, Topology,
    VertexFormat, Vertices, pieces,
};
use crate::words::{quoted, significant};

/// A true position is the stored one times the scale, plus the offset.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub scale: f32,
    pub offset: [f32; 3],
}

impl Frame {
    /// The one that brings a mesh within a format whose numbers are shares.
    fn for_shares(positions: &Attribute, format: VertexFormat) -> Option<Self> {
        let is_signed = *format.shares()?.start() < 0.0;
        let corners = (0..positions.len()).map(|vertex| positions.floats(vertex).into());
        let Bounds { min, max } = Bounds::around(corners);
        let offset = if is_signed { glam::Vec3::ZERO } else { min.min(glam::Vec3::ZERO) };
        let scale = (min - offset).abs().max((max - offset).abs()).max_element();
        scale.is_normal().then_some(Self { scale, offset: offset.to_array() })
    }

    pub fn transform(self) -> Mat4 {
        Mat4::from_translation(self.offset.into()) * Mat4::from_scale(glam::Vec3::splat(self.scale))
    }
}

#[derive(Clone, Debug)]
pub struct Packed {
    /// Its attributes are those of the streams' fields.
    pub mesh: Mesh,
    pub streams: Vec<VertexStream>,
    pub frame: Option<Frame>,
    /// One for each draw.
    pub lengths: Option<IndexBuffer>,
}

impl Packed {
    pub fn as_it_is(mesh: Mesh) -> Self {
        Self { streams: vec![own_stream(&mesh)], mesh, frame: None, lengths: None }
    }

    /// Each field of a stream with its values.
    pub fn columns<'a>(&'a self, stream: &'a VertexStream) -> Vec<(&'a Field, &'a Attribute)> {
        let values = |field: &Field| self.mesh.attribute(&field.semantic).expect("each was packed");
        stream.fields.iter().map(|field| (field, values(field))).collect()
    }
}

fn unrepresentable(cause: String) -> Error {
    Error::new(ErrorKind::Unrepresentable, cause)
}

/// Says in `losses` what is left out, and the largest rounding error of each attribute.
pub fn pack(
    meshes: Vec<Mesh>,
    packing: &Packing,
    losses: &mut Losses,
) -> Result<Vec<Packed>, Error> {
    packing.check()?;
    let mut packer = Packer { packing, losses, errors: Vec::new() };
    let has_several = meshes.len() > 1;
    let mut packed = Vec::new();
    for mesh in meshes {
        let name = format!("mesh {}", quoted(&mesh.name));
        packed.push(
            packer.mesh(mesh).map_err(|own| if has_several { own.within(name) } else { own })?,
        );
    }
    let rounded = Vec::from_iter(packer.errors.into_iter().filter(|&(_, error)| error > 0.0));
    if rounded.is_empty() {
        losses.say("Nothing is rounded.");
    }
    for (semantic, error) in rounded {
        losses.list("Largest rounding error", format!("{} in {semantic}", significant(error)));
    }
    match Vec::from_iter(packed.iter().filter_map(|own| own.frame))[..] {
        [] | [Frame { scale: 1.0, offset: [0.0, 0.0, 0.0] }] => {}
        [Frame { scale, offset: [0.0, 0.0, 0.0] }] => {
            losses.say(format!("Positions are divided by {scale}, which is written with them."))
        }
        _ => losses.say("Positions are fitted to their format; the way back is written with them."),
    }
    Ok(packed)
}

struct Packer<'a> {
    packing: &'a Packing,
    losses: &'a mut Losses,
    /// The largest so far for each attribute, in its own units.
    errors: Vec<(Semantic, f64)>,
}

impl Packer<'_> {
    fn mesh(&mut self, mut mesh: Mesh) -> Result<Packed, Error> {
        let mut streams = self.packing.streams_for(&mesh)?;
        let (mut vertices, mut frame) = (Vertices::unplaced(mesh.vertices.len()), None);
        for field in streams.iter_mut().flat_map(|stream| &mut stream.fields) {
            let all = mesh.vertices.attributes();
            let by_key = || all.iter().find(|own| Field::key_of(&own.semantic) == field.key());
            let source = mesh.attribute(&field.semantic).or_else(by_key);
            let has_indices = mesh.draws.iter().any(|draw| draw.buffer.is_some());
            if field.is_flag() && (source.is_none() || !has_indices) {
                vertices.set(flags(&mesh, field, self.packing.declaration.flag)?);
                continue;
            }
            let source = source.ok_or_else(|| {
                unrepresentable(format!(
                    "the declaration has {}, which the mesh lacks",
                    field.key()
                ))
            })?;
            field.semantic = source.semantic.clone();
            let own_frame = Frame::for_shares(source, field.format)
                .filter(|_| field.semantic == Semantic::Position && self.packing.names_fields);
            vertices.set(self.attribute(source, field.format, own_frame)?);
            frame = frame.or(own_frame);
        }
        for left in
            mesh.vertices.attributes().iter().filter(|own| vertices.get(&own.semantic).is_none())
        {
            self.losses.list("Left out, since the declaration lacks them", quoted(left.name()));
        }
        mesh.vertices = Arc::new(vertices);
        let lengths =
            self.packing.lengths.map(|kind| self.cut(&mut mesh, kind)).transpose()?.flatten();
        Ok(Packed { mesh, streams, frame, lengths })
    }

    fn attribute(
        &mut self,
        source: &Attribute,
        format: VertexFormat,
        frame: Option<Frame>,
    ) -> Result<Attribute, Error> {
        /// Past this share of an attribute's largest value, rounding shows on screen.
        const COARSE: f64 = 0.02;
        let (semantic, name) = (&source.semantic, quoted(source.name()));
        if format.width < semantic.usual_width(source.format.width).min(source.format.width) {
            self.losses.list("Cut to the declared width", &name);
        }
        let (scale, offset) = frame.map_or((1.0, DVec3::ZERO), |own| {
            (f64::from(own.scale), glam::Vec3::from(own.offset).as_dvec3())
        });
        // A position's w and a colour's alpha.
        let is_one =
            |part: usize| part == 3 && matches!(semantic, Semantic::Position | Semantic::Color(_));
        let wanted = |vertex: usize, part: usize| match part {
            _ if part >= source.format.width => Number::Integer(is_one(part).into()),
            0..3 if frame.is_some() => {
                Number::Double((source.value(vertex, part).as_f64() - offset[part]) / scale)
            }
            _ => source.value(vertex, part),
        };
        let values = (0..source.len())
            .flat_map(|vertex| (0..format.width).map(move |part| wanted(vertex, part)));
        let packed = source.with_values(format, values);

        let (mut error, mut largest) = (0f64, 0f64);
        for vertex in 0..source.len() {
            for part in 0..format.width.min(source.format.width) {
                let (wanted, stored) = (wanted(vertex, part), packed.value(vertex, part));
                let off =
                    if wanted == stored { 0.0 } else { (wanted.as_f64() - stored.as_f64()).abs() };
                if !off.is_finite() || format.step(part).is_some_and(|step| off > step) {
                    let (value, advice) = (source.value(vertex, part), advice(source, format));
                    return Err(unrepresentable(format!(
                        "{format} cannot hold the {value} in the {name} of vertex {vertex}{advice}"
                    )));
                }
                (error, largest) = (error.max(off), largest.max(wanted.as_f64().abs()));
            }
        }
        if error > COARSE * largest {
            self.losses.say(format!("{format} is coarse for {name}{}.", advice(source, format)));
        }
        match self.errors.iter_mut().find(|(own, _)| own == semantic) {
            Some((_, known)) => *known = known.max(error * scale),
            None => self.errors.push((semantic.clone(), error * scale)),
        }
        Ok(packed)
    }

    /// Makes each strip a draw with no restart value, and returns their table if one is asked for.
    fn cut(&mut self, mesh: &mut Mesh, kind: StripLengths) -> Result<Option<IndexBuffer>, Error> {
        if mesh.draws.iter().all(|draw| draw.topology.is_list()) {
            self.losses.say("The lengths are those of whole lists; a strip layout makes strips.");
        }
        let mut buffers = Vec::from_iter(
            mesh.buffers
                .iter()
                .map(|own| IndexBuffer { index_type: own.index_type, values: Vec::new() }),
        );
        let (mut draws, mut lengths) = (Vec::new(), Vec::new());
        for draw in &mesh.draws {
            let (stream, mut buffer) =
                (mesh.stream(draw), draw.buffer.map(|id| &mut buffers[id.index()]));
            let length_type = kind.table_type().or(buffer.as_ref().map(|own| own.index_type));
            let length_type = length_type.ok_or_else(|| {
                unrepresentable(
                    "lengths=inline needs indices; a table, such as lengths=u16, does not".into(),
                )
            })?;
            for mut slots in pieces(&stream).filter(|slots| !slots.is_empty()) {
                let length = slots.len() as u32;
                if length > length_type.largest() {
                    return Err(too_long(length, length_type));
                }
                if let Some(IndexBuffer { values, .. }) = &mut buffer {
                    if kind == StripLengths::Inline {
                        values.push(length);
                    }
                    values.extend(slots.map(|slot| stream.value(slot)));
                    slots = values.len() - length as usize..values.len();
                }
                draws.push(Draw { restart: None, ..draw.over(slots) });
                lengths.push(length);
            }
        }
        (mesh.buffers, mesh.draws) = (buffers.into_iter().map(Arc::new).collect(), draws);
        Ok(kind.table_type().map(|index_type| IndexBuffer { index_type, values: lengths }))
    }
}

fn too_long(length: u32, length_type: IndexType) -> Error {
    unrepresentable(format!(
        "a length of {length} does not fit {length_type}; lay out separate strips of at most {}",
        length_type.largest()
    ))
}

/// The fixed point of the same size that would just hold an attribute, as the end of a sentence.
fn advice(attribute: &Attribute, format: VertexFormat) -> String {
    let scalar = match format.scalar {
        Scalar::I8 | Scalar::U8 => Scalar::I8,
        Scalar::I32 | Scalar::U32 if !format.is_packed() => Scalar::I32,
        _ => Scalar::I16,
    };
    let largest = attribute.values().map(|value| value.as_f64().abs()).fold(0.0, f64::max);
    let steps = f64::from(8 * scalar.size() as u32 - 1).exp2() - 1.0;
    let step = (largest / steps).log2().ceil().exp2();
    let fitting = VertexFormat::fixed(scalar, format.width, step);
    let would_do = step.is_normal() && attribute.is_finite() && fitting != format;
    if would_do { format!("; {fitting} would suit them") } else { String::new() }
}

/// The flag of each vertex of unindexed strips.
fn flags(mesh: &Mesh, field: &Field, rule: FlagRule) -> Result<Attribute, Error> {
    let (size, bits) = (field.format.size(), rule.mask.unwrap_or(1));
    if bits.checked_shr(8 * size as u32).is_some_and(|rest| rest > 0) {
        return Err(Error::invalid(format!("flag_mask {bits:#x} does not fit {}", field.format)));
    }
    let (mut bytes, mut end) = (vec![0; mesh.vertices.len() * size], 0);
    for draw in &mesh.draws {
        let slots = mesh.stream(draw).slots;
        if draw.buffer.is_some() || draw.topology != Topology::Strip || slots.start < end {
            let cause = "a flag cuts only unindexed strips; lay the mesh out as those first";
            return Err(unrepresentable(cause.into()));
        }
        end = slots.end;
        for vertex in slots.clone().filter(|own| rule.marks(own - slots.start, slots.len())) {
            bytes[vertex * size..][..size].copy_from_slice(&bits.to_le_bytes()[..size]);
        }
    }
    Ok(Attribute::packed(Field::flag(), field.format, bytes))
}
