//! What joints and weights show.

use crate::analysis::surface::Surface;
use crate::analysis::{Code, Finding};
use crate::mesh::{Attribute, Semantic};
use crate::words::{agreeing, counted};

/// A sum this far from one moves a vertex by a millimetre for each metre from the origin.
const WEIGHT_TOLERANCE: f32 = 1e-3;

fn sets<'a>(surface: &Surface<'a>, of: fn(u32) -> Semantic) -> Vec<&'a Attribute> {
    (0..).map_while(|set| surface.mesh.attribute(&of(set))).collect()
}

fn used_vertices(surface: &Surface) -> impl Iterator<Item = usize> {
    let uses = &surface.census.uses;
    (0..uses.len()).filter(|&vertex| uses[vertex] > 0)
}

/// A joint of no weight counts too: a shader still reads its matrix, which may hold a NaN.
pub fn joints_out_of_range(surface: &Surface) -> Option<Finding> {
    let (joints, sets) = (surface.mesh.nodes.joints?, sets(surface, Semantic::Joints));
    let wrong_joint = |vertex: usize| {
        let mut own = sets.iter().flat_map(|set| set.floats::<4>(vertex));
        own.find(|joint| !(0.0..joints as f32).contains(joint))
    };
    let wrong = Vec::from_iter(used_vertices(surface).filter(|&v| wrong_joint(v).is_some()));
    let (&first, count) = (wrong.first()?, wrong.len());
    let message = format!(
        "{} {} a joint that the skin lacks: vertex {first} names joint {}, and the skin has {}.",
        counted(count, "vertex"),
        agreeing(count, "names", "name"),
        wrong_joint(first)?,
        counted(joints, "joint")
    );
    Some(Finding::new(Code::JointOutOfRange, count, message).showing_vertices(wrong))
}

pub fn weights_not_one(surface: &Surface) -> Option<Finding> {
    let sets = sets(surface, Semantic::Weights);
    // Weights that were each rounded to an integer may each be half a step off.
    let step = sets.first()?.format.scalar.unit().map_or(0.0, f32::recip);
    let tolerance = WEIGHT_TOLERANCE.max(2.0 * sets.len() as f32 * step);
    let sum = |vertex: usize| sets.iter().flat_map(|set| set.floats::<4>(vertex)).sum::<f32>();
    let least =
        |vertex: usize| sets.iter().flat_map(|set| set.floats::<4>(vertex)).fold(0.0, f32::min);
    let is_off = |vertex: usize| sum(vertex).is_finite() && (sum(vertex) - 1.0).abs() > tolerance;
    let is_wrong = |&vertex: &usize| is_off(vertex) || least(vertex) < -tolerance;
    let wrong = Vec::from_iter(used_vertices(surface).filter(is_wrong));
    let (&first, count) = (wrong.first()?, wrong.len());
    let vertices = counted(count, "vertex");
    let message = if is_off(first) {
        format!(
            "The weights of {vertices} do not sum to one: those of vertex {first} make {:.3}, so \
             skinning scales it about the origin.",
            sum(first)
        )
    } else {
        let least = least(first);
        format!("The weights of {vertices} are no shares of one: vertex {first} has {least:.3}.")
    };
    Some(Finding::new(Code::WeightsNotOne, count, message).showing_vertices(wrong))
}
