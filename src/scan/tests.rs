use std::f32::consts::TAU;
use std::path::Path;

use fastrand::Rng;
use glam::{Vec2, Vec3};

use super::*;
use crate::analysis::Code;
use crate::document::{Opened, Source};
use crate::formats::raw::packing::Packing;
use crate::formats::raw::tests::round_trip::packed;
use crate::layout::{Layout, LayoutOptions};
use crate::mesh::{Attribute, IndexType, Mesh, Number, Scalar, Semantic, VertexFormat};
use crate::model::Model;
use crate::testing::{drawn, list_mesh, torus};

const STYLES: [(&str, Layout, IndexType); 8] = [
    ("position=float32x3,normal=float32x3,uv=float32x2", Layout::List, IndexType::U16),
    ("uv=unorm16x2,normal=snorm8x3,position=float32x3", Layout::Strip, IndexType::U32),
    ("position=float16x3,uv=float16x2@8,byte_order=big", Layout::StripRestart, IndexType::U16),
    ("position=sint16x3/1024,normal=snorm10-10-10-2", Layout::ListOptimised, IndexType::U16),
    (
        "position=sint16x3/4096,uv=sint16x2/4096,byte_order=big,lengths=u16",
        Layout::Strips,
        IndexType::U16,
    ),
    ("position=unorm16x3,stride=8,lengths=inline", Layout::Strips, IndexType::U16),
    ("position=float32x3,normal=snorm16x3@1:0,uv=float32x2@2:0", Layout::List, IndexType::U32),
    ("position=sint32x3/65536,stride=20,byte_order=big", Layout::List, IndexType::U8),
];

/// A bumpy ring with normals and uvs. It has few enough vertices for 8-bit indices.
fn ring(rng: &mut Rng) -> Mesh {
    let (rings, sides) = (rng.u32(18..23), rng.u32(9..12));
    let (mut vertices, triangles) = torus(rng, rings, sides);
    let positions = vertices.positions().to_vec();
    let normal = |&own: &Vec3| (own - 3.0 * own.with_y(0.0).normalize()).normalize();
    let uv = |own: &Vec3| Vec2::new(own.x, own.z) / 8.1 + 0.5;
    vertices
        .set(Attribute::of_vectors(Semantic::Normal, Vec::from_iter(positions.iter().map(normal))));
    vertices.set(Attribute::of_vectors(Semantic::UVS, Vec::from_iter(positions.iter().map(uv))));
    list_mesh(vertices, &triangles)
}

fn junk(rng: &mut Rng, length: usize) -> Vec<u8> {
    Vec::from_iter((0..length).map(|_| rng.u8(..)))
}

fn open(source: Source) -> Model {
    Model::build(Opened::of(source), None, &Progress::default()).unwrap()
}

/// Adds a ring and junk to a file's bytes, and returns its true declaration there.
fn bury(rng: &mut Rng, style: usize, bytes: &mut Vec<u8>, path: &Path) -> RawDump {
    let (vertex, layout, index_type) = STYLES[style];
    let mut model = open(Source::of_mesh(ring(rng)));
    model
        .lay_out(LayoutOptions { layout, index_type: Some(index_type), ..Default::default() })
        .unwrap();
    let aside = path.with_extension("bin");
    let mut dump = packed(&model, &Packing::parse(vertex).unwrap(), &aside);
    let header = 4 * rng.usize(2..90) + bytes.len().next_multiple_of(4) - bytes.len();
    bytes.extend(junk(rng, header));
    dump.map_paths(|_| path.into());
    dump.declaration.streams.iter_mut().for_each(|stream| stream.offset += bytes.len());
    dump.indices.offset += bytes.len();
    if let Some(crate::formats::raw::Lengths::Table(table)) = &mut dump.lengths {
        table.offset += bytes.len();
    }
    bytes.extend(std::fs::read(aside).unwrap());
    bytes.extend(junk(rng, 200));
    std::fs::write(path, bytes).unwrap();
    dump
}

fn read(dump: &RawDump) -> Mesh {
    dump.read().unwrap().scene.meshes.remove(0)
}

/// The same triangles, and the same bytes for each attribute. Nothing tells the scale of integers.
fn is_same(found: &Mesh, truth: &Mesh) -> bool {
    let has = |wanted: &Attribute| {
        found.attribute(&wanted.semantic).is_some_and(|own| {
            own.format.scalar.is_float() == wanted.format.scalar.is_float()
                && (0..wanted.len()).all(|vertex| own.element(vertex) == wanted.element(vertex))
        })
    };
    let attributes = truth.vertices.attributes();
    drawn(found) == drawn(truth)
        && found.vertices.len() == truth.vertices.len()
        && found.vertices.attributes().len() == attributes.len()
        && attributes.iter().all(has)
}

fn scanned(path: &Path) -> Scan {
    scan(&[path.into()], &Progress::default()).unwrap()
}

