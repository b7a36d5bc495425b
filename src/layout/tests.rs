use super::compare::{Depth, Entry, Measures, Metric, Row};
use super::verdict::{Contest, Hardware};
use super::*;
use crate::analysis::{Severity, cache, diagnose};
use crate::mesh::Vertices;
use crate::named::Named;
use crate::shapes::{Shape, ShapeKind};
use crate::testing::{drawn, drawn_by_position, list_mesh, oriented, random_shape, shape, torus};

fn lay_out(mesh: &Mesh, hints: &Hints, options: LayoutOptions) -> Result<Mesh, LayoutError> {
    Subject { mesh, census: &Census::new(mesh), hints }.laid_out(&options, &Progress::default())
}

fn measured(mesh: &Mesh, cache_size: u32) -> Measures {
    Measures::of(mesh, &Census::new(mesh), cache_size, Depth::Full)
}

fn every_option() -> impl Iterator<Item = LayoutOptions> {
    let with_efforts = |&layout: &Layout| {
        let efforts = if layout.is_strip() { Effort::ALL } else { &[Effort::Fast] };
        efforts.iter().map(move |&effort| LayoutOptions { effort, ..LayoutOptions::new(layout) })
    };
    Layout::ALL.iter().flat_map(with_efforts)
}

#[test]
fn every_layout_is_lossless_on_random_and_broken_meshes() {
    let mut rng = fastrand::Rng::with_seed(3);
    for round in 0..120 {
        // Few vertices make it non-manifold, inconsistently wound and full of duplicates. The last
        // two do not exist.
        let vertices = rng.u32(4..30);
        let mut mesh = Mesh::new("", Vertices::unplaced(vertices as usize - 2 * (round % 2)));
        for _ in 0..rng.u32(1..4) {
            let indices = (0..rng.u32(0..90))
                .map(|_| if rng.u8(..30) == 0 { 255 } else { rng.u32(..vertices) })
                .collect();
            let topology = if round % 3 == 0 {
                Topology::Strip
            } else {
                rng.choice(Topology::TRIANGLES).unwrap()
            };
            mesh.add_indexed(topology, IndexType::U8, indices).restart = Some(255);
        }
        for options in every_option() {
            let options = LayoutOptions { max_strip: rng.bool().then(|| rng.u32(3..9)), ..options };
            let result = lay_out(&mesh, &Hints::default(), options).unwrap();
            let sources = result.vertices.origins.as_ref().map_or(&[][..], |own| &own.numbers);
            let source = |vertex: u32| sources.get(vertex as usize).copied().unwrap_or(vertex);
            let triangles = drawn(&result).into_iter().map(|corners| corners.map(source));
            assert_eq!(oriented(triangles), drawn(&mesh), "{options:?} of {mesh:?}");
            let longest =
                result.draws.iter().map(|draw| result.stream(draw).slots.len() as u32).max();
            assert!(
                options.layout != Layout::Strips
                    || options.max_strip.is_none_or(|most| longest <= Some(most))
            );
        }
    }
}

#[test]
fn every_shape_draws_the_same_in_every_layout_and_stays_sound() {
    let mut rng = fastrand::Rng::with_seed(4);
    for &kind in ShapeKind::ALL.iter().cycle().take(2 * ShapeKind::ALL.len()) {
        let shape = random_shape(&mut rng, kind);
        let mesh = shape.build(None).unwrap();
        let hints = Hints { shape: Some(shape.clone()), code: None };
        for options in every_option() {
            let unindexed = options.layout != Layout::StripRestart && rng.bool();
            let result = lay_out(
                &mesh,
                &hints,
                LayoutOptions { unindexed, weld: rng.u8(..4) == 0, ..options },
            )
            .unwrap();
            assert_eq!(
                drawn_by_position(&result),
                drawn_by_position(&mesh),
                "{shape} as {options:?}"
            );
            assert_eq!(
                result.buffers.is_empty(),
                unindexed || options.layout == Layout::Native && result.buffers.is_empty()
            );
            let findings = diagnose(&result, &Census::new(&result), &[]).findings;
            assert!(
                findings.iter().all(|f| f.code.severity() != Severity::Error),
                "{shape} as {options:?}: {findings:?}"
            );
        }
    }
}

#[test]
fn more_effort_is_never_longer_and_beats_meshoptimizer() {
    let (vertices, triangles) = torus(&mut fastrand::Rng::with_seed(5), 40, 25);
    for join in [Join::Restart, Join::Stitch] {
        let [fast, smallest] = [Effort::Fast, Effort::Smallest]
            .map(|effort| stripify(&triangles, vertices.len(), join, effort));
        let theirs = meshoptimizer::best_strip(&triangles, vertices.len(), join).unwrap();
        assert!(
            smallest.len() <= fast.len() && fast.len() <= theirs.len(),
            "{:?}",
            [smallest.len(), fast.len(), theirs.len()]
        );
        let one_core = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        assert_eq!(
            one_core.install(|| stripify(&triangles, vertices.len(), join, Effort::Smallest)),
            smallest
        );
    }
}

