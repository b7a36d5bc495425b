//! Two inspections compared: their triangles, what else they hold, and what they cost.

use std::io::{self, Write};

use rayon::prelude::*;
use serde_json::{Value, json};

use super::Inspection;
use crate::analysis::cache::CACHE_SIZE;
use crate::analysis::diff::{Change, Counts, Difference, Mark, Member, Version};
use crate::error::Error;
use crate::formats::inventory::Inventory;
use crate::formats::table;
use crate::layout::compare::{Depth, Measures, Metric};
use crate::named::Named;
use crate::progress::Progress;
use crate::words::{counted, grouped, listed, printable, significant};

/// Up to this many, overdraw and fetch take under a second, and are measured unasked.
const MOST_TRIANGLES_IN_FULL: usize = 500_000;
/// Meshes that the text names as differing.
const MOST_NAMED: usize = 12;

const METRICS: [Metric; 10] = [
    Metric::TotalBytes,
    Metric::Vertices,
    Metric::Indices,
    Metric::Draws,
    Metric::Degenerates,
    Metric::Nvidia,
    Metric::Amd,
    Metric::Intel,
    Metric::Overdraw,
    Metric::Fetch,
];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DiffOptions {
    pub tolerance: Option<f64>,
    /// Overdraw and fetch are measured however long that takes.
    pub all_costs: bool,
}

impl DiffOptions {
    /// A tolerance as the user typed it.
    pub fn distance(text: &str) -> Result<f64, Error> {
        let distance = text.parse().ok().filter(|own: &f64| (0.0..=f32::MAX.into()).contains(own));
        distance.ok_or_else(|| Error::invalid("it must be a number, zero or more"))
    }
}

pub struct Diff {
    pub difference: Difference,
    pub costs: [Measures; 2],
    pub depth: Depth,
    /// Triangles that have a corner out of range or not finite, and so no place to be compared by.
    unplaced: [usize; 2],
    has_instances: bool,
    /// What each holds besides its meshes, in words.
    besides: [Vec<String>; 2],
}

impl Inspection {
    fn version<'a>(&'a self, inventories: &'a [Inventory]) -> Version<'a> {
        let members = self.visible().map(|(part, mesh, view)| Member {
            label: self.label(part, mesh),
            mesh: &view.mesh,
            census: &view.census,
            placements: self.placements(part, &view.mesh, 0.0).collect(),
            inventory: &inventories[part.index()],
            binding: inventories[part.index()].bindings.get(mesh.index()),
        });
        Version { members: members.collect(), inventories, is_captured: self.has_capture() }
    }

    fn measures(&self, depth: Depth, progress: &Progress) -> Measures {
        let views = Vec::from_iter(self.visible().map(|(.., view)| view));
        let depths = depth.among(views.iter().map(|view| view.census.totals.triangles));
        let wanted = views.par_iter().zip(depths).filter(|_| progress.check().is_ok());
        let each: Vec<_> = wanted
            .map(|(view, depth)| Measures::of(&view.mesh, &view.census, CACHE_SIZE, depth))
            .collect();
        each.iter().sum()
    }
}

impl Diff {
    pub fn new(
        both: [&Inspection; 2],
        options: DiffOptions,
        progress: &Progress,
    ) -> Result<Self, Error> {
        both.iter().try_for_each(|inspection| inspection.check_whole(None, false))?;
        let inventories =
            both.map(|own| Vec::from_iter(own.parts.iter().map(|part| part.remainder.inventory())));
        let versions = [0, 1].map(|side| both[side].version(&inventories[side]));
        let is_small = |own: &&Inspection| own.totals().triangles <= MOST_TRIANGLES_IN_FULL;
        let depth =
            if options.all_costs || both.iter().all(is_small) { Depth::Full } else { Depth::Quick };
        let (difference, costs) = rayon::join(
            || Difference::new(versions.each_ref(), options.tolerance, progress),
            || both.map(|inspection| inspection.measures(depth, progress)),
        );
        progress.check()?;
        let unplaced = |own: &Inspection| {
            own.visible()
                .map(|(.., view)| view.census.triangles_where(|kind| !kind.is_placed()).len())
                .sum()
        };
        Ok(Self {
            difference: difference?,
            costs,
            depth,
            unplaced: both.map(unplaced),
            besides: both.map(Inspection::not_shown),
            has_instances: versions
                .iter()
                .flat_map(|own| &own.members)
                .any(|own| own.placements.len() > 1),
        })
    }

