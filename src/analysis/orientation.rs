//! Spreads one winding across shared edges, to tell which pieces of a surface face the other way.

use super::adjacency::{halves_of, triangle_of};
use super::surface::Surface;
use crate::mesh::Bounds;

/// Pieces (runs or triangles) in connected groups, each turned or not relative to its group.
pub struct Orientation {
    parent: Vec<u32>,
    turned: Vec<bool>,
}

/// What is known about a group of connected pieces. Signs are those of its unturned pieces.
#[derive(Clone, Copy, Default)]
pub struct Group {
    pub triangles: usize,
    pub turned_triangles: usize,
    pub is_open: bool,
    /// Edges that no choice of sides satisfies, as on a Möbius band.
    pub contradictions: usize,
    with_normals: usize,
    against_normals: usize,
    pub volume: f64,
}

impl Group {
    /// Whether some of it agrees with its normals and some does not, once it is wound one way.
    pub fn is_split_by_normals(&self) -> bool {
        self.with_normals.min(self.against_normals) > 0
    }

    /// Whether the turned pieces are the ones that face rightly, where normals or a closed volume
    /// tell.
    pub fn turned_is_right(&self) -> Option<bool> {
        /// This many times more normals must point one way. The rest may be reversed faces.
        const MAJORITY: usize = 9;
        let (with, against) = (self.with_normals, self.against_normals);
        if with.max(against) > MAJORITY * with.min(against)
            && 2 * (with + against) >= self.triangles
        {
            return Some(against > with);
        }
        let is_mixed = self.turned_triangles > 0;
        // A closed surface that agrees with itself may be a cavity, so its volume proves nothing.
        (is_mixed && !self.is_open && self.volume != 0.0).then_some(self.volume < 0.0)
    }
}

impl Orientation {
    /// `piece_of` names each triangle's piece. `agreement` is 1, 0 or -1, as
    /// [`Surface::agreement`].
    pub fn spread(
        surface: &Surface,
        pieces: usize,
        piece_of: impl Fn(usize) -> usize,
        agreement: impl Fn(usize) -> i8,
    ) -> (Self, Vec<Group>) {
        let mut this = Self { parent: (0..pieces as u32).collect(), turned: vec![false; pieces] };
        let adjacency = &surface.adjacency;
        let triangles =
            || (0..surface.corners.len()).filter(|&triangle| adjacency.includes(triangle));
        let mut contradicted = Vec::new();
        for half in triangles().flat_map(halves_of) {
            let Some(other) = adjacency.partner(half).filter(|&other| other > half) else {
                continue;
            };
            let clashes = surface.ends(half) == surface.ends(other);
            if clashes && surface.is_copy(half) {
                continue;
            }
            let (a, b) = (piece_of(triangle_of(half)), piece_of(triangle_of(other)));
            if !this.join(a, b, clashes) {
                contradicted.push(a);
            }
        }

        let mut groups = vec![Group::default(); pieces];
        for piece in contradicted {
            groups[this.find(piece).0].contradictions += 1;
        }
        surface
            .leaks()
            .for_each(|half| groups[this.find(piece_of(triangle_of(half))).0].is_open = true);
        for triangle in triangles() {
            let (root, turned) = this.find(piece_of(triangle));
            let (group, sign) = (&mut groups[root], if turned { -1 } else { 1 });
            group.triangles += 1;
            group.turned_triangles += usize::from(turned);
            group.with_normals += usize::from(agreement(triangle) == sign);
            group.against_normals += usize::from(agreement(triangle) == -sign);
            group.volume += surface.volume(triangle) * f64::from(sign);
        }
        (this, groups)
    }

    /// A piece's group, named by its lowest piece, and whether it is turned against that piece.
    pub fn find(&mut self, mut piece: usize) -> (usize, bool) {
        let mut turned = false;
        while self.parent[piece] as usize != piece {
            let parent = self.parent[piece] as usize;
            // Halving the path keeps chains short.
            self.turned[piece] ^= self.turned[parent];
            self.parent[piece] = self.parent[parent];
            turned ^= self.turned[piece];
            piece = self.parent[piece] as usize;
        }
        (piece, turned)
    }

