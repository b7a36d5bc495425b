//! Finds the vertices that equal an earlier one.

use std::hash::{BuildHasher, Hash};
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use glam::Vec3;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use crate::mesh::{Attribute, Semantic, Vertices};

/// Threads worth using on `items` items when each thread has to scan them all.
pub fn shares(items: usize) -> usize {
    (items / 50_000).clamp(1, rayon::current_num_threads().min(8))
}

/// For each item, the first item with an equal key.
pub fn first_equal<K: Hash + PartialEq>(count: usize, key: impl Fn(usize) -> K + Sync) -> Vec<u32> {
    const EMPTY: u32 = 0;
    // The second multiplication spreads keys such as small whole floats, which differ only in their
    // high bits.
    let hash = |item: usize| {
        (FxBuildHasher.hash_one(key(item)).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as u32
    };
    let hashes: Vec<u32> = (0..count).into_par_iter().with_min_len(4096).map(hash).collect();
    let first: Vec<AtomicU32> = (0..count as u32).map(AtomicU32::new).collect();
    let shares = shares(count);
    (0..shares).into_par_iter().for_each(|share| {
        let is_mine = |hash: u32| (u64::from(hash) * shares as u64) >> 32 == share as u64;
        let mask =
            (2 * hashes.iter().filter(|hash| is_mine(**hash)).count()).next_power_of_two() - 1;
        // Entries are an item plus one, so that a zeroed table is empty.
        let mut table = vec![EMPTY; mask + 1];
        for (item, &hash) in hashes.iter().enumerate().filter(|(_, hash)| is_mine(**hash)) {
            let mut place = hash as usize & mask;
            while table[place] != EMPTY {
                let other = table[place] as usize - 1;
                if hashes[other] == hash && key(other) == key(item) {
                    break;
                }
                place = (place + 1) & mask;
            }
            match table[place] {
                EMPTY => table[place] = item as u32 + 1,
                entry => first[item].store(entry - 1, Relaxed),
            }
        }
    });
    first.into_iter().map(AtomicU32::into_inner).collect()
}

/// For each vertex, the first one at its position. `extent` is the size of the mesh.
pub fn by_position(vertices: &Vertices, extent: f64) -> Vec<u32> {
    if !vertices.has_positions() {
        return (0..vertices.len() as u32).collect();
    }
    let negligible = (1e-6 * extent) as f32;
    let positions = vertices.positions();
    first_equal(vertices.len(), |vertex| {
        // What sin(pi) leaves in f32 is zero, or every computed seam and pole would read as a hole.
        let p = positions[vertex];
        let noise = (4.0 * f32::EPSILON * p.abs().max_element()).min(negligible);
        let [x, y, z] = Vec3::select(p.abs().cmple(Vec3::splat(noise)), Vec3::ZERO, p)
            .to_array()
            .map(f32::to_bits);
        (u64::from(x) << 32 | u64::from(y), z)
    })
}

/// For each vertex, the first one that has the same bits in every attribute.
pub fn by_all_attributes(vertices: &Vertices) -> Vec<u32> {
    if !vertices.has_positions() {
        return (0..vertices.len() as u32).collect();
    }
    let attributes = Vec::from_iter(
        vertices.attributes().iter().filter(|own| own.semantic != Semantic::FacetNormal),
    );
    first_equal(vertices.len(), |vertex| Row { attributes: &attributes, vertex })
}

struct Row<'a> {
    attributes: &'a [&'a Attribute],
    vertex: usize,
}

impl Row<'_> {
    fn parts(&self) -> impl Iterator<Item = &[u8]> {
        self.attributes.iter().map(|attribute| attribute.element(self.vertex))
    }
}

impl PartialEq for Row<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.parts().eq(other.parts())
    }
}

impl Hash for Row<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.parts().for_each(|part| part.hash(state));
    }
}
