//! Puts known mistakes into sound meshes, and checks the cause that is named and what the repair
//! draws.

mod generators;
mod slips;

use std::collections::BTreeMap;

use fastrand::Rng;
use glam::Vec3;

use super::*;
use crate::layout::{Effort, Join, stripify};
use crate::mesh::{
    Attribute, BufferId, Edit, IndexType, Mesh, Semantic, Topology, TriangleId, Vertices,
};
use crate::named::Named;
use crate::testing::{applied, drawn, list_mesh, oriented, shape, terrain, torus};

const BUFFER: BufferId = BufferId(0);

/// A sound surface, with its triangles also as strips that are each right as a draw of their own.
struct Sound {
    vertices: Vertices,
    triangles: Vec<[u32; 3]>,
    strips: Vec<Vec<u32>>,
}

impl Sound {
    fn random(rng: &mut Rng) -> Self {
        let (rows, cols) = (rng.u32(5..22), rng.u32(5..16));
        let (vertices, triangles) = match rng.u8(..4) {
            0 => terrain(rng, rows, cols, 0.0),
            1 => terrain(rng, rows, cols, 0.4),
            2 => torus(rng, rows + 3, cols),
            _ => {
                let mesh = shape(&format!("icosphere:divisions={}", cols / 2));
                (
                    Vertices::at(mesh.vertices.positions().to_vec()),
                    Census::new(&mesh).real_triangles().collect(),
                )
            }
        };
        let effort = rng.choice([Effort::Fast, Effort::Cache]).unwrap();
        let joined = stripify(&triangles, vertices.len(), Join::Restart, effort);
        Self {
            vertices,
            triangles,
            strips: joined.split(|&index| index == u32::MAX).map(Vec::from).collect(),
        }
    }

    fn mesh(&self, topology: Topology, index_type: IndexType, values: Vec<u32>) -> Mesh {
        let mut mesh = Mesh::new("", self.vertices.clone());
        mesh.add_indexed(topology, index_type, values);
        mesh
    }

    fn list(&self) -> Mesh {
        list_mesh(self.vertices.clone(), &self.triangles)
    }

    /// `repeats` gives the length of each join from its number and the length that would be right.
    fn stitched(&self, repeats: impl Fn(usize, usize) -> usize) -> Mesh {
        let mut values = self.strips[0].clone();
        for (nth, strip) in self.strips[1..].iter().enumerate() {
            if let length @ 1.. = repeats(nth, 2 + values.len() % 2) {
                values.extend(
                    vec![values[values.len() - 1]; length - 1].into_iter().chain([strip[0]]),
                );
            }
            values.extend(strip);
        }
        self.mesh(Topology::Strip, IndexType::U16, values)
    }

    fn strip(&self) -> Mesh {
        self.stitched(|_, right| right)
    }

    fn restarted(&self) -> Mesh {
        let mut mesh = self.mesh(Topology::Strip, IndexType::U16, self.strips.join(&0xFFFF));
        mesh.draws[0].restart = Some(0xFFFF);
        mesh
    }

    fn any_layout(&self, rng: &mut Rng) -> Mesh {
        [Self::list, Self::strip, Self::restarted][rng.usize(..3)](self)
    }

    /// A mesh whose indices have this mistake.
    fn built_with(&self, rng: &mut Rng, code: Code) -> Mesh {
        let join = rng.usize(..(self.strips.len() - 1).max(1));
        let mut mesh = match code {
            Code::MissingStitch => self.stitched(|nth, right| if nth == join { 0 } else { right }),
            Code::WindingFlip if rng.bool() => self.stitched(|_, _| 2),
            Code::WindingFlip => {
                self.stitched(|nth, right| if nth == join { 5 - right } else { right })
            }
            Code::RestartMismatch => self.restarted(),
            Code::WrongTopology if rng.bool() => self.strip(),
            Code::WrongTopology | Code::WrongCount => self.list(),
            Code::InsideOut => {
                let reversed = Vec::from_iter(self.triangles.iter().map(|&[a, b, c]| [a, c, b]));
                list_mesh(
                    self.vertices
                        .clone()
                        .with(Attribute::of_vectors(Semantic::Normal, self.normals())),
                    &reversed,
                )
            }
            _ => return misread(self.any_layout(rng), rng, code),
        };
        let (draw, slots) = (&mut mesh.draws[0], mesh.buffers[0].values.len());
        match code {
            Code::RestartMismatch => draw.restart = None,
            Code::WrongTopology if draw.topology == Topology::List => {
                draw.topology = Topology::Strip
            }
            Code::WrongTopology => draw.topology = Topology::List,
            Code::WrongCount => {
                draw.count =
                    rng.choice([self.vertices.len(), slots / 3, slots * 2]).map(|n| n as u32)
            }
            _ => {}
        }
        mesh
    }

