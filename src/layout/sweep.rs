//! The layouts of a shape or of a listing, measured as its resolution changes.

use crate::analysis::Census;
use crate::analysis::cache::CACHE_SIZE;
use crate::analysis::source::Ran;
use crate::layout::compare::{Depth, Entry, Measures};
use crate::layout::{Effort, Hints, Layout, LayoutOptions, Subject};
use crate::mesh::Mesh;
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
const MOST_STEPS: u64 = 10_000_000;
const POINTS: u32 = 16;

pub struct Curves {
    /// The leading resolution parameter, and its value now.
    pub label: String,
    pub present: u32,
    /// For each of [`ENTRIES`], values of that parameter with their measures.
    pub points: [Vec<(u32, Measures)>; ENTRIES.len()],
}

impl Curves {
    /// Measures from `least` to `end`, or until `build` gives nothing past the present value.
    fn measured(
        label: &str,
        [least, present, end]: [u32; 3],
        shared: &LayoutOptions,
        build: impl Fn(u32) -> Option<(Mesh, Hints)>,
        progress: &Progress,
    ) -> Option<Self> {
        let spread = (0..=POINTS)
            .map(|i| least + (u64::from(end - least) * u64::from(i) / u64::from(POINTS)) as u32);
        let mut values = Vec::from_iter(spread.chain([present]));
        values.sort_unstable();
        values.dedup();

        let mut curves = Self { label: label.into(), present, points: Default::default() };
        for value in values {
            progress.check().ok()?;
            let Some((mesh, hints)) = build(value) else {
                // Code may refuse its smallest values.
                if curves.points[0].is_empty() && value < present {
                    continue;
                }
                break;
            };
            let subject = Subject { mesh: &mesh, census: &Census::new(&mesh), hints: &hints };
            for (curve, entry) in curves.points.iter_mut().zip(ENTRIES) {
                let built = subject.build(entry, shared, progress).ok();
                let measure =
                    |built| Measures::of(&built, &Census::new(&built), CACHE_SIZE, Depth::Quick);
                curve.extend(built.map(|built| (value, measure(built))));
            }
        }
        Some(curves)
    }
}

pub fn sweep(hints: &Hints, shared: &LayoutOptions, progress: &Progress) -> Option<Curves> {
    match (&hints.shape, &hints.code) {
        (Some(shape), _) => of_shape(shape, shared, progress),
        (None, Some(ran)) => of_code(ran, shared, progress),
        (None, None) => None,
    }
}

fn of_shape(shape: &Shape, shared: &LayoutOptions, progress: &Progress) -> Option<Curves> {
    let param = shape.kind.resolution().next().filter(|_| shape.heightmap_file().is_none())?;
    let Range::Count { min, slider, max, .. } = param.range else { return None };
    let present = shape.count(param);
    let end = (2 * present).next_power_of_two().max(slider.min(32)).min(max);
    let build = |value: u32| {
        let mut shape = shape.clone();
        shape.set(param, Value::Count(value));
        if shape.triangle_estimate() > MOST_TRIANGLES {
            return None;
        }
        let mesh = shape.build(None).ok()?;
        Some((mesh, Hints { shape: Some(shape), code: None }))
    };
    Curves::measured(param.label, [min, present, end], shared, build, progress)
}

fn of_code(ran: &Ran, shared: &LayoutOptions, progress: &Progress) -> Option<Curves> {
    /// A ring of fewer is no surface.
    const LEAST: u32 = 3;
    let count = *ran.counts().first()?;
    let present = (count.value as u32).min(1 << 24);
    let end = (2 * present).next_power_of_two().max((*count.range().end() as u32).min(32));
    let build = |value: u32| {
        let mut listing = ran.pinned();
        listing.settings.set(&count.name, value.into());
        Some((Ran::within(listing, MOST_STEPS, progress).ok()?.outcome.mesh, Hints::default()))
    };
    Curves::measured(&count.name, [LEAST.min(present), present, end], shared, build, progress)
}
