//! A guess at the positions, and how far it is believed. The thresholds lie between what real
//! meshes gave and what other data did.

use super::column::Column;
use super::normals;
use super::sample::Sample;
use super::surface::Surface;
use crate::mesh::Scalar;

/// The bend and the coarseness that a surface must stay under.
struct Limits(f32, f32);

/// Other data never comes this close.
const SMOOTH: Limits = Limits(0.12, 0.35);
/// Not even in a mesh whose edges are as long as itself.
const FLAT_FACED: Limits = Limits(0.06, f32::INFINITY);
/// The wider the numbers, the less often other bytes come close by chance.
const FLOATS: Limits = Limits(0.42, f32::INFINITY);
const HALVES: Limits = Limits(0.33, f32::INFINITY);
const INTEGERS: Limits = Limits(0.25, 0.9);
const EVEN_INTEGERS: Limits = Limits(0.4, 0.7);
const EVEN_BYTES: Limits = Limits(0.25, 0.5);

#[derive(Clone, Copy, Debug)]
pub struct Fit {
    pub positions: Column,
    pub surface: Surface,
    /// In the same vertex.
    pub normals: Option<Column>,
    /// Whether those follow the surface as it turns.
    pub is_proven: bool,
    /// Whether another mesh of the file is stored in the same way.
    pub has_precedent: bool,
    /// In the unit of [`Surface::cost`].
    pub cost: f32,
}

/// What a format costs beforehand.
fn oddness(positions: Column, surface: &Surface) -> f32 {
    const UNALIGNED: f32 = 0.3;
    /// Fixed point leaves its top bits unused, and two narrower numbers do not.
    const LARGEST_FIXED_POINT: f32 = 1e8;
    let of_format = match positions.format.scalar {
        // Other bytes are seldom floats of one magnitude by chance, and are always integers.
        Scalar::F16 | Scalar::F32 | Scalar::F64 if surface.is_of_one_magnitude() => -1.5,
        Scalar::F32 | Scalar::F64 | Scalar::I16 | Scalar::U16 => 0.0,
        Scalar::I32 if surface.size > LARGEST_FIXED_POINT => 5.0,
        Scalar::F16 | Scalar::I32 => 0.5,
        _ => 1.5,
    };
    of_format + if positions.is_aligned() { 0.0 } else { UNALIGNED }
}

impl Fit {
    pub fn of(positions: Column, bytes: &[u8], sample: &Sample) -> Option<Self> {
        let surface = Surface::of(positions, bytes, sample)?;
        let cost = surface.cost() + oddness(positions, &surface);
        Some(Self {
            positions,
            surface,
            normals: None,
            is_proven: false,
            has_precedent: false,
            cost,
        })
    }

    /// Normals that stand upright on a surface all but prove it.
    pub fn with_normals(mut self, bytes: &[u8], sample: &Sample) -> Self {
        /// Normals are often smoother than their positions, and so is a mix of the two.
        const MAY_BE_NORMALS: f32 = 2.5;
        const PARTLY_NORMALS: f32 = 3.5;
        const FULL_PROOF: f32 = -3.0;
        const LEAST_PROOF: f32 = 0.2;
        if self.surface.is_on_sphere {
            self.cost += MAY_BE_NORMALS;
        } else if normals::are_cut_into(bytes, sample, self.positions) {
            self.surface.is_on_sphere = true;
            self.cost += PARTLY_NORMALS;
        }
        if let Some((normals, proof)) =
            normals::find(bytes, sample, self.positions, &[self.positions.rows()])
        {
            self.normals = Some(normals);
            self.is_proven = proof > LEAST_PROOF && self.is_within(FLOATS);
            self.cost += FULL_PROOF * proof;
        }
        self
    }

    /// Whether the numbers one place earlier or later are about as good. Where vertices are numbered
    /// in order, a neighbour's z may stand in for a vertex's own.
    pub fn may_be_a_number_out(&self, bytes: &[u8], sample: &Sample) -> bool {
        /// In cost. Right readings nearly always lead by more.
        const CLEAR_LEAD: f32 = 1.0;
        let cost = |shift: isize| {
            let offset = self.positions.offset.checked_add_signed(shift)?;
            let fit = Self::of(Column { offset, ..self.positions }, bytes, sample)?;
            Some(fit.with_normals(bytes, sample).cost)
        };
        let (own, size) = (cost(0), self.positions.format.scalar.size() as isize);
        let mut rivals = [-size, size].into_iter().filter_map(cost);
        own.is_some_and(|own| rivals.any(|rival| rival < own + CLEAR_LEAD))
    }

    fn is_within(&self, Limits(bend, coarseness): Limits) -> bool {
        self.surface.bend < bend && self.surface.coarseness < coarseness
    }

    /// Whether there is no need to look further for a better one.
    pub fn is_convincing(&self) -> bool {
        let is_smooth =
            self.is_within(SMOOTH) && !self.surface.is_on_sphere && !self.surface.is_flat();
        self.is_passable() && (self.is_proven || self.has_precedent || is_smooth)
    }

    /// Whether it is passable, bends less than this, and cannot be the normals.
    pub fn is_fair(&self, most_bend: f32) -> bool {
        self.is_passable() && self.surface.bend < most_bend && !self.surface.is_on_sphere
    }

    /// Whether it is a surface at all.
    pub fn is_passable(&self) -> bool {
        let is_even = self.surface.is_even();
        let is_orderly = match self.positions.format.scalar {
            Scalar::F32 | Scalar::F64 => self.is_within(FLOATS),
            Scalar::F16 if self.surface.is_of_one_magnitude() => self.is_within(HALVES),
            Scalar::I8 | Scalar::U8 => is_even && self.is_within(EVEN_BYTES),
            _ => self.is_within(INTEGERS) || is_even && self.is_within(EVEN_INTEGERS),
        };
        self.surface.is_possible() && (is_orderly || self.is_within(FLAT_FACED) || self.is_proven)
    }
}