#[test]
fn a_shorter_source_or_obvious_strip_is_kept() {
    let strip = LayoutOptions::new(Layout::Strip);
    assert_eq!(
        lay_out(&shape("pyramid"), &Hints::default(), strip).unwrap().buffers[0].values,
        [0, 1, 2, 3, 0, 4, 1, 3]
    );
    let terrain = Shape::parse(ShapeKind::Terrain, "rows=5,cols=40").unwrap();
    let hints = Hints { shape: Some(terrain.clone()), code: None };
    assert!(
        lay_out(&terrain.build(None).unwrap(), &hints, strip).unwrap().index_count()
            <= 5 * 82 + 4 * 2 + 1
    );
}

#[test]
fn cache_figures_agree_with_meshoptimizer_on_lists() {
    let mut rng = fastrand::Rng::with_seed(6);
    let (vertices, mut triangles) = torus(&mut rng, 20, 15);
    rng.shuffle(&mut triangles[100..300]);
    let mesh = list_mesh(vertices.clone(), &triangles);
    let census = Census::new(&mesh);
    for size in compare::CACHE_SIZES {
        let theirs =
            meshopt::analyze_vertex_cache(triangles.as_flattened(), vertices.len(), size, 0, 0);
        assert_eq!(cache::misses(&mesh, size), theirs.vertices_transformed as usize);
        let by_triangle = cache::misses_by_triangle(&mesh, &census, size);
        assert_eq!(
            by_triangle.iter().map(|&misses| u32::from(misses)).sum::<u32>(),
            theirs.vertices_transformed
        );
        assert!((measured(&mesh, size).get(Metric::Atvr) - f64::from(theirs.atvr)).abs() < 1e-5);
    }
}

#[test]
fn unindexed_bytes_are_those_of_the_unindexed_layout() {
    let (mesh, hints) = (shape("torus"), Hints::default());
    let subject = Subject { mesh: &mesh, census: &Census::new(&mesh), hints: &hints };
    let measure = |entry| {
        measured(&subject.build(entry, &Default::default(), &Progress::default()).unwrap(), 16)
    };
    for layout in [Layout::List, Layout::Strip, Layout::Strips] {
        let unindexed = measure(Entry::Ours { layout, effort: Effort::Fast, unindexed: true });
        assert_eq!(
            measure(Entry::plain(layout)).get(Metric::UnindexedBytes),
            unindexed.get(Metric::TotalBytes)
        );
    }
}

#[test]
fn welding_indexes_a_soup() {
    let welded = lay_out(
        &shape("cube:vertices=36"),
        &Hints::default(),
        LayoutOptions { weld: true, ..Default::default() },
    );
    assert_eq!(welded.map(|mesh| (mesh.vertices.len(), mesh.index_count())).unwrap(), (24, 36));
}

#[test]
fn a_large_mesh_splits_into_16_bit_draws() {
    let (mesh, hints) = (shape("terrain:rows=280,cols=280"), Hints::default());
    let narrow = LayoutOptions {
        index_type: Some(IndexType::U16),
        ..LayoutOptions::new(Layout::StripRestart)
    };
    assert!(matches!(
        lay_out(&mesh, &hints, narrow),
        Err(LayoutError::TooNarrow(78_960, IndexType::U16))
    ));
    let split = lay_out(&mesh, &hints, LayoutOptions { split: true, ..narrow }).unwrap();
    assert_eq!(split.draws.len(), 2);
    assert!(drawn_by_position(&split) == drawn_by_position(&mesh));
}

/// A quadratic step would not finish.
#[test]
fn a_huge_fan_and_a_soup_are_laid_out() {
    let fan = Vec::from_iter((1..100_000).map(|i| [0, i, i + 1]));
    let soup = Vec::from_iter((0..100_000).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]));
    for triangles in [fan, soup] {
        let mesh = list_mesh(Vertices::unplaced(300_000), &triangles);
        for options in every_option().filter(|options| {
            options.effort != Effort::Smallest && options.layout != Layout::Strips
        }) {
            assert!(
                drawn(&lay_out(&mesh, &Hints::default(), options).unwrap())
                    == oriented(triangles.iter().copied())
            );
        }
    }
}

#[test]
fn long_work_stops_when_cancelled() {
    let (mesh, progress) = (shape("torus"), Progress::default());
    progress.cancel();
    let options = LayoutOptions { effort: Effort::Smallest, ..LayoutOptions::new(Layout::Strip) };
    let result = Subject { mesh: &mesh, census: &Census::new(&mesh), hints: &Hints::default() }
        .laid_out(&options, &progress);
    assert!(matches!(result, Err(LayoutError::Cancelled(_))));
}

