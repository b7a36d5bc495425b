//! A shape's layouts, measured as its resolution changes.

use crate::analysis::Census;
use crate::analysis::cache::CACHE_SIZE;
use crate::layout::compare::{Entry, Measures};
use crate::layout::{Effort, Hints, Layout, LayoutOptions, Subject};
use crate::progress::Progress;
use crate::shapes::{Range, Shape, Value};

pub const ENTRIES: [Entry; 5] = [
    Entry::plain(Layout::Native),
    Entry::plain(Layout::List),
    Entry::plain(Layout::Strip),
    Entry::plain(Layout::StripRestart),
    Entry::Ours { layout: Layout::List, effort: Effort::Fast, unindexed: true },
];

/// Every point is really built, so the curves end where that stops being quick.
const MOST_TRIANGLES: u64 = 400_000;
const POINTS: u32 = 16;

/// For each of [`ENTRIES`], values of the shape's leading resolution parameter with their measures.
pub type Curves = [Vec<(u32, Measures)>; ENTRIES.len()];

pub fn sweep(shape: &Shape, shared: &LayoutOptions, progress: &Progress) -> Option<Curves> {
    let param = shape.kind.resolution().next().filter(|_| shape.heightmap_file().is_none())?;
    let Range::Count { min, slider, max, .. } = param.range else { return None };
    let present = shape.count(param);
    let end = (2 * present).next_power_of_two().max(slider.min(32)).min(max);
    let mut values =
        Vec::from_iter((0..=POINTS).map(|i| min + (end - min) * i / POINTS).chain([present]));
    values.sort_unstable();
    values.dedup();

    let mut curves = Curves::default();
    for value in values {
        let mut shape = shape.clone();
        shape.set(param, Value::Count(value));
        if shape.triangle_estimate() > MOST_TRIANGLES {
            break;
        }
        progress.check().ok()?;
        let mesh = shape.build(None).ok()?;
        let subject = Subject {
            mesh: &mesh,
            census: &Census::new(&mesh),
            hints: &Hints { shape: Some(shape) },
        };
        for (curve, entry) in curves.iter_mut().zip(ENTRIES) {
            curve.extend(
                subject
                    .build(entry, shared, progress)
                    .ok()
                    .map(|built| (value, Measures::of(&built, CACHE_SIZE, false))),
            );
        }
    }
    Some(curves)
}