    fn normals(&self) -> Vec<Vec3> {
        let mut sums = vec![Vec3::ZERO; self.vertices.len()];
        for &corners in &self.triangles {
            corners
                .iter()
                .for_each(|&vertex| sums[vertex as usize] += self.vertices.facing(corners));
        }
        sums.into_iter().map(Vec3::normalize).collect()
    }
}

/// The same indices, stored in a way that the draw does not expect.
fn misread(mut mesh: Mesh, rng: &mut Rng, code: Code) -> Mesh {
    let edits = match code {
        Code::OffByOne
            if mesh.draws[0].restart.is_none() && mesh.buffers[0].values.contains(&0xFFFF) =>
        {
            mesh.draws[0].restart = Some(0xFFFF);
            mesh = applied(&mesh, &[Edit::Shift { buffer: BUFFER, by: 1 }]);
            mesh.draws[0].restart = None;
            Vec::new()
        }
        Code::OffByOne => vec![Edit::Shift { buffer: BUFFER, by: 1 }],
        Code::WrongByteOrder => vec![Edit::SwapBytes { buffer: BUFFER }],
        _ if rng.bool() && mesh.index_count().is_multiple_of(2) => {
            vec![Edit::Reread { buffer: BUFFER, index_type: IndexType::U32 }]
        }
        _ => vec![
            Edit::Convert { buffer: BUFFER, index_type: IndexType::U32 },
            Edit::Reread { buffer: BUFFER, index_type: IndexType::U16 },
        ],
    };
    applied(&mesh, &edits)
}

fn codes(mesh: &Mesh, least: Severity) -> Vec<Code> {
    let findings = diagnose(mesh, &Census::new(mesh), &[]).findings;
    findings.iter().map(|finding| finding.code).filter(|code| code.severity() <= least).collect()
}

/// The errors, and the mesh after their repairs.
fn mended(mesh: &Mesh) -> (Vec<Code>, Mesh) {
    let findings = diagnose(mesh, &Census::new(mesh), &[]).findings;
    let errors = Vec::from_iter(
        findings.iter().filter(|finding| finding.code.severity() == Severity::Error),
    );
    let edits = Vec::from_iter(errors.iter().flat_map(|error| error.repair.clone().unwrap().edits));
    (errors.iter().map(|error| error.code).collect(), applied(mesh, &edits))
}

/// Runs `make` on random surfaces, and requires `percent` of the cases, and 85% of each kind, to be named
/// and repaired exactly. Not all can be: one or two backward triangles look the same as a fault in
/// the model.
fn mostly_exact(
    seed: u64,
    rounds: usize,
    percent: usize,
    make: impl Fn(&Sound, &mut Rng, usize) -> (Vec<Code>, Mesh),
) {
    let mut rng = Rng::with_seed(seed);
    let mut tallies = BTreeMap::<Vec<Code>, (usize, Vec<_>)>::new();
    for round in 0..rounds {
        let sound = Sound::random(&mut rng);
        let (mut expected, broken) = make(&sound, &mut rng, round);
        let right = oriented(sound.triangles.clone());
        // Where a bridge happens to draw nothing, only its parity is left to find.
        if expected[0] == Code::MissingStitch && drawn(&broken).len() == right.len() {
            expected = vec![Code::WindingFlip];
        }
        if drawn(&broken) != right {
            let (found, result) = mended(&broken);
            let tally = tallies.entry(expected.clone()).or_default();
            tally.0 += 1;
            if found.first() != expected.first() || drawn(&result) != right {
                tally.1.push((round, found));
            }
        }
    }
    let (tried, missed) =
        tallies.values().fold((0, 0), |sums, tally| (sums.0 + tally.0, sums.1 + tally.1.len()));
    println!("{} of {tried} exact", tried - missed);
    tallies.retain(|_, (tried, misses)| 100 * misses.len() > 15 * *tried);
    assert!(
        2 * tried > rounds && 100 * (tried - missed) >= percent * tried && tallies.is_empty(),
        "{tallies:?}"
    );
}

