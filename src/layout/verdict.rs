//! Which layout suits what the user draws on, and why.

use super::Layout;
use super::compare::{Entry, Metric, Row};
use crate::named::{Named, named_enum};
use crate::words::{counted, grouped, listed};

/// Models cannot tell apart two layouts that differ by less.
const AS_GOOD: f64 = 1.03;
/// A strip has to transform this much less to make up for an order that ignores overdraw and fetch.
const CLEARLY_LEANER: f64 = 0.9;

named_enum! {
    pub enum Hardware {
        /// A desktop or mobile GPU of today, by the NVIDIA, AMD and Intel models.
        Gpu = "gpu", "A current GPU";
        /// An older GPU or console with a plain FIFO of transformed vertices.
        Fifo = "fifo", "A small FIFO";
        /// A console where every byte counts.
        Memory = "memory", "A console short of memory";
    }
}

pub struct Verdict {
    pub best: Entry,
    pub text: String,
}

/// Measured layouts, and how to speak of them.
pub struct Contest<'a> {
    pub rows: &'a [Row],
    /// The FIFO that they were measured with.
    pub cache_size: u32,
    pub name: fn(Entry) -> String,
    /// The meshes will probably be written as glTF, which has no restart of its own.
    pub is_gltf: bool,
}

/// `4% more`, `12% less` or `the same`.
pub fn against(value: f64, other: f64, [more, less]: [&str; 2]) -> String {
    match (100.0 * (value / other - 1.0)).round() {
        percent if percent >= 1.0 => format!("{percent}% {more}"),
        percent if percent <= -1.0 => format!("{}% {less}", -percent),
        _ => "about the same".into(),
    }
}

fn bytes(row: &Row) -> f64 {
    row.measures.get(Metric::TotalBytes)
}

fn mean_acmr(row: &Row) -> f64 {
    row.measures.costs.acmr().unwrap_or(f64::INFINITY)
}

/// The earliest of the rows that cost least, and of those the smallest.
fn least<'a>(rows: impl Iterator<Item = &'a Row>, cost: impl Fn(&Row) -> f64) -> Option<&'a Row> {
    let key = |row: &Row| (cost(row), row.measures.get(Metric::Draws), bytes(row));
    rows.reduce(|best, row| if key(row) < key(best) { row } else { best })
}

