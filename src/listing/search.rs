//! Runs a program from one place after another, until one leaves a mesh.

use super::names::{Content, Words};
use super::output::{self, Output};
use super::run::{Entry, Halt, Machine, entries};
use super::tokens::tokens;
use super::tree::Program;
use super::{Chosen, Line, Listing, Moment, Outcome, Refusal, Settings, Variable};
use crate::error::ErrorKind;
use crate::progress::Progress;
use crate::words::{listed, quoted, suggestion};

/// A file with more generators than this gets its first few tried. The user can choose any.
const MOST_TRIES: usize = 8;

pub struct Search<'a> {
    pub listing: &'a Listing,
    pub program: &'a Program,
    pub most_steps: u64,
    pub progress: &'a Progress,
}

/// What one run has come to.
enum Attempt {
    Mesh {
        outcome: Box<Outcome>,
        is_made: bool,
        is_unsure: bool,
    },
    /// With the calls that it skipped, as a sentence.
    Nothing(String),
}

impl Search<'_> {
    pub fn mesh(&self) -> Result<Outcome, Refusal> {
        let entries = entries(self.program);
        let mut functions = Vec::from_iter(entries.iter().map(|own| own.name.clone()));
        functions.dedup();
        let mut outcome = match self.best(&entries) {
            Ok(outcome) => outcome,
            Err(refusal) => return Err(Refusal { functions, ..refusal }),
        };
        if let Some(entry) = self.entry_for_values(&entries, &outcome) {
            outcome = self.attempt(&[entry]).and_then(Attempt::outcome).unwrap_or(outcome);
        }
        outcome.chosen.functions = functions;
        let others = entries.iter().filter(|own| {
            own.is_root && own.fills && !outcome.chosen.entries.contains(&own.function)
        });
        let others = Vec::from_iter(others.take(MOST_TRIES).map(|own| quoted(&own.name)));
        if let Some(function) = &outcome.chosen.function
            && !others.is_empty()
            && self.listing.settings.function.is_none()
        {
            outcome
                .notes
                .insert(0, format!("It runs {}, and not {}.", quoted(function), listed(&others)));
        }
        Ok(outcome)
    }

    /// The function whose arguments the user has given values, if the run has used none of them.
    fn entry_for_values<'e>(&self, entries: &'e [Entry], outcome: &Outcome) -> Option<&'e Entry> {
        let settings = &self.listing.settings;
        let is_used =
            |name: &str| outcome.parameters.iter().any(|own| Settings::means(name, &own.name));
        if settings.function.is_some()
            || settings.names().next().is_none()
            || settings.names().any(is_used)
        {
            return None;
        }
        let takes = |entry: &Entry, name: &str| {
            let formals = &self.program.function(entry.function).formals;
            formals.iter().any(|formal| formal.target.name() == self.program.names.find(name))
        };
        entries.iter().find(|entry| settings.names().all(|name| takes(entry, name)))
    }

    /// `entries` has those first that nothing calls.
    fn best(&self, entries: &[Entry]) -> Result<Outcome, Refusal> {
        if let Some(name) = &self.listing.settings.function {
            let Some(entry) = entries.iter().find(|own| own.name == *name) else {
                let choices =
                    suggestion(name, &Vec::from_iter(entries.iter().map(|own| own.name.as_str())));
                return Err(Refusal::new(
                    ErrorKind::InvalidArgument,
                    format!(
                        "the code has no function {} that fills an array. {choices}",
                        quoted(name)
                    ),
                ));
            };
            return self.attempt(&[entry]).and_then(Attempt::outcome);
        }
        let mut fallback = match self.attempt(&[]) {
            Ok(Attempt::Mesh { outcome, is_made: true, is_unsure: false })
                if outcome.mesh.vertices.has_positions() =>
            {
                return Ok(*outcome);
            }
            // A name that the user has chosen may be of an array that only a function makes.
            Err(refusal) if refusal.kind != ErrorKind::InvalidArgument => return Err(refusal),
            other => other,
        };
        let mut is_settled = false;
        for entry in entries.iter().take(MOST_TRIES) {
            // A helper alone would give a part of a mesh.
            if is_settled && !entry.is_root {
                break;
            }
            match self.attempt(&[entry]) {
                Ok(Attempt::Mesh { is_unsure: true, .. })
                    if let Some(outcome) =
                        self.with_other(entry, entries, |other| [entry, other]) =>
                {
                    return Ok(outcome);
                }
                Ok(Attempt::Mesh { outcome, .. })
                    if let Some(drawn) = self.with_drawing(entry, entries, &outcome) =>
                {
                    return Ok(drawn);
                }
                Ok(Attempt::Mesh { outcome, .. }) if self.is_whole(&outcome, entries) => {
                    return Ok(*outcome);
                }
                Ok(Attempt::Mesh { outcome, is_made, is_unsure }) => {
                    if let Some(joined) = self.with_partner(entry, entries, &outcome) {
                        return Ok(joined);
                    }
                    if outcome.mesh.vertices.has_positions() {
                        return Ok(*outcome);
                    }
                    if !is_settled {
                        (fallback, is_settled) =
                            (Ok(Attempt::Mesh { outcome, is_made, is_unsure }), true);
                    }
                }
                Ok(nothing) if !matches!(fallback, Ok(Attempt::Mesh { .. })) && !is_settled => {
                    fallback = Ok(nothing)
                }
                Ok(_) => {}
                Err(refusal)
                    if refusal.calls_for_a_dump()
                        && let Some(outcome) =
                            self.with_other(entry, entries, |other| [other, entry]) =>
                {
                    return Ok(outcome);
                }
                // Another function's mesh would only hide that the likeliest one cannot be run.
                Err(refusal) if refusal.kind != ErrorKind::InvalidArgument => return Err(refusal),
                Err(refusal) => fallback = Err(refusal),
            }
        }
        fallback.and_then(Attempt::outcome)
    }

    fn is_whole(&self, outcome: &Outcome, entries: &[Entry]) -> bool {
        outcome.mesh.vertices.has_positions()
            && (outcome.chosen.indices.is_some()
                || entries.iter().filter(|own| own.is_root).count() < 2)
    }

    /// Some code fills a table of heights in one function, and makes the mesh of it in another.
    fn with_other<'e>(
        &self,
        entry: &Entry,
        entries: &'e [Entry],
        order: impl Fn(&'e Entry) -> [&'e Entry; 2],
    ) -> Option<Outcome> {
        let mut others = entries
            .iter()
            .filter(|own| own.is_root && own.function != entry.function)
            .take(MOST_TRIES);
        others.find_map(|other| match self.attempt(&order(other)) {
            Ok(Attempt::Mesh { outcome, is_unsure: false, .. }) => Some(*outcome),
            _ => None,
        })
    }

    /// Some code computes its points in one function, and puts them in order as it draws them.
    fn with_drawing(&self, entry: &Entry, entries: &[Entry], alone: &Outcome) -> Option<Outcome> {
        if entry.begins
            || alone.chosen.indices.is_some()
            || alone.trace.draws.iter().any(|&line| line != Line::NONE)
        {
            return None;
        }
        let drawing = entries.iter().find(|own| own.is_root && own.begins)?;
        self.attempt(&[entry, drawing]).and_then(Attempt::outcome).ok()
    }

    /// Some code makes its vertices in one function and its indices in another.
    fn with_partner(&self, entry: &Entry, entries: &[Entry], alone: &Outcome) -> Option<Outcome> {
        let wanted =
            if alone.mesh.vertices.has_positions() { Content::Indices } else { Content::Positions };
        let class = |own: &Entry| self.program.function(own.function).class;
        let is_partner = |own: &&Entry| {
            own.is_root
                && own.function != entry.function
                && class(own) == class(entry)
                && Content::named(&Words::of(&own.name)) == Some(wanted)
        };
        let partner = entries.iter().find(is_partner)?;
        let order = if wanted == Content::Indices { [entry, partner] } else { [partner, entry] };
        let outcome = self.attempt(&order).and_then(Attempt::outcome).ok()?;
        (outcome.chosen.indices.is_some() && outcome.chosen.positions.is_some()).then_some(outcome)
    }

    fn machine(&self) -> Machine<'_> {
        Machine::new(self.program, &self.listing.settings, self.most_steps, self.progress)
    }

    fn attempt(&self, entries: &[&Entry]) -> Result<Attempt, Refusal> {
        let (mut machine, listing) = (self.machine(), self.listing);
        let functions = Vec::from_iter(entries.iter().map(|own| own.function));
        let gathered = machine
            .run(&functions)
            .and_then(|()| output::gather(&mut machine, &listing.text, &listing.settings));
        let gathered = gathered.map_err(|halt| match *halt {
            Halt::Refused(refusal) => refusal,
            Halt::Shown | Halt::Paused(_) => {
                Refusal::new(ErrorKind::Internal, "the run ended early")
            }
        })?;
        let skipped = skipped_calls(&machine);
        let Some(Output { mesh, trace, mut chosen, is_made, is_unsure }) = gathered else {
            return Ok(Attempt::Nothing(format!("{}{skipped}", self.passed_over())));
        };
        chosen.function = entries.first().map(|own| own.name.clone());
        chosen.entries = functions;
        let mut notes = std::mem::take(&mut machine.notes);
        notes.extend(Some(skipped).filter(|own| !own.is_empty()));
        let parameters = machine.parameters_in_order();
        let is_used = |name: &&str| parameters.iter().any(|own| Settings::means(name, &own.name));
        let unused =
            Vec::from_iter(listing.settings.names().filter(|name| !is_used(name)).map(quoted));
        if !unused.is_empty() {
            notes.push(format!("The value for {} has no effect on this run.", listed(&unused)));
        }
        let outcome =
            Box::new(Outcome { mesh, trace, parameters, chosen, notes, steps: machine.steps });
        Ok(Attempt::Mesh { outcome, is_made, is_unsure })
    }

    /// A sentence on what the text has that is never run, or nothing.
    fn passed_over(&self) -> String {
        let mut code = tokens(&self.listing.text, self.listing.language.family());
        let Some(word) = code.find(|token| matches!(token.text, "template" | "yield")) else {
            return String::new();
        };
        let line = Line::of_row(self.listing.text[..word.start].matches('\n').count());
        format!("The {} on line {line} cannot be run here. ", quoted(word.text))
    }

    pub fn variables(&self, chosen: &Chosen, moment: Moment) -> Vec<Variable> {
        let mut machine = self.machine();
        machine.pause_at = Some(moment);
        match machine.run(&chosen.entries).map_err(|halt| *halt) {
            Err(Halt::Paused(variables)) => variables,
            _ => Vec::new(),
        }
    }
}

/// A sentence on the calls that a run has skipped, or nothing.
fn skipped_calls(machine: &Machine) -> String {
    // More would not be read.
    const MOST_NAMED: usize = 6;
    if machine.skipped.is_empty() {
        return String::new();
    }
    let named = machine.skipped.iter().take(MOST_NAMED);
    let mut calls = Vec::from_iter(
        named.map(|&(name, line)| format!("{} on line {line}", machine.quoted(name))),
    );
    if machine.skipped.len() > MOST_NAMED {
        calls.push("more".into());
    }
    format!("Skipped, as they are not in the text: {}.", listed(&calls))
}

impl Attempt {
    fn outcome(self) -> Result<Outcome, Refusal> {
        match self {
            Self::Mesh { outcome, .. } => Ok(*outcome),
            Self::Nothing(skipped) => {
                let message =
                    format!("the code leaves no array of positions or of indices. {skipped}");
                Err(Refusal::new(ErrorKind::Unsupported, message.trim_end().trim_end_matches('.')))
            }
        }
    }
}