const OF_BYTES: [Code; 3] = [Code::WrongIndexType, Code::WrongByteOrder, Code::OffByOne];
const OF_TRIANGLES: [Code; 6] = [
    Code::RestartMismatch,
    Code::WrongTopology,
    Code::WrongCount,
    Code::MissingStitch,
    Code::WindingFlip,
    Code::InsideOut,
];

#[test]
fn one_fault_is_named_and_repaired() {
    let all = [&OF_BYTES[..], &OF_TRIANGLES].concat();
    mostly_exact(1, 900, 95, |sound, rng, round| {
        (vec![all[round % 9]], sound.built_with(rng, all[round % 9]))
    });
}

#[test]
fn two_faults_at_once_are_repaired_deepest_first() {
    let inner = [
        Code::RestartMismatch,
        Code::WrongTopology,
        Code::MissingStitch,
        Code::WindingFlip,
        Code::InsideOut,
    ];
    mostly_exact(2, 1200, 95, |sound, rng, round| {
        let (outer, inner) = (OF_BYTES[round % 3], inner[round % 5]);
        let mesh = misread(sound.built_with(rng, inner), rng, outer);
        // A cut must be known as one before the indices between the cuts can be shifted.
        (
            if (outer, inner) == (Code::OffByOne, Code::RestartMismatch) && sound.strips.len() > 1 {
                vec![inner, outer]
            } else {
                vec![outer, inner]
            },
            mesh,
        )
    });
}

#[test]
fn a_missing_stitch_and_a_wrong_parity_in_one_strip_are_both_repaired() {
    // A cache strip starts beside the end of the last, where a bridge looks like the surface. About
    // 90% are exact, by a few points more or less with the strips that a stripifier happens to make.
    mostly_exact(3, 300, 85, |sound, rng, _| {
        let joins = (sound.strips.len() - 1).max(1);
        let (lost, odd) = (rng.usize(..joins), rng.usize(..joins));
        let repeats = |nth: usize, right: usize| {
            if nth == lost {
                0
            } else if nth == odd {
                5 - right
            } else {
                right
            }
        };
        (vec![Code::MissingStitch, Code::WindingFlip], sound.stitched(repeats))
    });
}

#[test]
fn a_sound_mesh_has_no_error_and_no_warning() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..300 {
        let mesh = Sound::random(&mut rng).any_layout(&mut rng);
        assert_eq!(codes(&mesh, Severity::Warning), []);
        assert_eq!(mended(&mesh).1, mesh);
    }
}

#[test]
fn the_sharp_rim_of_a_squat_solid_is_no_tangle() {
    for kind in ["cone:slices=16", "frustum:slices=16", "n-pyramid:slices=5"] {
        for height in [0.02, 0.3, 0.85] {
            let source = format!("{kind},height={height}");
            assert_eq!(codes(&shape(&source), Severity::Warning), [], "{source}");
        }
    }
}

#[test]
fn an_untidy_mesh_has_no_error_in_any_layout() {
    let mut rng = Rng::with_seed(5);
    for round in 0..400 {
        let Sound { vertices, mut triangles, .. } = Sound::random(&mut rng);
        for _ in 0..rng.usize(1..5) {
            let at = rng.usize(..triangles.len() - 1);
            let [a, b, c] = triangles[at];
            match rng.u8(..5) {
                0 => triangles.push([a, b, c]),
                1 => triangles.push([a, c, b]),
                2 => triangles[at] = [a, c, b],
                3 => triangles.extend_from_within(at..at + 2),
                _ => _ = triangles.remove(at),
            }
        }
        let joined = stripify(&triangles, vertices.len(), Join::Restart, Effort::Fast);
        let strips = joined.split(|&index| index == u32::MAX).map(Vec::from).collect();
        let mesh = Sound { vertices, triangles, strips }.any_layout(&mut rng);
        assert_eq!(codes(&mesh, Severity::Error), [], "round {round}");
    }
}

