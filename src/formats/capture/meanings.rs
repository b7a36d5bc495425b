//! What each of a shader's inputs is. A capture has only their names and formats.

use serde::{Deserialize, Serialize};

use super::{Call, Input};
use crate::formats::scan::has_word;
use crate::mesh::Semantic;

/// The user's word on which input is the position.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PositionChoice {
    pub name: String,
    /// It holds for draws whose inputs have just these names. None is any draw that has the input.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub among: Option<Vec<String>>,
}

impl PositionChoice {
    pub fn place_in(&self, inputs: &[Input]) -> Option<usize> {
        let names = || inputs.iter().map(|input| &input.name);
        if self.among.as_ref().is_some_and(|among| !among.iter().eq(names())) {
            return None;
        }
        let is_chosen = |input: &Input| input.name.eq_ignore_ascii_case(&self.name);
        inputs.iter().position(|input| is_chosen(input) && input.can_be(&Semantic::Position))
    }
}

/// Parts of names. Those of the earlier rows win, as in `vertexNormal`.
const WORDS: [(Semantic, &[&str]); 4] = [
    (Semantic::Normal, &["norm", "nrm"]),
    (Semantic::UVS, &["texcoord", "tex_coord", "texturecoord", "uv"]),
    (Semantic::COLORS, &["color", "colour"]),
    (Semantic::Position, &["pos"]),
];
/// Of inputs that are no position, though they may be as wide.
const OTHER_WORDS: [&str; 7] = ["tan", "weight", "bone", "joint", "ind", "size", "flag"];

impl Input {
    /// Whether its format could hold that as it is. What a shader must unpack first keeps its name.
    pub fn can_be(&self, semantic: &Semantic) -> bool {
        let (is_float, shares) = (self.format.scalar.is_float(), self.format.shares());
        let is_plain = match semantic {
            Semantic::Normal => is_float || shares.is_some_and(|own| *own.start() < 0.0),
            Semantic::Uv(_) | Semantic::Color(_) => is_float || shares.is_some(),
            _ => true,
        };
        is_plain && self.undecoded.is_none() && semantic.allows(self.format.width)
    }

    pub fn named_as(&self) -> Option<Semantic> {
        named_as(&self.name)
    }
}

impl Call {
    /// A constant that is named as the position, where no input that has a buffer could be one.
    pub fn constant_position(&self) -> Option<&String> {
        let is_position = |name: &&String| named_as(name) == Some(Semantic::Position);
        let is_other =
            |input: &Input| input.named_as().is_some_and(|own| own != Semantic::Position);
        self.constants.iter().find(is_position).filter(|_| self.inputs.iter().all(is_other))
    }
}

fn named_as(name: &str) -> Option<Semantic> {
    WORDS.into_iter().find(|(_, words)| has_word(name, words)).map(|(semantic, _)| semantic)
}

/// What speaks for an input as the position, the strongest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    NamedPosition,
    NamedVertex,
    Wide,
    Narrow,
    /// It is still possible, since Direct3D programs pass anything as a TEXCOORD.
    NamedOther,
}

fn likeliest_position(inputs: &[Input]) -> Option<usize> {
    let claim = |input: &Input| match input.named_as() {
        Some(Semantic::Position) => Claim::NamedPosition,
        Some(_) => Claim::NamedOther,
        None if has_word(&input.name, &OTHER_WORDS) => Claim::NamedOther,
        None if has_word(&input.name, &["vert", "coord"]) => Claim::NamedVertex,
        None if input.format.width >= 3 => Claim::Wide,
        None => Claim::Narrow,
    };
    let possible = (0..inputs.len()).filter(|&nth| inputs[nth].can_be(&Semantic::Position));
    possible.min_by_key(|&nth| claim(&inputs[nth]))
}

/// Later choices win.
pub fn position_in(inputs: &[Input], choices: &[PositionChoice]) -> Option<usize> {
    let chosen = choices.iter().rev().find_map(|choice| choice.place_in(inputs));
    chosen.or_else(|| likeliest_position(inputs))
}

/// One for each input.
pub fn meanings(inputs: &[Input], choices: &[PositionChoice]) -> Vec<Semantic> {
    let position = position_in(inputs, choices);
    let mut meanings = Vec::new();
    for (nth, input) in inputs.iter().enumerate() {
        let is_free = |own: &Semantic| *own != Semantic::Position && !meanings.contains(own);
        let named = input.named_as().filter(|own| is_free(own) && input.can_be(own));
        meanings.push(if Some(nth) == position {
            Semantic::Position
        } else {
            named.unwrap_or_else(|| Semantic::Custom(input.name.clone()))
        });
    }
    meanings
}
