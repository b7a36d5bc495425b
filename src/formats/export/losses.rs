//! What an export will not hold, as sentences. Things that share a fate share a sentence.

use std::collections::HashMap;

use crate::words::listed;

#[derive(Default)]
pub struct Losses {
    /// Each sentence, or its opening and the things that it lists, in the order of their first
    /// mention.
    entries: Vec<(String, Vec<String>)>,
    /// The entry of each opening, and of each opening with a thing.
    places: HashMap<(String, Option<String>), usize>,
}

impl Losses {
    pub fn say(&mut self, sentence: impl Into<String>) {
        self.entry(sentence.into());
    }

    /// Adds a thing to the sentence "`opening`: a, b and c."
    pub fn list(&mut self, opening: impl Into<String>, thing: impl Into<String>) {
        let (opening, thing) = (opening.into(), thing.into());
        let entry = self.entry(opening.clone());
        if self.places.insert((opening, Some(thing.clone())), entry).is_none() {
            self.entries[entry].1.push(thing);
        }
    }

    fn entry(&mut self, opening: String) -> usize {
        *self.places.entry((opening.clone(), None)).or_insert_with(|| {
            self.entries.push((opening, Vec::new()));
            self.entries.len() - 1
        })
    }

    pub fn into_sentences(self) -> Vec<String> {
        let sentence = |(opening, things): (String, Vec<String>)| {
            if things.is_empty() { opening } else { format!("{opening}: {}.", listed(&things)) }
        };
        self.entries.into_iter().map(sentence).collect()
    }
}