    /// False if this contradicts what is known.
    fn join(&mut self, a: usize, b: usize, opposed: bool) -> bool {
        let ((root_a, turned_a), (root_b, turned_b)) = (self.find(a), self.find(b));
        let turned = turned_a ^ turned_b ^ opposed;
        if root_a != root_b {
            self.parent[root_a.max(root_b)] = root_a.min(root_b) as u32;
            self.turned[root_a.max(root_b)] = turned;
        }
        root_a != root_b || !turned
    }
}

/// The connected parts that face the wrong way throughout, in a mesh of which others do not.
pub struct Parts {
    /// Their triangles, in rising order.
    pub backward: Vec<usize>,
    pub count: usize,
    /// The normals tell, and not the volume that each part encloses.
    pub by_normals: bool,
}

impl Parts {
    pub fn reversed(surface: &Surface) -> Option<Self> {
        /// Finding the parts costs as much as all other checks, so past this many triangles it
        /// takes normals that point the wrong way to ask for it.
        const MOST_UNSUSPECTED: usize = 100_000;
        /// A smaller share of the cube of a part's size is rounding, as in a double-sided sheet.
        const LEAST_VOLUME: f64 = 1e-6;
        let (count, by_normals) =
            (surface.corners.len(), surface.mesh.vertices.normals().is_some());
        let mut sample = (0..count).step_by((count / MOST_UNSUSPECTED * 25) | 1);
        let is_suspect = if by_normals {
            sample.any(|t| surface.agreement(t) < 0)
        } else {
            count <= MOST_UNSUSPECTED
        };
        if !is_suspect {
            return None;
        }
        let (mut orientation, groups) =
            Orientation::spread(surface, count, |t| t, |t| surface.agreement(t));
        let drawn = Vec::from_iter((0..count).filter(|&t| surface.adjacency.includes(t)));
        let roots = Vec::from_iter(drawn.iter().map(|&triangle| orientation.find(triangle).0));
        let mut bounds = rustc_hash::FxHashMap::default();
        for (&triangle, &root) in drawn.iter().zip(&roots) {
            let own = Bounds::around(surface.mesh.vertices.triangle(surface.corners[triangle])?);
            bounds.entry(root).and_modify(|all: &mut Bounds| *all = all.union(own)).or_insert(own);
        }
        let is_backward = |root: usize| {
            let group = &groups[root];
            let is_solid = !group.is_open
                && group.volume.abs() > LEAST_VOLUME * bounds[&root].diagonal().powi(3);
            let by_volume = is_solid.then_some(group.volume < 0.0);
            match group.turned_is_right() {
                _ if group.turned_triangles + group.contradictions > 0 => None,
                // Where the volume says outward, it is the normals that are wrong.
                told if by_normals => {
                    told.filter(|_| by_volume != Some(false) || told == Some(false))
                }
                _ => by_volume,
            }
        };
        let forward = bounds.keys().filter(|&&root| is_backward(root) == Some(false));
        let solid = forward.map(|root| bounds[root]).reduce(Bounds::union)?;
        // A shell that faces inward within a solid is the wall of a cavity.
        let mut wrong =
            Vec::from_iter(bounds.keys().copied().filter(|&root| is_backward(root) == Some(true)));
        wrong.retain(|root| by_normals || !solid.contains(bounds[root]));
        // Models have a stray sliver or two.
        wrong.retain(|&root| groups[root].triangles > 1);
        wrong.sort_unstable();
        let own = drawn.iter().zip(&roots).filter(|(_, root)| wrong.binary_search(root).is_ok());
        let backward = Vec::from_iter(own.map(|(&triangle, _)| triangle));
        (!wrong.is_empty()).then_some(Self { backward, count: wrong.len(), by_normals })
    }
}
