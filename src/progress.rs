//! How far long work has come, and the wish that it stop.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use crate::error::{Error, ErrorKind};

#[derive(Debug, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

impl From<Cancelled> for Error {
    fn from(cause: Cancelled) -> Self {
        Self::new(ErrorKind::Cancelled, cause)
    }
}

/// Shared between the thread that works and the one that watches.
#[derive(Debug, Default)]
pub struct Progress {
    stage: Mutex<&'static str>,
    fraction: AtomicU32,
    cancelled: AtomicBool,
}

impl Progress {
    pub fn begin(&self, stage: &'static str) -> Result<(), Cancelled> {
        if let Ok(mut current) = self.stage.lock() {
            *current = stage;
        }
        self.advance(0.0)
    }

    pub fn advance(&self, fraction: f32) -> Result<(), Cancelled> {
        self.fraction.store(fraction.to_bits(), Relaxed);
        self.check()
    }

    pub fn check(&self) -> Result<(), Cancelled> {
        if self.cancelled.load(Relaxed) { Err(Cancelled) } else { Ok(()) }
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// The stage, with a percentage where it has one.
    pub fn describe(&self) -> String {
        let stage = self.stage.lock().map_or("", |stage| *stage);
        match f32::from_bits(self.fraction.load(Relaxed)) {
            0.0 => stage.to_owned(),
            fraction => format!("{stage} {:.0}%", fraction * 100.0),
        }
    }
}
