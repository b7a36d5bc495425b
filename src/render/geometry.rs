//! One mesh on the GPU. Each buffer is made when a picture first needs it.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::cast_slice;
use glam::Vec3;
use rustc_hash::FxHashSet;
use three_d::{Context, ElementBuffer, Interpolation, Texture2D, VertexBuffer, Wrapping};

use super::lines::{Line, Lines};
use super::palette::{MISSES, Rgb, SERIES, SeamKind, ramp};
use super::{Colouring, Frame, Item};
use crate::analysis::cache::{CACHE_SIZE, misses_by_triangle};
use crate::analysis::splits::Seam;
use crate::analysis::{Class, Kind};
use crate::assembly::lines;
use crate::document::Mode;
use crate::inspection::MeshView;
use crate::mesh::{Attribute, Material, Semantic, Topology};

/// Past this many triangles in a picture, edges are the driver's own lines, which need no buffers.
const MOST_FOR_SMOOTH_EDGES: usize = 60_000;
/// Marks and normals past this many are thinned out evenly; lines and points are drawn up to ten
/// times as many.
const MOST_LINES: usize = 100_000;

pub struct Geometry {
    pub view: Arc<MeshView>,
    /// Taken off the positions of a far-off mesh, so that the shaders keep their precision.
    pub origin: Vec3,
    pub positions: VertexBuffer<[f32; 3]>,
    /// Every triangle, so that numbers match; those that are not real are collapsed, as the
    /// driver would outline them.
    pub triangles: ElementBuffer<u32>,
    pub coarse: Option<ElementBuffer<u32>>,
    pub vertex_normals: Option<VertexBuffer<[f32; 3]>>,
    /// By their set.
    pub uvs: HashMap<u32, VertexBuffer<[f32; 2]>>,
    pub colours: Option<VertexBuffer<[f32; 3]>>,
    /// The stretches of triangles that have one material, in order.
    pub spans: Vec<Span>,
    pub tints: Option<(Colouring, Texture2D)>,
    pub edges: Option<Lines>,
    pub normals: Option<Lines>,
    pub strokes: Option<Lines>,
    pub points: Option<Lines>,
    pub seams: Option<Lines>,
    pub marks: Vec<(Class, Lines)>,
    /// Of all the marks together.
    length_of_marks: f64,
    typical_edge: f64,
}

pub struct Span {
    pub triangles: Range<usize>,
    pub material: Option<Arc<Material>>,
}

fn spans(view: &MeshView) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    for (id, draw) in view.mesh.numbered_draws() {
        let (triangles, material) =
            (view.census.assembly.triangles_of(id), view.mesh.material_of(draw));
        match spans.last_mut() {
            Some(last) if last.material.as_ref().map(Arc::as_ptr) == material.map(Arc::as_ptr) => {
                last.triangles.end = triangles.end
            }
            Some(_) | None if triangles.is_empty() => {}
            Some(_) | None => spans.push(Span { triangles, material: material.cloned() }),
        }
    }
    spans
}

/// An attribute's first `N` numbers on the GPU.
fn upload<const N: usize>(context: &Context, attribute: &Attribute) -> VertexBuffer<[f32; N]>
where
    [f32; N]: three_d::BufferDataType,
{
    let finite = |number: f32| if number.is_finite() { number } else { 0.0 };
    let rows = Vec::from_iter(
        (0..attribute.len()).map(|vertex| attribute.floats::<N>(vertex).map(finite)),
    );
    VertexBuffer::new_with_data(context, &rows)
}

/// The numbers with zero for any that is not finite.
fn finite(values: &[f32]) -> Cow<'_, [f32]> {
    if values.iter().all(|value| value.is_finite()) {
        return values.into();
    }
    values.iter().map(|&value| if value.is_finite() { value } else { 0.0 }).collect()
}

fn thinned<T>(items: Vec<T>, most: usize) -> impl Iterator<Item = T> {
    let step = items.len().div_ceil(most).max(1);
    items.into_iter().step_by(step)
}