    pub fn headline(&self) -> String {
        let Difference { triangles, is_reordered, .. } = self.difference;
        let same = triangles.of(Mark::Same);
        if triangles.differing() > 0 {
            return format!(
                "Triangles differ: {}; {} the same.",
                in_words(triangles),
                grouped(same)
            );
        }
        let order = if is_reordered { "reordered" } else { "in the same order" };
        match (same, triangles.of(Mark::Collapsed)) {
            (0, 0) => "Neither has any triangles.".into(),
            (_, 0) => format!("The same triangles, {order}: all {}.", grouped(same)),
            (_, collapsed) => format!(
                "The same triangles, {order}: {}, and {} that rounding may have collapsed.",
                grouped(same),
                grouped(collapsed)
            ),
        }
    }

    /// The first thing to know: what was lost or changed, if the triangles are the same.
    pub fn summary(&self) -> String {
        let own = &self.difference;
        let news = Change::sentences(&own.changes).next().filter(|_| own.loses_or_changes());
        match news.filter(|_| own.triangles.differing() == 0) {
            Some((_, sentence)) => sentence,
            None => self.headline(),
        }
    }

    /// What qualifies the headline, a sentence each.
    pub fn remarks(&self) -> Vec<String> {
        let Difference { triangles, strokes, tolerance, largest_move, .. } = self.difference;
        let mut remarks = Vec::new();
        if strokes.differing() > 0 {
            remarks.push(format!("Points and lines differ: {}.", in_words(strokes)));
        } else if strokes.of(Mark::Same) > 0 {
            remarks.push(format!(
                "The same points and lines: all {}.",
                grouped(strokes.of(Mark::Same))
            ));
        }
        if self.has_instances {
            remarks
                .push("Triangles are counted at each of their placements, and costs once.".into());
        }
        let moved = match largest_move {
            0.0 => "No matched corner has moved at all.".into(),
            most => format!("The farthest match is {} off.", significant(most)),
        };
        let (distance, basis) = (significant(tolerance.distance), tolerance.basis.label());
        remarks.push(format!("{moved} Corners match within {distance}, {basis}."));
        if triangles.of(Mark::Collapsed) > 0 {
            let thin = counted(triangles.of(Mark::Collapsed), "triangle");
            remarks.push(format!(
                "Not counted: {thin} in one only, so thin that such a move can take their area."
            ));
        }
        if self.unplaced != [0, 0] {
            let [first, second] = self.unplaced.map(grouped);
            remarks.push(format!(
                "Not compared: triangles with a corner out of range or not finite, {first} in the \
                 first and {second} in the second."
            ));
        }
        if self.besides[0] != self.besides[1] {
            let [first, second] = self.besides.each_ref().map(|items| {
                if items.is_empty() { "nothing".into() } else { printable(&listed(items)) }
            });
            remarks.push(format!("Also in the first: {first}. In the second: {second}."));
        }
        remarks
    }

    /// The costs that both have a figure for.
    pub fn metrics(&self) -> impl Iterator<Item = Metric> {
        METRICS
            .into_iter()
            .filter(|&own| self.costs.iter().all(|side| side.measured(own).is_some()))
    }

