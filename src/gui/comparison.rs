//! The chosen part's layouts, measured in the background and filled in as they come.

use std::sync::Arc;

use super::command::Command;
use super::state::{Action, Actions, State};
use super::widgets::offer;
use super::worker::{Waker, Worker, in_background};
use crate::document::Part;
use crate::error::Error;
use crate::inspection::{Contestants, PartView};
use crate::layout::compare::{Entry, Measures, Row};
use crate::layout::sweep::{Curves, sweep};
use crate::layout::{Effort, Layout, LayoutOptions};
use crate::progress::Progress;

/// Past these many triangles, the slow rows and then all rows wait to be asked for.
const MOST_FOR_SLOW_ROWS: usize = 200_000;
const MOST_FOR_QUICK_ROWS: usize = 2_500_000;
/// Below this many triangles the quick rows come together, as one by one they would flicker.
const FEW_TRIANGLES: usize = 20_000;

enum Measured {
    Rows(Vec<(Entry, Result<Row, Error>)>),
    Curves(Option<Box<Curves>>),
}

pub struct Comparison {
    pub rows: Vec<Row>,
    /// Why the other rows cannot be built.
    refused: Vec<(Entry, String)>,
    pub curves: Option<Box<Curves>>,
    /// The meshes before the layout, the settings that all rows share, and the FIFO's size.
    subject: Option<(Arc<PartView>, LayoutOptions, u32)>,
    /// The rows are the last subject's, kept so that the plot does not blink under a slider.
    is_stale: bool,
    /// The rows that the worker was last given.
    asked: Vec<Entry>,
    worker: Worker<Measured>,
}

impl Comparison {
    pub fn new(waker: &Waker) -> Self {
        Self {
            rows: Vec::new(),
            refused: Vec::new(),
            curves: None,
            subject: None,
            is_stale: false,
            asked: Vec::new(),
            worker: Worker::new(waker),
        }
    }

    pub fn get(&self, entry: Entry) -> Option<&Measures> {
        self.rows.iter().find(|row| row.entry == entry).map(|row| &row.measures)
    }

    pub fn refusal_of(&self, entry: Entry) -> Option<&str> {
        self.refused.iter().find(|refused| refused.0 == entry).map(|refused| refused.1.as_str())
    }

    /// The rows that are neither measured nor refused.
    pub fn missing(&self) -> impl Iterator<Item = Entry> {
        let is_known = |entry: Entry| self.get(entry).is_some() || self.refusal_of(entry).is_some();
        Entry::ALL.into_iter().filter(move |&entry| self.is_stale || !is_known(entry))
    }

    pub fn follow(&mut self, part: &Part, built: &Arc<PartView>, cache_size: u32) {
        let shared = LayoutOptions {
            layout: Layout::Native,
            effort: Effort::Fast,
            unindexed: false,
            ..part.layout
        };
        if !self.subject.as_ref().is_some_and(|(own, options, size)| {
            (*options, *size) == (shared, cache_size) && own.has_base_of(built)
        }) {
            let real = built.totals().real;
            self.subject = Some((built.clone(), shared, cache_size));
            self.is_stale = true;
            if real > MOST_FOR_SLOW_ROWS {
                (self.rows, self.refused, self.curves) = Default::default();
            }
            self.measure(|entry| {
                real <= if entry.is_slow() { MOST_FOR_SLOW_ROWS } else { MOST_FOR_QUICK_ROWS }
            });
        }
        for measured in self.worker.poll() {
            match measured {
                Measured::Curves(curves) => self.curves = curves,
                Measured::Rows(rows) => {
                    if std::mem::take(&mut self.is_stale) {
                        (self.rows, self.refused) = Default::default();
                    }
                    for (entry, row) in rows {
                        match row {
                            Ok(row) => self.rows.push(row),
                            Err(cause) => self.refused.push((entry, cause.to_string())),
                        }
                    }
                }
            }
        }
    }

    /// Measures those of the missing rows that are `wanted`.
    pub fn measure(&mut self, wanted: impl Fn(Entry) -> bool) {
        let Some((built, shared, cache_size)) = self.subject.clone() else { return };
        let (slow, quick): (Vec<Entry>, Vec<Entry>) =
            self.missing().filter(|&entry| wanted(entry)).partition(|entry| entry.is_slow());
        self.asked = [&quick[..], &slow].concat();
        self.worker.stream(move |progress, emit| {
            // A huge mesh may have no row to measure.
            let contestants = std::sync::LazyLock::new(|| Contestants::of(&built));
            let row = |&entry: &Entry| {
                let row = contestants.measure(entry, &shared, cache_size, progress);
                (entry, row.map_err(Error::from))
            };
            let measure = |entries: &[Entry]| {
                let is_wanted = |_: &&Entry| progress.begin("Comparing layouts").is_ok();
                let all = || entries.iter().take_while(is_wanted).map(row).collect();
                emit(Measured::Rows(in_background(all)));
            };
            let at_once = if built.totals().real < FEW_TRIANGLES { Entry::ALL.len() } else { 1 };
            quick.chunks(at_once).for_each(measure);
            emit(Measured::Curves(curves(&built, &shared, progress)));
            slow.chunks(1).for_each(measure);
        });
    }

    pub fn is_coming(&self, entry: Entry) -> bool {
        self.is_busy() && self.asked.contains(&entry) && self.refusal_of(entry).is_none()
    }

    pub fn is_busy(&self) -> bool {
        self.worker.is_busy()
    }

    pub fn status(&self) -> Option<String> {
        self.worker.status()
    }

    pub fn cancel(&mut self) {
        self.worker.cancel();
        if self.is_stale {
            (self.rows, self.refused, self.curves) = Default::default();
        }
    }
}

fn curves(built: &PartView, shared: &LayoutOptions, progress: &Progress) -> Option<Box<Curves>> {
    in_background(|| sweep(&built.hints, shared, progress).map(Box::new))
}

/// The action that switches to a row, or says why it cannot.
pub fn choosing(state: &State, entry: Entry) -> Action {
    entry.options(&state.part().layout).map_or_else(
        || Action::Say("meshoptimizer's strips are here only for comparison.".into()),
        |options| state.laying_out(options),
    )
}

/// Offers to measure the rows that were too slow to start unasked.
pub fn offer_the_rest(ui: &mut egui::Ui, state: &State, actions: &mut Actions) {
    if !state.comparison.is_busy() && state.comparison.missing().next().is_some() {
        offer(ui, actions, Command::MeasureAll);
    }
}