impl Geometry {
    pub fn new(context: &Context, view: &Arc<MeshView>) -> Self {
        let (mesh, census) = (&view.mesh, &view.census);
        let centre = census.bounds.centre();
        let origin = if f64::from(centre.abs().max_element()) > 8.0 * census.bounds.diagonal() {
            centre
        } else {
            Vec3::ZERO
        };
        let mut positions = Cow::from(mesh.vertices.positions());
        if origin != Vec3::ZERO {
            positions.to_mut().iter_mut().for_each(|position| *position -= origin);
        }
        let mut corners = Cow::from(&census.assembly.corners);
        for triangle in census.triangles_where(|kind| kind != Kind::Real) {
            corners.to_mut()[triangle] = [0; 3];
        }

        let sample = (0..corners.len())
            .step_by((corners.len() / 500) | 1)
            .filter(|&t| census.kinds[t] == Kind::Real);
        let sizes = sample
            .filter_map(|t| mesh.vertices.triangle(corners[t]))
            .map(|[a, b, c]| (b - a).as_dvec3().cross((c - a).as_dvec3()).length().sqrt());
        let sizes = Vec::from_iter(sizes);
        let mut geometry = Self {
            view: view.clone(),
            origin,
            positions: VertexBuffer::new_with_data(
                context,
                cast_slice(&finite(cast_slice(&positions))),
            ),
            triangles: ElementBuffer::new_with_data(context, corners.as_flattened()),
            coarse: None,
            vertex_normals: None,
            uvs: HashMap::new(),
            spans: spans(view),
            colours: None,
            tints: None,
            edges: None,
            normals: None,
            strokes: None,
            points: None,
            seams: None,
            marks: Vec::new(),
            length_of_marks: 0.0,
            typical_edge: if sizes.is_empty() {
                census.bounds.diagonal() / 10.0
            } else {
                sizes.iter().sum::<f64>() / sizes.len() as f64
            },
        };
        for class in [Class::ZeroArea, Class::RepeatedIndex, Class::OutOfRange] {
            let marks = geometry.marks_of(class);
            let length = |line: &Line| line.ends[0].as_dvec3().distance(line.ends[1].as_dvec3());
            geometry.length_of_marks += marks.iter().map(length).sum::<f64>();
            geometry.marks.push((class, Lines::new(context, marks)));
        }
        [geometry.strokes, geometry.points] = [false, true].map(|points| {
            let draws = mesh.draws.iter().filter(|draw| {
                !draw.topology.has_triangles() && (draw.topology == Topology::Points) == points
            });
            let all =
                Vec::from_iter(draws.flat_map(|draw| lines(&mesh.stream(draw), draw.topology)));
            (!all.is_empty()).then(|| {
                Lines::new(
                    context,
                    thinned(all, 10 * MOST_LINES)
                        .filter_map(|ends| geometry.line(0, ends))
                        .collect(),
                )
            })
        });
        geometry
    }

    fn place(&self, vertex: u32) -> Option<Vec3> {
        self.view
            .mesh
            .vertices
            .positions()
            .get(vertex as usize)
            .filter(|position| position.is_finite())
            .map(|&position| position - self.origin)
    }

    fn line(&self, triangle: usize, [a, b]: [u32; 2]) -> Option<Line> {
        Some(Line::white(triangle, [self.place(a)?, self.place(b)?]))
    }

    /// A triangle with no area is marked by the line or dot that it collapses to, and a lost one by
    /// what is left of it.
    fn marks_of(&self, class: Class) -> Vec<Line> {
        let census = &self.view.census;
        let mark = |triangle: usize| {
            let placed = Vec::from_iter(
                census.assembly.corners[triangle]
                    .into_iter()
                    .filter_map(|vertex| self.place(vertex)),
            );
            let pairs = placed.iter().flat_map(|&a| placed.iter().map(move |&b| [a, b]));
            let length = |[a, b]: &[Vec3; 2]| a.as_dvec3().distance(b.as_dvec3());
            let ends = pairs.max_by(|a, b| length(a).total_cmp(&length(b)))?;
            Some(Line::white(triangle, ends))
        };
        let triangles = census.triangles_where(|kind| kind.class() == class);
        let mut marks = Vec::from_iter(thinned(triangles, MOST_LINES).filter_map(mark));
        // The triangles of one join share their lines.
        marks.dedup_by(|next, last| {
            next.ends.iter().all(|end| last.ends.contains(end)) && next.ends[0] != next.ends[1]
        });
        marks
    }

    /// About what share of the surface its marks would cover if they were a pixel wide.
    pub fn coverage_of_marks(&self, frame: &Frame, item: &Item) -> f64 {
        let area = self.view.census.totals.real as f64 * self.typical_edge.powi(2) / 2.0;
        let pixel = self.typical_edge / self.edge_pixels(frame, item);
        if area > 0.0 { self.length_of_marks * pixel / area } else { 0.0 }
    }

    /// About how many pixels a triangle is across, where the camera looks.
    pub fn edge_pixels(&self, frame: &Frame, item: &Item) -> f64 {
        let scale = (frame.lens.view_from_world * item.world_from_mesh).determinant().abs().cbrt();
        self.typical_edge
            * scale
            * frame.lens.clip_from_view.y_axis.y
            * f64::from(frame.shot.size[1])
            / 2.0
            / f64::from(frame.shot.scale)
    }