#[test]
fn a_reversed_patch_of_the_model_is_no_error_and_is_left_by_a_repair() {
    let (mut rng, mut kept) = (Rng::with_seed(9), 0);
    for round in 0..40 {
        let (vertices, mut triangles) = terrain(&mut rng, 20, 20, 0.3);
        let middle = Vec3::new(6.0 + 8.0 * rng.f32(), 0.0, 6.0 + 8.0 * rng.f32());
        let inside = triangles
            .iter_mut()
            .filter(|corners| vertices.positions()[corners[0] as usize].distance(middle) < 5.0);
        inside.for_each(|corners| corners.swap(1, 2));
        let joined = stripify(&triangles, vertices.len(), Join::Restart, Effort::Fast);
        let strips = joined
            .split(|&index| index == u32::MAX)
            .filter(|strip| strip[0] != strip[1])
            .map(Vec::from)
            .collect();
        let untidy = Sound { vertices, triangles, strips };
        assert_eq!(codes(&untidy.any_layout(&mut rng), Severity::Error), [], "round {round}");
        kept += usize::from(drawn(&mended(&untidy.stitched(|_, _| 2)).1) == drawn(&untidy.strip()));
    }
    assert!(kept >= 30, "{kept}");
}

#[test]
fn a_lone_degenerate_or_a_face_drawn_many_times_is_no_error() {
    let mut cube = shape("cube:vertices=8");
    std::sync::Arc::make_mut(&mut cube.vertices)
        .retain(|attribute| attribute.semantic != Semantic::Normal);
    let mut triangles = drawn(&cube);
    triangles.extend([[0, 2, 1]; 50]);
    for triangles in [triangles, vec![[0, 1, 3], [1, 1, 2]]] {
        assert_eq!(
            codes(&list_mesh(Vertices::clone(&cube.vertices), &triangles), Severity::Error),
            []
        );
    }
}

#[test]
fn a_deliberate_part_of_a_buffer_is_no_error() {
    let mut rng = Rng::with_seed(6);
    for _ in 0..100 {
        let sound = Sound::random(&mut rng);
        let mut mesh = sound.list();
        let first = rng.usize(1..sound.triangles.len() / 2);
        mesh.draws[0] =
            mesh.draws[0].over(3 * first..3 * rng.usize(first + 1..sound.triangles.len()));
        let count = mesh.draws[0].count.unwrap() as usize;
        if ![sound.vertices.len(), sound.triangles.len() - first].contains(&count) {
            assert_eq!(codes(&mesh, Severity::Error), [], "{:?}", mesh.draws[0]);
        }
    }
}

#[test]
fn indices_that_wrap_or_collide_with_restart_are_widened() {
    let mut rng = Rng::with_seed(7);
    for (rows, cols, code) in [
        (15, 15, Code::RestartCollision),
        (17, 21, Code::IndexOverflow),
        (30, 25, Code::IndexOverflow),
    ] {
        let (vertices, triangles) = terrain(&mut rng, rows, cols, 0.3);
        let sound = list_mesh(vertices, &triangles);
        let mut broken =
            applied(&sound, &[Edit::Convert { buffer: BUFFER, index_type: IndexType::U8 }]);
        broken.draws[0].restart = (code == Code::RestartCollision).then_some(0xFF);
        let (found, result) = mended(&broken);
        assert_eq!((found, drawn(&result)), (vec![code], drawn(&sound)));
    }
}

#[test]
fn a_bridge_that_lands_on_other_triangles_is_a_missing_stitch() {
    let corners = (0..8).map(|i| Vec3::new((i & 1) as f32, (i >> 1 & 1) as f32, (i >> 2) as f32));
    let mut mesh = Mesh::new("", Vertices::at(corners.collect()));
    // A box's four sides, then its bottom, and its top with no join before it.
    mesh.add_indexed(
        Topology::Strip,
        IndexType::U16,
        vec![6, 4, 7, 5, 3, 1, 2, 0, 6, 4, 4, 4, 4, 0, 5, 1, 3, 2, 7, 6],
    );
    let (found, result) = mended(&mesh);
    assert_eq!((found, drawn(&result).len()), (vec![Code::MissingStitch], 12));
}

