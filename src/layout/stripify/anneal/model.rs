//! The triangles' states, and what each edge between two of them costs.

use std::ops::Range;

use crate::layout::stripify::Join;
use crate::layout::stripify::graph::{Graph, Side};
use crate::layout::stripify::links::Links;

/// Hundredths of an index.
pub type Cost = i64;
pub const INDEX: Cost = 100;

/// What a side is to its triangle.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Closed,
    PivotAtEnd,
    PivotAtStart,
}

/// The roles of three sides, in two bits each.
#[derive(Clone, Copy, PartialEq)]
pub struct State(pub u8);

impl State {
    /// Those that close side 0, 1 and 2.
    pub const CHOICES: [Self; 3] = [Self(0b10_01_00), Self(0b01_00_10), Self(0b00_10_01)];
    /// That of the one imagined triangle beyond every border.
    pub const ALL_CLOSED: Self = Self(0);

    #[inline]
    pub fn role(self, k: usize) -> Role {
        match self.0 >> (2 * k) & 3 {
            1 => Role::PivotAtEnd,
            2 => Role::PivotAtStart,
            _ => Role::Closed,
        }
    }
}

/// The same edge as the neighbour has it: that one's place, and which of its sides it is.
#[derive(Clone, Copy)]
pub struct Across(u32);

impl Across {
    fn new(place: usize, k: usize) -> Self {
        Self((place << 2 | k) as u32)
    }

    #[inline]
    pub fn place(self) -> usize {
        self.0 as usize >> 2
    }

    #[inline]
    pub fn k(self) -> usize {
        self.0 as usize & 3
    }
}

/// Three neighbours and six beyond them leave one of ten free.
const MOST_COLOURS: usize = 10;

pub struct Model {
    pub join: Join,
    /// The triangle at each place. Places are grouped by colour.
    triangles: Vec<u32>,
    /// No two triangles of a colour are neighbours or have one in common, so they can change at once.
    pub colours: Vec<Range<usize>>,
    pub neighbours: Vec<[Across; 3]>,
}

impl Model {
    pub fn new(graph: &Graph, join: Join) -> Self {
        let members = coloured(graph);
        let triangles = members.concat();
        let mut place_of = vec![0; graph.len()];
        for (place, &triangle) in triangles.iter().enumerate() {
            place_of[triangle as usize] = place;
        }
        let across = |side: Side| match graph.twin(side) {
            Some(twin) => Across::new(place_of[twin.triangle()], twin.k()),
            None => Across::new(graph.len(), 0),
        };
        let neighbours = triangles.iter().map(|&own| Side::of(own as usize).map(across)).collect();
        let (mut colours, mut start) = (Vec::new(), 0);
        for own in members {
            colours.push(start..start + own.len());
            start += own.len();
        }
        Self { join, triangles, colours, neighbours }
    }

    /// The place of the triangle beyond every border, after all the others.
    pub fn outside(&self) -> usize {
        self.triangles.len()
    }

    pub fn first_states(&self) -> Vec<State> {
        [vec![State::CHOICES[0]; self.outside()], vec![State::ALL_CLOSED]].concat()
    }

    /// The role that the neighbour across side `k` gives to that edge.
    #[inline]
    pub fn facing(&self, states: &[State], place: usize, k: usize) -> Role {
        let across = self.neighbours[place][k];
        states[across.place()].role(across.k())
    }

    #[inline]
    pub fn edge_cost(&self, own: Role, facing: Role) -> Cost {
        // Half of a strip's overhead. A stitch takes 3.6 indices on average.
        let end = if self.join == Join::Restart { 150 } else { 180 };
        match (own, facing) {
            (Role::Closed, Role::Closed) => 0,
            (Role::Closed, _) | (_, Role::Closed) => end,
            // The two sides run opposite ways, so unequal roles mean the same pivot: a swap.
            _ if own != facing => INDEX,
            _ => 0,
        }
    }

    pub fn links<'a>(&self, graph: &'a Graph, states: &[State]) -> Links<'a> {
        let mut links = Links::new(graph);
        for (place, &triangle) in self.triangles.iter().enumerate() {
            for k in 0..3 {
                if ![states[place].role(k), self.facing(states, place, k)].contains(&Role::Closed) {
                    links.link(Side::new(triangle as usize, k));
                }
            }
        }
        links
    }
}

/// The triangles of each colour.
fn coloured(graph: &Graph) -> [Vec<u32>; MOST_COLOURS] {
    let neighbours = |triangle: usize| {
        Side::of(triangle).into_iter().filter_map(|side| graph.twin(side)).map(Side::triangle)
    };
    let mut members: [Vec<u32>; MOST_COLOURS] = Default::default();
    // One bit each.
    let mut colour_of = vec![0u16; graph.len()];
    for triangle in 0..graph.len() {
        let near = neighbours(triangle).flat_map(|next| neighbours(next).chain([next]));
        let colour = near.fold(0, |taken, other| taken | colour_of[other]).trailing_ones();
        colour_of[triangle] = 1 << colour;
        members[colour as usize].push(triangle as u32);
    }
    members
}
