//! Spreads a slow picture over several frames, so that the window answers in between.
//!
//! Every frame goes through the same draw calls in the same order. It skips those that are done,
//! and stops when late.

use std::cell::Cell;
use std::time::Instant;

use three_d::Context;
use three_d::context::HasContext;

pub struct Pace<'a> {
    context: &'a Context,
    /// None draws everything.
    deadline: Option<Instant>,
    reached: Cell<usize>,
    done: Cell<usize>,
    is_late: Cell<bool>,
}

impl<'a> Pace<'a> {
    pub fn new(context: &'a Context, done: usize, deadline: Option<Instant>) -> Self {
        Self {
            context,
            deadline,
            reached: Cell::new(0),
            done: Cell::new(done),
            is_late: Cell::new(false),
        }
    }

    pub fn step(&self, draw: impl FnOnce()) {
        if self.reached.replace(self.reached.get() + 1) != self.done.get() || self.is_late.get() {
            return;
        }
        draw();
        self.done.set(self.reached.get());
        if let Some(deadline) = self.deadline {
            // SAFETY: only waits for the driver, on the current context.
            unsafe { self.context.finish() };
            self.is_late.set(Instant::now() > deadline);
        }
    }

    /// The steps that are done, if others are left.
    pub fn unfinished(&self) -> Option<usize> {
        Some(self.done.get()).filter(|&done| done < self.reached.get())
    }
}
