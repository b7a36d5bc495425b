//! Notices when files change on disk. It polls, which also works on network shares and across
//! renames.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, SystemTime};

const INTERVAL: Duration = Duration::from_millis(200);

type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    std::fs::metadata(path)
        .ok()
        .and_then(|metadata| Some((metadata.modified().ok()?, metadata.len())))
}

pub struct Follower {
    files: Vec<PathBuf>,
    orders: Sender<Vec<(PathBuf, Stamp)>>,
    changed: Receiver<PathBuf>,
}

impl Follower {
    pub fn new(ctx: egui::Context) -> Self {
        let (orders, inbox) = channel::<Vec<(PathBuf, Stamp)>>();
        let (outbox, changed) = channel();
        std::thread::spawn(move || {
            // For each file, the stamp that was last reported and the one last seen.
            let mut stamps: HashMap<PathBuf, [Stamp; 2]> = HashMap::new();
            loop {
                match inbox.recv_timeout(INTERVAL) {
                    Ok(files) => {
                        stamps = files
                            .into_iter()
                            .map(|(path, now)| {
                                (path.clone(), stamps.get(&path).copied().unwrap_or([now; 2]))
                            })
                            .collect()
                    }
                    Err(RecvTimeoutError::Disconnected) => return,
                    Err(RecvTimeoutError::Timeout) => {}
                }
                for (path, [reported, seen]) in &mut stamps {
                    // A file that is still being written is left until it has held still for one
                    // interval.
                    if std::mem::replace(seen, stamp(path)) == *seen
                        && std::mem::replace(reported, *seen) != *seen
                    {
                        _ = outbox.send(path.clone());
                        ctx.request_repaint();
                    }
                }
            }
        });
        Self { files: Vec::new(), orders, changed }
    }

    /// Follows `files` from now on, and returns those that have changed.
    pub fn changes(&mut self, files: Vec<PathBuf>) -> Vec<PathBuf> {
        if files != self.files {
            _ = self.orders.send(files.iter().map(|path| (path.clone(), stamp(path))).collect());
            self.files = files;
        }
        self.changed.try_iter().filter(|path| self.files.contains(path)).collect()
    }
}