    /// `+4%`, `-12%`, or nothing.
    pub fn change_in(&self, metric: Metric) -> String {
        let [first, second] = self.costs.each_ref().map(|side| side.get(metric));
        let (percent, sign) =
            (100.0 * (second / first - 1.0).abs(), if second > first { '+' } else { '-' });
        if first == 0.0 || percent < 0.05 {
            String::new()
        } else if percent < 1.0 {
            format!("{sign}{percent:.1}%")
        } else {
            format!("{sign}{percent:.0}%")
        }
    }

    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let Difference { by_mesh, changes, .. } = &self.difference;
        writeln!(out, "{}", self.headline())?;
        for (label, counts) in by_mesh.iter().take(MOST_NAMED) {
            writeln!(out, "  {}", about_mesh(label, *counts))?;
        }
        if by_mesh.len() > MOST_NAMED {
            writeln!(
                out,
                "  and {}; --json lists all",
                counted(by_mesh.len() - MOST_NAMED, "more mesh")
            )?;
        }
        if !self.difference.loses_or_changes() {
            writeln!(out, "{}", self.nothing_lost())?;
        }
        Change::sentences(changes).try_for_each(|(_, sentence)| writeln!(out, "{sentence}"))?;
        self.remarks().iter().try_for_each(|remark| writeln!(out, "{remark}"))?;
        let mut rows = vec![["", "First", "Second", "Change"].map(String::from).to_vec()];
        for metric in self.metrics() {
            let [first, second] = self.costs.each_ref().map(|side| side.text(metric));
            rows.push(vec![metric.long_label(), first, second, self.change_in(metric)]);
        }
        writeln!(out)?;
        table::write_aligned(out, &rows, 1)?;
        if self.depth == Depth::Quick {
            writeln!(out, "--costs adds overdraw and vertex fetch.")?;
        }
        Ok(())
    }

    pub fn nothing_lost(&self) -> &'static str {
        let triangles = self.difference.triangles;
        if triangles.of(Mark::Same) + triangles.of(Mark::Reversed) == 0 {
            "Attributes and materials are compared on matching triangles, and there are none."
        } else {
            "No attribute, skin, animation or material is lost or changed."
        }
    }

    pub fn to_json(&self) -> Value {
        let own = &self.difference;
        let counts = |counts: Counts, marks: &[Mark]| {
            Value::from_iter(marks.iter().map(|&mark| (mark.name(), counts.of(mark))))
        };
        let mesh = |(label, own): &(String, Counts)| {
            let mut entry = counts(*own, &DIFFERING);
            entry["label"] = json!(label);
            entry
        };
        let costs = |side: &Measures| {
            Value::from_iter(METRICS.map(|metric| (metric.name(), side.to_json(metric))))
        };
        let mut report = json!({"version": 1, "summary": self.headline()});
        for &mark in Mark::ALL {
            report[mark.name()] = json!(own.triangles.of(mark));
        }
        report["reordered"] = json!(own.is_reordered);
        report["tolerance"] = json!(own.tolerance.distance);
        report["tolerance_basis"] = json!(own.tolerance.basis);
        report["largest_move"] = json!(own.largest_move);
        report["not_compared"] = json!(self.unplaced);
        report["points_and_lines"] = counts(own.strokes, &[Mark::Same, Mark::Removed, Mark::Added]);
        report["meshes"] = own.by_mesh.iter().map(mesh).collect();
        report["changes"] = json!(own.changes);
        report["costs"] = json!({"first": costs(&self.costs[0]), "second": costs(&self.costs[1])});
        report
    }
}

pub const DIFFERING: [Mark; 3] = [Mark::Removed, Mark::Added, Mark::Reversed];

/// `3 removed and 5 reversed`.
fn in_words(counts: Counts) -> String {
    let present = DIFFERING.into_iter().filter(|&mark| counts.of(mark) > 0);
    let words =
        |mark: Mark| format!("{} {}", grouped(counts.of(mark)), mark.label().to_lowercase());
    listed(&Vec::from_iter(present.map(words)))
}

/// As [`in_words`], for one mesh.
pub fn about_mesh(label: &str, counts: Counts) -> String {
    let has_moved =
        counts.of(Mark::Removed) == counts.of(Mark::Added) && counts.of(Mark::Added) > 0;
    let cause = if has_moved { ", as when they have moved" } else { "" };
    format!("{}: {}{cause}", printable(label), in_words(counts))
}