impl Contest<'_> {
    fn row(&self, layout: Layout) -> Option<&Row> {
        self.rows.iter().find(|row| row.entry == Entry::plain(layout))
    }

    /// Separate strips save their restart values only by spending a draw call on each.
    fn choices(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(|row| row.entry.layout().is_some_and(|own| own != Layout::Strips))
    }

    /// None if there are no triangles, or the rows that it needs are not measured yet.
    pub fn verdict(&self, hardware: Hardware) -> Option<Verdict> {
        let built = self.row(Layout::Native).filter(|row| row.measures.costs.acmr().is_some())?;
        let (best, reason) = match hardware {
            Hardware::Gpu => self.for_gpu(built)?,
            Hardware::Fifo => self.for_fifo(built)?,
            Hardware::Memory => self.for_memory()?,
        };
        let subject = match hardware {
            Hardware::Gpu => "a current GPU".into(),
            Hardware::Fifo => format!("a FIFO of {}", self.cache_size),
            Hardware::Memory => "a console short of memory".into(),
        };
        let text = format!("For {subject}: {}. {reason}", (self.name)(best.entry));
        Some(Verdict { best: best.entry, text })
    }

    fn for_gpu<'a>(&'a self, built: &'a Row) -> Option<(&'a Row, String)> {
        let optimised = self.row(Layout::ListOptimised)?;
        let is_as_good = |row: &&Row| {
            let costs = |row: &Row| {
                [
                    mean_acmr(row),
                    row.measures.get(Metric::Overdraw),
                    row.measures.get(Metric::Fetch),
                ]
            };
            costs(row).into_iter().zip(costs(optimised)).all(|(own, best)| own <= AS_GOOD * best)
        };
        let mut plainer = [built].into_iter().chain(self.row(Layout::ListCached));
        let list = plainer.find(is_as_good).unwrap_or(optimised);
        let strips = self.choices().filter(|row| row.entry.layout().is_some_and(Layout::is_strip));
        let strip = least(strips, mean_acmr)?;
        let best = if mean_acmr(strip) < CLEARLY_LEANER * mean_acmr(list) { strip } else { list };

        let acmr = |row: &Row| Metric::BY_GPU.map(|metric| row.measures.get(metric));
        let figures = |row: &Row| {
            let [nvidia, amd, intel] = acmr(row);
            format!("{nvidia:.2}, {amd:.2} and {intel:.2}")
        };
        let mut reason =
            format!("It transforms {} vertices a triangle on NVIDIA, AMD and Intel", figures(best));
        reason += &if best.entry == built.entry {
            ", and an optimised list would gain next to nothing.".into()
        } else {
            format!(", against {} as built.", figures(built))
        };
        if let Some(cached) = self.row(Layout::ListCached).filter(|_| best.entry == optimised.entry)
        {
            let gain = |metric: Metric| {
                let [own, other] = [best, cached].map(|row| row.measures.get(metric));
                let name = metric.label().to_lowercase();
                (other > AS_GOOD * own)
                    .then(|| format!("{} {name}", against(own, other, ["more", "less"])))
            };
            let gains =
                Vec::from_iter([Metric::Overdraw, Metric::Fetch].into_iter().filter_map(gain));
            if !gains.is_empty() {
                reason += &format!(" It has {} than a cached list.", listed(&gains));
            }
        }
        if best.entry != strip.entry {
            let mut each = [0, 1, 2]
                .map(|gpu| against(acmr(strip)[gpu], acmr(best)[gpu], ["more", "fewer"]))
                .to_vec();
            if each.iter().all(|own| *own == each[0]) {
                each.truncate(1);
            } else {
                for (own, gpu) in each.iter_mut().zip(Metric::BY_GPU) {
                    *own += &format!(" on {}", gpu.label());
                }
            }
            let name = (self.name)(strip.entry);
            reason += &format!(" The leanest strip, {name}, transforms {}.", listed(&each));
        }
        Some((best, reason))
    }

    fn for_fifo<'a>(&'a self, built: &'a Row) -> Option<(&'a Row, String)> {
        let acmr = |row: &Row| row.measures.get(Metric::Acmr);
        let leanest = least(self.choices(), acmr)?;
        let best = if acmr(built) <= AS_GOOD * acmr(leanest) { built } else { leanest };
        let mut reason = format!("It transforms {:.2} vertices a triangle", acmr(best));
        if best.entry != built.entry {
            reason += &format!(", against {:.2} as built", acmr(built));
        } else {
            reason += ", and no other layout does much better";
        }
        Some((best, reason + "."))
    }

    fn for_memory(&self) -> Option<(&Row, String)> {
        let (list, best) = (self.row(Layout::List)?, least(self.choices(), bytes)?);
        let mut reason = format!(
            "Its buffers take {} bytes: {}.",
            grouped(bytes(best)),
            against(bytes(best), bytes(list), ["more than a list", "less than a list"])
        );
        if let Some(separate) = self.row(Layout::Strips).filter(|own| bytes(own) < bytes(best)) {
            let draws = counted(separate.measures.get(Metric::Draws) as usize, "draw");
            reason += &format!(" Separate strips are smaller still, but take {draws}.");
        }
        let restarts = |row: &Row| row.entry.layout() == Some(Layout::StripRestart);
        if self.is_gltf && restarts(best) {
            let plain = least(self.choices().filter(|row| !restarts(row)), bytes)?;
            reason += &format!(
                " A glTF file stores restarts at a high price, so for one choose {}, at {} bytes.",
                (self.name)(plain.entry),
                grouped(bytes(plain))
            );
        }
        Some((best, reason))
    }
}