#[test]
fn each_degenerate_gets_its_kind_and_a_reason() {
    let kinds = |indices: &[u32]| {
        let mut mesh = Mesh::new("", Vertices::unplaced(9));
        mesh.add_indexed(Topology::Strip, IndexType::U16, indices.to_vec());
        let census = Census::new(&mesh);
        (0..census.kinds.len())
            .for_each(|t| assert!(explain(&mesh, &census, TriangleId::new(t)).ends_with('.')));
        Vec::from_iter(census.kinds.iter().map(|kind| kind.name())).join(" ")
    };
    assert_eq!(kinds(&[0, 1, 2, 3, 3, 4, 4, 5, 6]), "real real stitch stitch stitch stitch real");
    assert_eq!(
        kinds(&[0, 1, 2, 2, 2, 4, 4, 5, 6]),
        "real stitch parity-pad stitch stitch stitch real"
    );
    assert_eq!(kinds(&[0, 1, 2, 1, 3]), "real swap real");
    assert_eq!(kinds(&[0, 0, 1, 2, 2]), "parity-pad real stray");
    assert_eq!(kinds(&[0, 1, 2, 9]), "real out-of-range");
}

#[test]
fn any_buffer_is_diagnosed_and_its_repairs_fit() {
    let mut rng = Rng::with_seed(8);
    for _ in 0..3000 {
        let number = |rng: &mut Rng| if rng.u8(..60) == 0 { f32::NAN } else { rng.u8(..4).into() };
        let positions = Vec::from_iter(
            (0..rng.usize(..14)).map(|_| Vec3::from([(); 3].map(|()| number(&mut rng)))),
        );
        let normals = rng.bool().then(|| positions.clone());
        let mut mesh = Mesh::new(
            "",
            normals.into_iter().fold(Vertices::at(positions), |vertices, normals| {
                vertices.with(Attribute::of_vectors(Semantic::Normal, normals))
            }),
        );
        for _ in 0..rng.usize(1..4) {
            let index_type = IndexType::ALL[rng.usize(..3)];
            let value = |rng: &mut Rng| {
                if rng.u8(..15) == 0 { index_type.largest() } else { rng.u32(..14) }
            };
            let values = (0..rng.usize(..30)).map(|_| value(&mut rng)).collect();
            let draw = mesh.add_indexed(
                Topology::ALL[rng.usize(..7).min(rng.usize(..7))],
                index_type,
                values,
            );
            draw.buffer = [draw.buffer, draw.buffer, Some(BUFFER), None][rng.usize(..4)];
            draw.restart = rng.bool().then(|| value(&mut rng));
            if rng.bool() {
                draw.first = rng.u32(..8);
                draw.base_vertex = rng.i32(-2..3);
                draw.count = rng.bool().then(|| rng.u32(..40));
            }
        }
        let result = mended(&mesh).1;
        assert_eq!(Census::new(&result).totals.out_of_range, 0, "{mesh:?}");
    }
}

/// A quadratic step would not finish.
#[test]
fn a_huge_fan_and_one_repeated_index_are_diagnosed() {
    let mut repeated = Mesh::new("", Vertices::at(vec![Vec3::ZERO; 3]));
    repeated.add_indexed(Topology::Strip, IndexType::U16, vec![1; 300_000]);
    let mut stacked = Mesh::new("", Vertices::at(vec![Vec3::X, Vec3::Y, Vec3::Z]));
    stacked.add_indexed(
        Topology::Strip,
        IndexType::U16,
        (0..100_000).map(|slot| slot % 3).collect(),
    );
    assert_eq!(codes(&shape("disc:slices=300000"), Severity::Warning), []);
    assert_eq!(codes(&repeated, Severity::Error), []);
    assert!(codes(&stacked, Severity::Warning).contains(&Code::DuplicateTriangle));
}
