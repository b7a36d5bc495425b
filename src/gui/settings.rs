//! What the window remembers between runs, beside egui's own record of sizes and folds.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::radix::Radix;
use crate::analysis::cache::CACHE_SIZE;
use crate::layout::verdict::Hardware;
use crate::named::named_enum;

const KEY: &str = "settings";
const MOST_RECENT: usize = 10;

named_enum! {
    pub enum Theme {
        System = "system", "Follow the system";
        Dark = "dark", "Dark";
        Light = "light", "Light";
    }
}

/// Stored as JSON. A new field needs a default, so that older settings still open.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub theme: Theme,
    pub recent: Vec<PathBuf>,
    pub ribbon: bool,
    pub dock_beside: bool,
    /// What the user draws on, and the size of its FIFO if it has one.
    pub hardware: Hardware,
    pub cache_size: u32,
    pub radix: Radix,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            theme: Theme::System,
            recent: Vec::new(),
            ribbon: true,
            dock_beside: false,
            hardware: Hardware::Gpu,
            cache_size: CACHE_SIZE,
            radix: Radix::Decimal,
        }
    }
}

impl Settings {
    pub fn load(storage: Option<&dyn eframe::Storage>) -> Self {
        storage
            .and_then(|storage| serde_json::from_str(&storage.get_string(KEY)?).ok())
            .unwrap_or_default()
    }

    pub fn save(&self, storage: &mut dyn eframe::Storage) {
        if let Ok(text) = serde_json::to_string(self) {
            storage.set_string(KEY, text);
        }
    }

    pub fn remember(&mut self, path: &Path) {
        // JSON cannot hold a name that is not Unicode.
        let Some(path) =
            std::path::absolute(path).ok().filter(|path| path.is_file() && path.to_str().is_some())
        else {
            return;
        };
        self.recent.retain(|known| *known != path);
        self.recent.insert(0, path);
        self.recent.truncate(MOST_RECENT);
    }
}
