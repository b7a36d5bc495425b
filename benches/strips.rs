//! Size, ACMR and time of each effort beside meshoptimizer, on generated meshes or on the files
//! given.
//!
//! `cargo bench --bench strips -- [FILE...]`

use std::collections::VecDeque;
use std::time::Instant;

use stripscope::{Effort, Join, Layout, LayoutOptions, Model, stripify};

struct Subject {
    name: String,
    vertex_count: usize,
    triangles: Vec<[u32; 3]>,
}

/// A torus of quads whose diagonals, and then some edges, are flipped at random: irregular, like a
/// scanned surface.
fn irregular(rings: u32, sides: u32, flips_each: f32) -> Subject {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut triangles = Vec::new();
    for (i, j) in (0..rings).flat_map(|i| (0..sides).map(move |j| (i, j))) {
        let [a, b, c, d] = [(0, 0), (1, 0), (1, 1), (0, 1)]
            .map(|(di, dj)| (i + di) % rings * sides + (j + dj) % sides);
        triangles.extend(if rng.f32() < flips_each {
            [[a, b, c], [a, c, d]]
        } else {
            [[a, b, d], [b, c, d]]
        });
    }
    let name = format!("torus {rings}x{sides}, {:.0}% flipped", 100.0 * flips_each);
    Subject { name, vertex_count: (rings * sides) as usize, triangles }
}

/// The largest mesh of a source, welded.
fn opened(source: &str) -> Subject {
    let mut model = Model::open(source).unwrap_or_else(|error| panic!("{error}"));
    let mut options = LayoutOptions::new(Layout::List);
    options.weld = model.totals().indices == 0;
    model.lay_out(options).expect("a list holds any mesh");
    let (vertex_count, triangles) =
        model.triangles().into_iter().max_by_key(|mesh| mesh.1.len()).expect("a mesh");
    Subject { name: source.rsplit('/').next().unwrap_or(source).into(), vertex_count, triangles }
}

/// A FIFO's size, and the vertices and triangles after which it is emptied.
type Cache = [usize; 3];
const FIFO: Cache = [16, usize::MAX, usize::MAX];
/// NVIDIA, AMD and Intel.
const GPUS: [Cache; 3] = [[32, 32, 32], [14, 64, 128], [128, usize::MAX, usize::MAX]];

/// Of a strip with restarts or, with a `step` of 3, of a list.
fn transforms(indices: &[u32], step: usize, [size, most_vertices, most_triangles]: Cache) -> f64 {
    let (mut cache, mut misses, mut vertices, mut triangles) = (VecDeque::new(), 0, 0, 0);
    for piece in indices.split(|&index| index == u32::MAX) {
        for (nth, corners) in piece.windows(3).step_by(step).enumerate() {
            let mut fetched = if step == 3 || nth == 0 { corners } else { &corners[2..] };
            let lacking = fetched.iter().filter(|index| !cache.contains(*index)).count();
            if triangles == most_triangles || vertices + lacking > most_vertices {
                cache.clear();
                (vertices, triangles, fetched) = (0, 0, corners);
            }
            for &index in fetched {
                if !cache.contains(&index) {
                    cache.push_front(index);
                    cache.truncate(size);
                    (misses, vertices) = (misses + 1, vertices + 1);
                }
            }
            triangles += 1;
        }
    }
    f64::from(misses)
}

/// The result and the least time of as many runs as fit a third of a second.
fn timed(work: impl Fn() -> Vec<u32>) -> (Vec<u32>, f64) {
    let (begun, mut least) = (Instant::now(), f64::MAX);
    loop {
        let start = Instant::now();
        let result = work();
        least = least.min(start.elapsed().as_secs_f64());
        if begun.elapsed().as_secs_f64() > 0.3 {
            return (result, least);
        }
    }
}

/// For meshoptimizer and each effort: size with restart, size stitched, ACMR, time, and transforms
/// on each GPU against a cached list. All but ACMR are ratios.
fn measure(subject: &Subject) -> [[f64; 7]; 4] {
    let Subject { vertex_count, triangles, .. } = subject;
    let indices = triangles.as_flattened();
    assert!(
        indices.iter().all(|&index| (index as usize) < *vertex_count),
        "{} has an index out of range",
        subject.name
    );
    let strip =
        |order: &[u32], restart| meshopt::stripify(order, *vertex_count, restart).expect("a strip");
    let orders = [
        meshopt::optimize_vertex_cache_strip(indices, *vertex_count),
        meshopt::optimize_vertex_cache(indices, *vertex_count),
        indices.to_vec(),
    ];
    let best = [u32::MAX, 0].map(|restart| {
        orders.iter().map(|order| strip(order, restart).len()).min().unwrap_or(0) as f64
    });
    let (theirs, their_time) =
        timed(|| strip(&meshopt::optimize_vertex_cache_strip(indices, *vertex_count), u32::MAX));

    let row = |restarted: &[u32], stitched: usize, time: f64| {
        let [nvidia, amd, intel] =
            GPUS.map(|gpu| transforms(restarted, 1, gpu) / transforms(&orders[1], 3, gpu));
        [
            restarted.len() as f64 / best[0],
            stitched as f64 / best[1],
            transforms(restarted, 1, FIFO) / triangles.len() as f64,
            time / their_time,
            nvidia,
            amd,
            intel,
        ]
    };
    let [fast, smallest, cache] = [Effort::Fast, Effort::Smallest, Effort::Cache].map(|effort| {
        let (restarted, time) = timed(|| stripify(triangles, *vertex_count, Join::Restart, effort));
        row(&restarted, stripify(triangles, *vertex_count, Join::Stitch, effort).len(), time)
    });
    [row(&theirs, strip(&orders[0], 0).len(), their_time), fast, smallest, cache]
}

fn print(name: &str, rows: [[f64; 7]; 4]) {
    println!("{name}");
    for (method, [restart, stitched, acmr, time, nvidia, amd, intel]) in
        ["meshoptimizer", "fast", "smallest", "cache"].into_iter().zip(rows)
    {
        println!(
            "  {method:14} size {restart:.3}  stitched {stitched:.3}  ACMR {acmr:.3}  time \
             {time:.2}  NVIDIA {nvidia:.3}  AMD {amd:.3}  Intel {intel:.3}"
        );
    }
}

fn main() {
    let mut subjects = Vec::from_iter(
        std::env::args().skip(1).filter(|arg| !arg.starts_with("--")).map(|file| opened(&file)),
    );
    if subjects.is_empty() {
        subjects = vec![
            irregular(60, 40, 0.1),
            irregular(200, 100, 0.5),
            opened("icosphere:divisions=24"),
            opened("terrain:rows=100,cols=100"),
        ];
    }
    let mut logs = [[0.0; 7]; 4];
    for subject in &subjects {
        let rows = measure(subject);
        print(&format!("{}, {} triangles", subject.name, subject.triangles.len()), rows);
        for (sum, value) in logs.as_flattened_mut().iter_mut().zip(rows.as_flattened()) {
            *sum += value.ln();
        }
    }
    print("Geometric mean", logs.map(|row| row.map(|sum| (sum / subjects.len() as f64).exp())));
}