#[test]
fn cache_strips_reuse_vertices_on_a_band_of_any_width() {
    for layers in 5..24 {
        let options = LayoutOptions {
            effort: Effort::Cache,
            drop_zero_area: true,
            ..LayoutOptions::new(Layout::StripRestart)
        };
        let mesh = lay_out(&shape(&format!("sphere:layers={layers}")), &Hints::default(), options)
            .unwrap();
        let acmr = measured(&mesh, 16).get(Metric::Acmr);
        assert!(acmr < 0.9, "{layers} layers: {acmr}");
    }
}

/// A torus whose triangles and vertices come in no order.
fn scrambled(rings: u32, sides: u32) -> Mesh {
    let mut rng = fastrand::Rng::with_seed(8);
    let (vertices, mut triangles) = torus(&mut rng, rings, sides);
    rng.shuffle(&mut triangles);
    let order = first_use_order(triangles.as_flattened_mut().iter_mut(), vertices.len());
    list_mesh(vertices.gather(&order), &triangles)
}

#[test]
fn cache_strips_stay_within_a_tenth_of_a_cached_list_on_each_gpu() {
    let strip = LayoutOptions { effort: Effort::Cache, ..LayoutOptions::new(Layout::StripRestart) };
    let meshes =
        [scrambled(60, 40), shape("icosphere:divisions=12"), shape("sphere:slices=40,layers=40")];
    let pairs = meshes.map(|mesh| {
        [strip, LayoutOptions::new(Layout::ListCached)]
            .map(|options| measured(&lay_out(&mesh, &Hints::default(), options).unwrap(), 16))
    });
    for gpu in Metric::BY_GPU {
        let ratios = pairs.each_ref().map(|[strip, list]| strip.get(gpu) / list.get(gpu));
        assert!(ratios.iter().product::<f64>().cbrt() <= 1.1, "{gpu}: {ratios:?}");
    }
}

#[test]
fn the_optimised_list_gains_in_overdraw_and_fetch_whole_or_split() {
    let mesh = scrambled(300, 230);
    let cached = lay_out(&mesh, &Hints::default(), LayoutOptions::new(Layout::ListCached)).unwrap();
    let cached = measured(&cached, 16);
    for split in [false, true] {
        let options = LayoutOptions { split, ..LayoutOptions::new(Layout::ListOptimised) };
        let result = lay_out(&mesh, &Hints::default(), options).unwrap();
        assert_eq!(drawn_by_position(&result), drawn_by_position(&mesh));
        assert_eq!(result.draws.len(), 1 + usize::from(split));
        let share = |metric| measured(&result, 16).get(metric) / cached.get(metric);
        let shares = [Metric::Acmr, Metric::Overdraw, Metric::Fetch].map(share);
        assert!(shares[0] < 1.08 && shares[1] < 1.0 && shares[2] < 0.6, "{shares:?}");
    }
}

#[test]
fn the_verdict_follows_the_hardware() {
    let best = |mesh: &Mesh, hardware| {
        let subject = Subject { mesh, census: &Census::new(mesh), hints: &Hints::default() };
        let row = |entry| {
            let built = subject.build(entry, &Default::default(), &Progress::default()).unwrap();
            Row { entry, measures: measured(&built, 16) }
        };
        let rows = &Entry::ALL.map(row);
        let contest = Contest { rows, cache_size: 16, name: Entry::name, is_gltf: false };
        contest.verdict(hardware).unwrap().best.name()
    };
    let mesh = scrambled(30, 20);
    assert_eq!(best(&mesh, Hardware::Gpu), "list-optimised");
    assert!(["list-cached", "strip-restart (cache)"].contains(&&*best(&mesh, Hardware::Fifo)));
    assert!(best(&mesh, Hardware::Memory).ends_with("(smallest)"));
    let optimised = lay_out(&mesh, &Hints::default(), LayoutOptions::new(Layout::ListOptimised));
    assert_eq!(best(&optimised.unwrap(), Hardware::Gpu), "native");
}

#[test]
fn a_grid_in_rows_takes_no_more_than_a_restart_for_each() {
    let (columns, rows) = (20, 12);
    let cell = |a: u32| [[a, a + columns + 1, a + 1], [a + 1, a + columns + 1, a + columns + 2]];
    let firsts = (0..rows).flat_map(|row| (0..columns).map(move |own| row * (columns + 1) + own));
    let strip = stripify(&Vec::from_iter(firsts.flat_map(cell)), 273, Join::Restart, Effort::Fast);
    assert_eq!(strip.len() as u32, rows * (2 * columns + 3) - 1);
}
