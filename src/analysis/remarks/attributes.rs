//! What normals, uvs and positions show.

use glam::Vec2;
use rayon::prelude::*;

use crate::analysis::adjacency::{halves_of, triangle_of};
use crate::analysis::faults::inside_out::{faces_outward, opposing_draws};
use crate::analysis::surface::Surface;
use crate::analysis::{Code, Finding, Kind};
use crate::mesh::{Attribute, Edit, Semantic};
use crate::words::{agreeing, counted, listed, quoted, short};

pub fn normals_not_unit(surface: &Surface) -> Option<Finding> {
    /// Wide enough for normals stored in 8 bits.
    const SQUARED_LENGTHS: std::ops::RangeInclusive<f32> = 0.96..=1.04;
    let normals = surface.mesh.vertices.normals()?;
    let is_unit = |vertex: usize| SQUARED_LENGTHS.contains(&normals[vertex].length_squared());
    let stored = surface.mesh.attribute(&Semantic::Normal)?;
    let is_wrong = |&vertex: &usize| {
        !is_unit(vertex)
            && normals[vertex].is_finite()
            && surface.census.uses[vertex] > 0
            && !stored.is_absent(vertex)
    };
    let wrong = (0..normals.len()).filter(is_wrong);
    let (first, count) = (wrong.clone().next()?, wrong.clone().count());
    let message = format!(
        "{} {} not of unit length: that of vertex {first} is {:.3} long, which changes its \
         lighting.",
        counted(count, "normal"),
        agreeing(count, "is", "are"),
        normals[first].length()
    );
    let can_mend = wrong.clone().any(|vertex| normals[vertex].try_normalize().is_some());
    let finding = Finding::new(Code::NormalNotUnit, count, message).showing_vertices(wrong);
    Some(if can_mend {
        finding.mended_by("Normalise them.", vec![Edit::NormaliseNormals])
    } else {
        finding
    })
}

/// A position that a triangle uses is an error of its own.
pub fn non_finite(surface: &Surface) -> Option<Finding> {
    let is_an_error = |attribute: &Attribute| {
        attribute.semantic == Semantic::Position && surface.census.count(Kind::NonFinite) > 0
    };
    let attributes = surface.mesh.vertices.attributes().iter();
    let faulty = Vec::from_iter(attributes.filter(|own| !own.is_finite() && !is_an_error(own)));
    let first_of = |own: &Attribute| (0..own.len()).find(|&vertex| !own.is_finite_at(vertex));
    let (attribute, first) = (faulty.first()?, first_of(faulty.first()?)?);
    let is_wrong = |&vertex: &usize| faulty.iter().any(|own| !own.is_finite_at(vertex));
    let wrong = Vec::from_iter((0..attribute.len()).filter(is_wrong));
    let values = Vec::from_iter(attribute.row(first).take(4).map(|value| short(value.as_f32())));
    let message = format!(
        "{} {} NaN or infinity in {}: vertex {first} has ({}).",
        counted(wrong.len(), "vertex"),
        agreeing(wrong.len(), "holds", "hold"),
        listed(&Vec::from_iter(faulty.iter().map(|own| quoted(own.name())))),
        values.join(", ")
    );
    Some(Finding::new(Code::NonFiniteAttribute, wrong.len(), message).showing_vertices(wrong))
}

pub fn normals_reversed(surface: &Surface) -> Option<Finding> {
    let mut draws = opposing_draws(surface);
    if draws.is_empty() {
        return None;
    }
    let outward = faces_outward(surface);
    draws.retain(|draw| outward[draw.index()] == Some(true));
    let triangles = draws.iter().flat_map(|&draw| surface.triangles_of(draw));
    let count = triangles.clone().count();
    let message = format!(
        "Draw {} is wound outward around its volume, but its normals point inward.",
        draws.first()?
    );
    let mut finding =
        surface.locate(Finding::new(Code::NormalsReversed, count, message), triangles);
    if count == surface.corners.len() {
        finding = finding.mended_by("Negate the normals.", vec![Edit::NegateNormals]);
    }
    Some(finding.in_all(draws.len(), "draw"))
}

pub fn duplicate_vertices(surface: &Surface) -> Option<Finding> {
    let copies = (0..surface.weld.len()).filter(|&vertex| surface.weld[vertex] as usize != vertex);
    let (first, count) = (copies.clone().next()?, copies.clone().count());
    let message = format!(
        "{} {} where an earlier one does, as {first} does on {}. Seams, poles and hard edges need \
         such copies.",
        counted(count, "vertex"),
        agreeing(count, "stands", "stand"),
        surface.weld[first]
    );
    Some(Finding::new(Code::DuplicateVertex, count, message).showing_vertices(copies))
}

/// Triangles that span more than half the texture, mirrored against a neighbour that shares their
/// vertices.
pub fn uv_seam(surface: &Surface) -> Option<Finding> {
    let (uvs, census) = (surface.mesh.vertices.uvs()?, surface.census);
    let corners = &census.assembly.corners;
    let mapped = |triangle: usize| corners[triangle].map(|vertex| uvs[vertex as usize]);
    let is_wide = |[a, b, c]: [Vec2; 3]| a.max(b).max(c).x - a.min(b).min(c).x > 0.5;
    let area = |[a, b, c]: [Vec2; 3]| (b - a).perp_dot(c - a);
    let mirrors = |triangle: usize, other: usize| {
        census.kinds[other] == Kind::Real
            && corners[triangle].iter().any(|vertex| corners[other].contains(vertex))
            && !is_wide(mapped(other))
            && area(mapped(triangle)) * area(mapped(other)) < 0.0
    };
    let wraps = |&triangle: &usize| {
        let mut neighbours = halves_of(triangle).filter_map(|half| surface.adjacency.partner(half));
        census.kinds[triangle] == Kind::Real
            && is_wide(mapped(triangle))
            && neighbours.any(|half| mirrors(triangle, triangle_of(half)))
    };
    let triangles: Vec<usize> =
        (0..corners.len()).into_par_iter().with_min_len(4096).filter(wraps).collect();
    let count = Some(triangles.len()).filter(|&count| count > 0)?;
    let message = format!(
        "u runs backwards across {}, which squeezes the whole texture into that column: the seam \
         shares its vertices where it needs copies at u = 1.",
        counted(count, "triangle")
    );
    Some(surface.locate(Finding::new(Code::UvSeam, count, message), triangles))
}