#[test]
fn meshes_between_junk_are_found_with_their_normals_and_uvs() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.dat");
    for style in 0..STYLES.len() {
        let (mut rng, mut bytes) = (Rng::with_seed(style as u64), Vec::new());
        let dumps =
            [style, (style + 3) % STYLES.len()].map(|own| bury(&mut rng, own, &mut bytes, &path));
        let readings = scanned(&path).readings;
        assert_eq!(readings.len(), 2, "{readings:#?}");
        for dump in dumps {
            let sources = Vec::from_iter(readings.iter().map(|own| own.dump.to_string()));
            assert!(
                readings.iter().any(|own| is_same(&read(&own.dump), &read(&dump))),
                "{dump} is not in {sources:#?}"
            );
        }
    }
}

#[test]
fn vertices_are_found_in_another_file_than_their_indices() {
    let folder = tempfile::tempdir().unwrap();
    let [whole, indices, vertices] = ["whole", "ib", "vb"].map(|name| folder.path().join(name));
    let mut bytes = Vec::new();
    let dump = bury(&mut Rng::with_seed(1), 0, &mut bytes, &whole);
    std::fs::write(&vertices, &bytes[..dump.indices.offset]).unwrap();
    std::fs::write(&indices, &bytes[dump.indices.offset..]).unwrap();
    let alone = scanned(&indices);
    assert_eq!((alone.readings.len(), alone.lone_indices.len()), (0, 1));
    let both = scan(&[indices, vertices], &Progress::default()).unwrap();
    assert!(is_same(&read(&both.readings[0].dump), &read(&dump)));
}

#[test]
fn a_file_that_is_named_twice_gives_its_mesh_once() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ring.dat");
    bury(&mut Rng::with_seed(1), 0, &mut Vec::new(), &path);
    let twice = scan(&[path, folder.path().join("./ring.dat")], &Progress::default()).unwrap();
    assert_eq!(twice.readings.len(), 1);
}

/// In the order of their indices.
fn readings_of(bytes: Vec<u8>) -> Vec<Reading> {
    let mut files = Files::default();
    files.add(Path::new("F"), bytes);
    let mut readings = scan_files(&files, &Progress::default()).unwrap().readings;
    readings.sort_by_key(|own| own.dump.indices.offset);
    readings
}

/// The offsets of its vertices and indices, and its triangles.
fn place(Reading { dump, triangles, .. }: &Reading) -> [usize; 3] {
    [dump.declaration.streams[0].offset, dump.indices.offset, *triangles]
}

fn as_shorts(triangles: &[[u32; 3]]) -> impl Iterator<Item = u8> {
    triangles.as_flattened().iter().flat_map(|&index| (index as u16).to_le_bytes())
}

#[test]
fn the_constant_w_of_positions_is_not_taken_for_an_index() {
    let (vertices, triangles) = torus(&mut Rng::with_seed(3), 90, 40);
    let (format, mut bytes) = (VertexFormat::plain(Scalar::F16, 4), Vec::new());
    for position in vertices.positions() {
        let mut element = [0; 8];
        for (part, value) in (position / 8.0).extend(1.0).to_array().into_iter().enumerate() {
            format.write(&mut element, part, Number::Single(value));
        }
        bytes.extend(element);
    }
    let expected = [0, bytes.len(), triangles.len()];
    bytes.extend(as_shorts(&triangles));
    assert_eq!(Vec::from_iter(readings_of(bytes).iter().map(place)), [expected]);
}

#[test]
fn indices_are_told_from_16_bit_vertices_that_follow_them() {
    let (rings, sides) = (30, 20);
    let (mut triangles, mut shorts) = (Vec::new(), Vec::new());
    for (ring, side) in (0..rings).flat_map(|ring| (0..sides).map(move |side| (ring, side))) {
        let [a, b, c, d] = [(0, 0), (0, 1), (1, 0), (1, 1)]
            .map(|(i, j)| (ring + i) % rings * sides + (side + j) % sides);
        triangles.extend([[a, b, c], [c, b, d]]);
        let turn = |nth: u32, of: u32| Vec2::from_angle(nth as f32 / of as f32 * TAU);
        let (around, tube) = (turn(ring, rings), turn(side, sides));
        let position = [(3.0 + tube.x) * around.x, tube.y, (3.0 + tube.x) * around.y];
        shorts.extend(position.map(|own| (2048.0 * own).round() as i16));
        shorts.extend([1, 0, 0, 0, 0]);
    }
    let mut bytes = Vec::from_iter(as_shorts(&triangles));
    let expected = [bytes.len(), 0, triangles.len()];
    bytes.extend(shorts.into_iter().flat_map(i16::to_le_bytes));
    assert_eq!(Vec::from_iter(readings_of(bytes).iter().map(place)), [expected]);
}

