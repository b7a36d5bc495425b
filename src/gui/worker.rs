//! Work off the window's thread: one job in flight, and the newest request waiting.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use crate::crash::contained;
use crate::error::Error;
use crate::progress::Progress;

/// A job that ends sooner than this would only flash in the status bar.
const QUIET: Duration = Duration::from_millis(140);
/// Between updates of the status. Longer than `QUIET`, so that the first has something to show.
const STATUS_INTERVAL: Duration = Duration::from_millis(150);

/// Threads of its own, so that a rebuild never queues behind slow work.
static POOL: LazyLock<Option<rayon::ThreadPool>> =
    LazyLock::new(|| rayon::ThreadPoolBuilder::new().build().ok());

pub fn in_background<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    match &*POOL {
        Some(pool) => pool.install(work),
        None => work(),
    }
}

/// How a worker reaches the window.
#[derive(Clone)]
pub struct Waker {
    pub ctx: egui::Context,
    /// Where a job's panic is reported.
    pub failures: Sender<Error>,
    /// The jobs of all workers that have begun, and whose end has not been taken in.
    pub jobs: Arc<AtomicUsize>,
}

type Job<T> = Box<dyn FnOnce(&Progress, &dyn Fn(T)) + Send>;

struct Running<T> {
    progress: Arc<Progress>,
    results: Receiver<T>,
    started: Instant,
    jobs: Arc<AtomicUsize>,
}

impl<T> Drop for Running<T> {
    fn drop(&mut self) {
        self.jobs.fetch_sub(1, Relaxed);
    }
}

pub struct Worker<T> {
    waker: Waker,
    running: Option<Running<T>>,
    waiting: Option<Job<T>>,
    /// How long a job may go on once a newer one waits. A little lets the mesh follow a slider.
    patience: Duration,
}

impl<T: Send + 'static> Worker<T> {
    pub fn new(waker: &Waker) -> Self {
        Self { waker: waker.clone(), running: None, waiting: None, patience: Duration::ZERO }
    }

    pub fn with_patience(mut self, patience: Duration) -> Self {
        self.patience = patience;
        self
    }

    pub fn run(&mut self, job: impl FnOnce(&Progress) -> T + Send + 'static) {
        self.stream(|progress, emit| emit(job(progress)));
    }

    /// Runs a job that has any number of results.
    pub fn stream(&mut self, job: impl FnOnce(&Progress, &dyn Fn(T)) + Send + 'static) {
        self.waiting = Some(Box::new(job));
        self.advance();
    }

    fn advance(&mut self) {
        match &self.running {
            Some(running)
                if self.waiting.is_some() && running.started.elapsed() >= self.patience =>
            {
                running.progress.cancel()
            }
            Some(_) => {}
            None => self.running = self.waiting.take().map(|job| self.start(job)),
        }
    }

    fn start(&self, job: Job<T>) -> Running<T> {
        let progress = Arc::new(Progress::default());
        let waker = self.waker.clone();
        let (sender, results) = channel();
        waker.jobs.fetch_add(1, Relaxed);
        let running = Running {
            progress: progress.clone(),
            results,
            started: Instant::now(),
            jobs: waker.jobs.clone(),
        };
        std::thread::spawn(move || {
            let emit = |result: T| {
                _ = sender.send(result);
                waker.ctx.request_repaint();
            };
            if let Err(cause) = contained(|| job(&progress, &emit)) {
                _ = waker.failures.send(cause);
            }
            drop(sender);
            waker.ctx.request_repaint();
        });
        running
    }

    /// The results since the last call, without those of a cancelled job.
    pub fn poll(&mut self) -> Vec<T> {
        self.poll_within(Duration::ZERO)
    }

    /// Waits until the job is `age` old, so that a quick one shows in the frame that asked for it.
    pub fn poll_within(&mut self, age: Duration) -> Vec<T> {
        let mut results = Vec::new();
        while let Some(running) = &self.running {
            match running.results.recv_timeout(age.saturating_sub(running.started.elapsed())) {
                Ok(result) => results.extend(running.progress.check().is_ok().then_some(result)),
                Err(RecvTimeoutError::Timeout) => break,
                Err(RecvTimeoutError::Disconnected) => self.running = None,
            }
        }
        self.advance();
        results
    }

    pub fn cancel(&mut self) {
        self.waiting = None;
        if let Some(running) = &self.running {
            running.progress.cancel();
        }
    }

    pub fn is_busy(&self) -> bool {
        self.waiting.is_some()
            || self.running.as_ref().is_some_and(|running| running.progress.check().is_ok())
    }

    /// What it is doing, once that has taken long enough to be worth saying.
    pub fn status(&self) -> Option<String> {
        let running = self.running.as_ref().filter(|_| self.is_busy())?;
        self.waker.ctx.request_repaint_after(STATUS_INTERVAL);
        (running.started.elapsed() > QUIET).then(|| running.progress.describe())
    }
}

impl<T> Drop for Worker<T> {
    fn drop(&mut self) {
        if let Some(running) = &self.running {
            running.progress.cancel();
        }
    }
}