    /// Makes the buffers that this picture needs. `in_picture` counts the triangles of all meshes.
    pub fn prepare(&mut self, context: &Context, frame: &Frame, item: &Item, in_picture: usize) {
        let (view, style) = (self.view.clone(), &frame.shot.style);
        let vertices = &view.mesh.vertices;
        if let (None, Some(normals)) = (&self.vertex_normals, vertices.normals()) {
            self.vertex_normals = Some(VertexBuffer::new_with_data(
                context,
                cast_slice(&finite(cast_slice(normals))),
            ));
        }
        let materials =
            self.spans.iter().filter_map(|span| span.material.as_ref()).chain(item.chosen_material);
        let sets = materials.filter(|own| own.texture.is_some()).map(|own| own.mapping.uv_set);
        for set in sets.chain((style.colouring == Colouring::Checker).then_some(0)) {
            if let Some(uvs) = vertices.get(&Semantic::Uv(set)) {
                self.uvs.entry(set).or_insert_with(|| upload(context, uvs));
            }
        }
        if let (None, Some(colours)) = (&self.colours, vertices.colors()) {
            self.colours = Some(upload(context, colours));
        }
        if let (None, Some(spatial), true) =
            (&self.coarse, view.spatial().filter(|s| !s.coarse.is_empty()), frame.shot.draft)
        {
            self.coarse =
                Some(ElementBuffer::new_with_data(context, spatial.coarse.as_flattened()));
        }
        if style.colouring.is_by_triangle()
            && self.tints.as_ref().is_none_or(|tints| tints.0 != style.colouring)
        {
            self.tints = Some((
                style.colouring,
                self.tint_texture(context, style.colouring, item.first_colour),
            ));
        }
        if self.edges.is_none()
            && style.mode != Mode::Solid
            && in_picture.max(view.census.kinds.len()) <= MOST_FOR_SMOOTH_EDGES
        {
            let mut seen = FxHashSet::default();
            let real = view
                .census
                .assembly
                .corners
                .iter()
                .enumerate()
                .filter(|(t, _)| view.census.kinds[*t] == Kind::Real);
            let sides =
                real.flat_map(|(t, &[a, b, c])| [[a, b], [b, c], [c, a]].map(|ends| (t, ends)));
            let distinct = sides.filter(|&(_, [a, b])| seen.insert((a.min(b), a.max(b))));
            self.edges = Some(Lines::new(
                context,
                distinct.filter_map(|(t, ends)| self.line(t, ends)).collect(),
            ));
        }
        if style.seams && self.seams.is_none() {
            let line = |seam: &Seam| {
                let [r, g, b] = SeamKind::of(seam.causes).colour();
                Some(Line { colour: [r, g, b, 255], ..self.line(0, seam.ends)? })
            };
            let step = view.seams().len().div_ceil(5 * MOST_LINES).max(1);
            let lines = view.seams().iter().step_by(step).filter_map(line);
            self.seams = Some(Lines::new(context, lines.collect()));
        }
        if let (None, Some(normals), true) = (&self.normals, vertices.normals(), style.normals) {
            let length = (0.4 * self.typical_edge).min(0.08 * view.census.bounds.diagonal()) as f32;
            let line = |vertex: usize| {
                self.place(vertex as u32)
                    .map(|start| Line::white(0, [start, start + normals[vertex] * length]))
            };
            let all = (0..normals.len())
                .step_by(normals.len().div_ceil(MOST_LINES).max(1))
                .filter(|&v| normals[v].is_finite());
            self.normals = Some(Lines::new(context, all.filter_map(line).collect()));
        }
    }

    fn tint_texture(
        &self,
        context: &Context,
        colouring: Colouring,
        first_colour: usize,
    ) -> Texture2D {
        let (mesh, census) = (&self.view.mesh, &self.view.census);
        let count = census.kinds.len();
        let opaque = |[r, g, b]: Rgb| [r, g, b, 255];
        let series = |nth: usize| opaque(SERIES[(first_colour + nth) % SERIES.len()]);
        let width = count.isqrt() + 1;
        let mut tints = vec![[0; 4]; width * width];
        match colouring {
            Colouring::Draw => mesh.numbered_draws().for_each(|(id, _)| {
                tints[census.assembly.triangles_of(id)].fill(series(id.index()))
            }),
            Colouring::Run => census
                .runs
                .iter()
                .enumerate()
                .for_each(|(nth, run)| tints[run.triangles()].fill(series(nth))),
            Colouring::Order => (0..count)
                .for_each(|t| tints[t] = opaque(ramp(t as f32 / (count - 1).max(1) as f32))),
            _ => tints
                .iter_mut()
                .zip(misses_by_triangle(mesh, census, CACHE_SIZE))
                .for_each(|(tint, n)| *tint = opaque(MISSES[usize::from(n)])),
        }
        let side = width as u32;
        let filter = Interpolation::Nearest;
        let wrap = Wrapping::ClampToEdge;
        let texture =
            Texture2D::new_empty::<[u8; 4]>(context, side, side, filter, filter, None, wrap, wrap);
        texture.fill(&tints);
        texture
    }
}
