//! Measures the variants of a program on the vertices, and picks the best.

use std::cmp::Reverse;

use rayon::prelude::*;

use crate::analysis::faults::Case;
use crate::analysis::health::{Health, SAME_REACH};
use crate::analysis::loops::{Change, Program, Variant, sample, triangles};

/// Triangles to spend on measuring whole variants, after samples have sifted them.
const BUDGET: usize = 300_000;

/// A sample is mostly the ends of rows, so a bridge between long rows stretches it more than this.
const FAR_LONGER: f64 = 3.0;
/// Two bridges as long as a row, in each row, make the mean triangle at least this much longer.
pub const BRIDGED: f64 = 1.2;
/// Steep ground has folds of its own, but at fewer than one edge for this many triangles.
const TRIANGLES_PER_RIDGE: usize = 3;

/// How well a variant fits the vertices, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// Faultless, on every position.
    Whole,
    /// On every position and well connected, but with folds.
    Rough,
    /// Faultless, but positions are left over.
    Part,
}

/// A variant with what it draws.
pub struct Evidence<'a> {
    pub variant: &'a Variant,
    pub health: Health,
    pub undrawn: usize,
    /// Its triangles without an area.
    idle: usize,
    /// It faces the other way than what is drawn now.
    turns: bool,
    pub fit: Fit,
}

/// What a sample shows of a variant. The likeliest sorts first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Prospect {
    is_bridged: bool,
    has_folds: bool,
    /// Vertices before its lowest and after its highest.
    left_out: usize,
    open_percent: usize,
    distance: usize,
}

/// The variants whose samples look likeliest, as many as there is time to measure.
fn sifted<'a>(case: &Case, program: &Program, variants: &'a [Variant]) -> Vec<&'a Variant> {
    let (surface, vertices) = (case.surface, case.surface.weld.len());
    // A loop that collapses onto a pole is faultless, and nothing that anyone meant.
    let draws = |change: &Change| {
        let own = sample([&change.meant].into_iter());
        own.is_empty() || own.iter().any(|&corners| surface.has_three_places(corners))
    };
    let try_out = |variant: &'a Variant| {
        let sample = sample(variant.blocks(program));
        let (lowest, highest) = (sample.iter().flatten().min()?, sample.iter().flatten().max()?);
        let left_out = *lowest as usize + vertices.checked_sub(*highest as usize + 1)?;
        if case.progress.check().is_err() || !variant.changes.iter().all(draws) {
            return None;
        }
        let health = Health::of(surface, &sample);
        (health.breaks() == 0).then_some((health, left_out, variant))
    };
    let sampled: Vec<_> = variants.par_iter().filter_map(try_out).collect();

    let written = Health::of(surface, &sample(program.blocks.iter()));
    let healths = sampled.iter().map(|(health, ..)| health).chain([&written]);
    let reaches = healths.filter(|health| health.drawn > 0).map(Health::reach);
    let longest = FAR_LONGER * reaches.fold(f64::MAX, f64::min);
    let mut ranked = Vec::from_iter(sampled.into_iter().map(|(health, left_out, variant)| {
        let prospect = Prospect {
            is_bridged: health.reach() > longest,
            has_folds: health.faults() > 0,
            left_out,
            open_percent: 100 * health.open / health.drawn.max(1),
            distance: variant.distance(),
        };
        (prospect, variant)
    }));
    if written.faults() == 0 && written.reach() <= longest {
        ranked.retain(|(prospect, _)| !prospect.is_bridged);
    }
    ranked.sort_by_key(|(prospect, _)| *prospect);
    // The first of a tie is measured with its twin, which faces the other way.
    let affordable = (BUDGET / surface.corners.len().max(1)).max(1);
    let has_twin = ranked.get(affordable).is_some_and(|next| next.0 == ranked[affordable - 1].0);
    ranked.into_iter().take(affordable + usize::from(has_twin)).map(|entry| entry.1).collect()
}

/// The likely variants that make a surface.
pub fn fitting<'a>(case: &Case, program: &Program, variants: &'a [Variant]) -> Vec<Evidence<'a>> {
    let (surface, progress, sifted) =
        (case.surface, case.progress, sifted(case, program, variants));
    if sifted.is_empty() {
        return Vec::new();
    }

    let own = Health::of(surface, &triangles(program.blocks.iter().filter(|b| b.is_model())));
    let (before, undrawn_before) = (surface.health(), surface.undrawn());
    let measure = |&variant: &&'a Variant| {
        progress.check().ok()?;
        let triangles = triangles(variant.blocks(program));
        let drawn = triangles.iter().copied().filter(|&corners| surface.has_three_places(corners));
        let undrawn = surface.undrawn_by(drawn);
        if undrawn > undrawn_before {
            return None;
        }
        let health = Health::of(surface, &triangles);
        let is_rough =
            health.breaks() <= own.breaks() && TRIANGLES_PER_RIDGE * health.faults() < health.drawn;
        let fit = match (health.faults() <= own.faults(), undrawn) {
            (true, 0) => Fit::Whole,
            (true, _) => Fit::Part,
            (false, 0) if is_rough => Fit::Rough,
            (false, _) => return None,
        };
        let (idle, turns) = (triangles.len() - health.drawn, health.opposes(before));
        Some(Evidence { variant, health, undrawn, idle, turns, fit })
    };
    sifted.par_iter().filter_map(measure).collect()
}

/// The most complete, then the one with the smallest triangles, then the nearest to what is
/// written.
pub fn best<'a>(fitting: &'a [Evidence<'a>]) -> Option<&'a Evidence<'a>> {
    let top = fitting.iter().map(|e| (e.fit, e.undrawn)).min()?;
    let covering = fitting.iter().filter(|e| (e.fit, e.undrawn) == top);
    // Rows that run on into each other have less of a border, but only by bridging.
    let plainest = covering.clone().map(|e| e.health.reach()).min_by(f64::total_cmp)?;
    let unbridged = covering.filter(|e| e.health.reach() <= BRIDGED * plainest);
    // The cell that closes a band leaves as many open edges as there were.
    let border =
        |e: &Evidence| (e.fit != Fit::Rough).then_some((e.health.open, Reverse(e.health.drawn)));
    let least = unbridged.clone().map(border).min()?;
    let complete = unbridged.filter(|evidence| border(evidence) == least);
    let shortest = complete.clone().map(|e| e.health.reach()).min_by(f64::total_cmp)?;
    let short = complete.filter(|evidence| evidence.health.reach() <= SAME_REACH * shortest);
    short.min_by_key(|e| {
        (
            e.idle,
            e.variant.distance(),
            e.health.against_normals,
            e.turns,
            !e.health.faces_as_usual(),
        )
    })
}

impl Evidence<'_> {
    /// Whether it is as good as the best but faces the other way, and nothing tells the two apart.
    pub fn is_twin_of(&self, best: &Self) -> bool {
        let (own, other) = (&self.health, &best.health);
        let key = |e: &Self| (e.fit, e.undrawn, e.health.open, e.variant.distance(), e.turns);
        key(self) == key(best)
            && own.faces_as_usual() != other.faces_as_usual()
            && own.against_normals == other.against_normals
            && own.open > 0
    }
}