#[test]
fn lists_that_adjoin_are_told_apart_whatever_the_order_of_their_triangles() {
    let mut rng = Rng::with_seed(5);
    let (mut bytes, mut indices, mut expected) = (Vec::new(), Vec::new(), Vec::new());
    for (rings, sides) in [(16, 9), (70, 30), (24, 12), (50, 25)] {
        let (vertices, mut triangles) = torus(&mut rng, rings, sides);
        rng.shuffle(&mut triangles);
        expected.push([bytes.len(), indices.len(), triangles.len()]);
        let numbers = vertices.positions().iter().flat_map(Vec3::to_array);
        bytes.extend(numbers.flat_map(f32::to_le_bytes));
        indices.extend(as_shorts(&triangles));
    }
    expected.iter_mut().for_each(|[_, indices, _]| *indices += bytes.len());
    let readings = readings_of([bytes, indices].concat());
    assert_eq!(readings.len(), expected.len());
    for (reading, expected) in readings.iter().zip(expected) {
        assert_eq!(place(reading)[1..], expected[1..]);
        // A fine ring's bumps hide whether its positions are one number out.
        let is_doubted = reading.doubts.iter().any(|doubt| doubt.contains("one number"));
        assert!(place(reading) == expected || is_doubted, "{reading:?}");
    }
}

#[test]
fn bytes_that_hold_no_mesh_give_no_reading() {
    let mut rng = Rng::with_seed(2);
    let floats = Vec::from_iter((0..20_000).flat_map(|_| rng.f32().to_le_bytes()));
    let counting = Vec::from_iter((0..30_000u16).flat_map(u16::to_le_bytes));
    let small = Vec::from_iter((0..30_000).flat_map(|_| rng.u16(..500).to_le_bytes()));
    let text = include_bytes!("../../docs/findings.md").to_vec();
    let mixed = [&counting[..], &floats, &small, &floats].concat();
    for bytes in [junk(&mut rng, 300_000), vec![0; 100_000], vec![0xFF; 5], text, mixed] {
        assert_eq!(readings_of(bytes), []);
    }
}

#[test]
fn a_cancelled_scan_stops() {
    let (progress, mut files) = (Progress::default(), Files::default());
    files.add(Path::new("F"), vec![1; 100]);
    progress.cancel();
    assert!(scan_files(&files, &progress).is_err());
}

/// `STRIPSCOPE_FUZZ` asks for more rounds.
#[test]
fn whatever_is_found_in_a_damaged_file_can_be_opened() {
    let rounds = std::env::var("STRIPSCOPE_FUZZ").map_or(24, |text| text.parse().unwrap());
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("damaged.dat");
    let mut found = 0;
    for seed in 0..rounds {
        let (mut rng, mut bytes) = (Rng::with_seed(seed), Vec::new());
        for _ in 0..rng.u8(1..3) {
            bury(&mut rng, seed as usize % STYLES.len(), &mut bytes, &path);
        }
        for _ in 0..rng.u8(1..5) {
            let start = rng.usize(..bytes.len());
            let part = start..bytes.len().min(start + (1 << rng.u8(..11)));
            match rng.u8(..6) {
                0 => bytes.truncate(part.end),
                1 => drop(bytes.drain(..start)),
                2 => bytes[part].fill([0, 1, 0x7F, 0xFF][rng.usize(..4)]),
                3 => bytes[part].fill_with(|| rng.u8(..)),
                4 => bytes.extend_from_within(part),
                _ => drop(bytes.drain(part.start + 1..part.end)),
            }
        }
        std::fs::write(&path, &bytes).unwrap();
        let Scan { readings, lone_indices, .. } = scanned(&path);
        found += readings.len();
        for dump in readings.into_iter().map(|own| own.dump).chain(lone_indices) {
            let opened = Model::open(dump.to_string());
            assert!(opened.is_ok(), "seed {seed}: {dump}: {:?}", opened.err());
        }
    }
    assert!(found as u64 > rounds / 3, "the damage left only {found} meshes");
}

#[test]
fn a_wrong_declaration_is_named_and_mended() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ring.dat");
    type Slip = fn(&mut RawDump);
    let slips: [(usize, Slip, &str); 7] = [
        (0, |own| own.declaration.streams[0].stride = Some(36), "a stride of 32"),
        (1, |own| own.declaration.streams[0].stride = Some(24), "a stride of 20"),
        (0, |own| own.declaration.streams[0].offset += 4, "a start 4 bytes earlier"),
        (1, |own| own.declaration.streams[0].offset -= 2, "a start 2 bytes later"),
        (
            2,
            |own| own.declaration.streams[0].fields[0].format = "sint16x3".parse().unwrap(),
            "float16x3",
        ),
        (0, |own| own.declaration.streams[0].fields[1].offset = 16, "Read the normals"),
        (
            4,
            |own| {
                (own.declaration.byte_order, own.indices.byte_order) =
                    (ByteOrder::Little, Some(ByteOrder::Big))
            },
            "big-endian",
        ),
    ];
    for (style, slip, words) in slips {
        let right = bury(&mut Rng::with_seed(4), style, &mut Vec::new(), &path);
        assert!(
            open(Source::Raw(right.clone()))
                .findings()
                .iter()
                .all(|own| own.code != Code::WrongStride)
        );
        let mut wrong = right.clone();
        slip(&mut wrong);
        let mut model = open(Source::Raw(wrong));
        let first = model.findings().remove(0);
        assert!(
            first.code == Code::WrongStride && first.fix.as_ref().unwrap().contains(words),
            "{words}: {first:?}"
        );
        model.mend().unwrap();
        assert!(is_same(&model.inspection.meshes().next().unwrap().mesh, &read(&right)), "{words}");
    }
}
