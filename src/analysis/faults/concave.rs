//! `concave-fan`: a flat polygon is drawn as a fan from a corner that cannot see all of it.

use std::ops::Range;

use super::Case;
use crate::analysis::loops::{Passage, rewrite};
use crate::analysis::surface::Surface;
use crate::analysis::{Code, Finding};
use crate::formats::ears;
use crate::mesh::{DrawId, Topology};
use crate::words::counted;

/// The cosine within which a polygon's triangles are in one plane, facing either way.
const FLAT: f32 = 0.999;
/// In a larger mesh only fans of three triangles count: nearly every model has a folded pair.
const MOST_FOR_QUADS: usize = 2_000;

/// The triangles of one polygon, and better ones.
struct Polygon {
    triangles: Range<usize>,
    backward: usize,
    ears: Vec<[u32; 3]>,
}

impl Polygon {
    fn of(surface: &Surface, triangles: Range<usize>) -> Option<Self> {
        let facings =
            triangles.clone().map(|t| surface.facing(t)).filter(|f| *f != glam::Vec3::ZERO);
        let first = facings.clone().next()?;
        let against = facings.clone().filter(|facing| facing.dot(first) < 0.0).count();
        let is_placed = || triangles.clone().all(|t| surface.census.kinds[t].is_placed());
        if against == 0 || !facings.clone().all(|f| f.dot(first).abs() > FLAT) || !is_placed() {
            return None;
        }
        let mut fan = surface.census.assembly.corners[triangles.clone()].to_vec();
        // A rim that comes round to its start is the whole outline, and the hub no part of it.
        if fan.len() > 2 && surface.welded(fan[0][1]) == surface.welded(fan[fan.len() - 1][2]) {
            fan = fan[1..fan.len() - 1].iter().map(|&[_, b, c]| [fan[0][1], b, c]).collect();
        }
        let ears = ears(&fan, surface.mesh.vertices.positions()).unwrap_or(fan);
        let areas = |all: &[[u32; 3]]| {
            let points = all.iter().filter_map(|&corners| surface.mesh.vertices.triangle(corners));
            points
                .map(|[a, b, c]| (b - a).cross(c - a).dot(first))
                .fold((0.0, 0.0), |(net, covered), area| (net + area, covered + area.abs()))
        };
        // An outline that crosses itself is no polygon, and its ears cover another area.
        let (net, _) = areas(&surface.census.assembly.corners[triangles.clone()]);
        let (_, covered) = areas(&ears);
        let backward = if net < 0.0 { facings.count() - against } else { against };
        (f32::abs(net) > FLAT * covered).then_some(Self { triangles, backward, ears })
    }
}

/// Whether all of a fan is one concave polygon.
pub fn is_polygon(surface: &Surface, draw: DrawId) -> bool {
    Polygon::of(surface, surface.triangles_of(draw)).is_some()
}

pub fn fanned(case: &Case) -> Option<Finding> {
    let (surface, assembly) = (case.surface, &case.surface.census.assembly);
    let fewest = if assembly.corners.len() > MOST_FOR_QUADS { 3 } else { 2 };
    let mut polygons = Vec::new();
    for segment in assembly.segments.iter().filter(|segment| segment.topology != Topology::Strip) {
        let mut start = segment.triangles().start;
        let welded = &surface.corners[segment.triangles()];
        for fan in welded.chunk_by(|a, b| a[0] == b[0] && a[2] == b[1]) {
            start += fan.len();
            if fan.len() >= fewest {
                polygons.extend(Polygon::of(surface, start - fan.len()..start));
            }
        }
    }
    let first = polygons.first()?;

    let passages = Passage::all(surface.mesh);
    let mut contents = Vec::new();
    let mut rest = &polygons[..];
    for passage in &passages {
        let range = passage.triangles(surface.census);
        let own;
        (own, rest) =
            rest.split_at(rest.partition_point(|polygon| polygon.triangles.start < range.end));
        let (mut triangles, mut from) = (Vec::new(), range.start);
        for polygon in own {
            triangles.extend(
                assembly.corners[from..polygon.triangles.start].iter().chain(&polygon.ears),
            );
            from = polygon.triangles.end;
        }
        triangles.extend(&assembly.corners[from..range.end]);
        contents.extend((!own.is_empty()).then_some((passage, triangles)));
    }
    let message = format!(
        "A concave polygon is drawn as a fan from vertex {}, which cannot see all of it: {} of its \
         {} face backwards and spill out of its outline.",
        assembly.corners[first.triangles.start][0],
        first.backward,
        counted(first.triangles.len(), "triangle")
    );
    let triangles = polygons.iter().flat_map(|polygon| polygon.triangles.clone());
    let finding = surface
        .locate(Finding::new(Code::ConcaveFan, triangles.clone().count(), message), triangles);
    let summary = "Cut it into triangles by clipping ears.";
    Some(
        finding
            .mended_by(summary, rewrite(surface.mesh, &contents))
            .in_all(polygons.len(), "polygon"),
    )
}
