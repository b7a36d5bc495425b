//! Round trips, text as people save it, and damaged files.

use std::path::Path;

use fastrand::Rng;
use glam::{Mat4, Vec3};

use super::export::{Export, ExportOptions, ExportPart, Handedness, Refusal, UpAxis};
use super::*;
use crate::analysis::{Census, diagnose};
use crate::layout::{Hints, Layout, LayoutOptions, Subject};
use crate::mesh::{Attribute, IndexType, Mesh, Semantic, Topology, Vertices};
use crate::shapes::{HeightEncoding, ShapeKind};
use crate::testing::{drawn, drawn_by_position, random_shape, shape};

const READABLE: [Format; 9] = [
    Format::Glb,
    Format::Gltf,
    Format::Obj,
    Format::Ply,
    Format::Stl,
    Format::Vtk,
    Format::Buffers,
    Format::Raw,
    Format::Csv,
];

fn open(path: &Path) -> Result<Scene, String> {
    read(path, &Default::default(), &Progress::default()).map_err(|error| error.to_string())
}

fn parse(name: &str, bytes: impl AsRef<[u8]>) -> Result<Scene, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    open(&folder.path().join(name))
}

fn only(name: &str, bytes: impl AsRef<[u8]>) -> Mesh {
    parse(name, bytes).unwrap().meshes.remove(0)
}

fn plan(mesh: &Mesh, format: Format, options: &ExportOptions) -> Result<Export, Refusal> {
    Export::plan(
        &[ExportPart { meshes: vec![mesh.clone()], ..ExportPart::default() }],
        format,
        options,
    )
}

fn round_trip(mesh: &Mesh, format: Format, options: &ExportOptions) -> Mesh {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(format!("MESH.{}", format.name().to_uppercase()));
    plan(mesh, format, options).unwrap().write(&path).unwrap();
    open(&path).unwrap().meshes.remove(0)
}

#[test]
fn every_layout_comes_back_from_every_format() {
    let mut rng = Rng::with_seed(1);
    for &kind in ShapeKind::ALL.iter().cycle().take(2 * ShapeKind::ALL.len()) {
        let built = random_shape(&mut rng, kind).build(None).unwrap();
        let layout = Layout::ALL[rng.usize(..Layout::ALL.len())];
        let options = LayoutOptions {
            unindexed: layout != Layout::StripRestart && rng.u8(..4) == 0,
            ..LayoutOptions::new(layout)
        };
        let subject =
            Subject { mesh: &built, census: &Census::new(&built), hints: &Hints::default() };
        let mesh = subject.laid_out(&options, &Progress::default()).unwrap();
        for format in READABLE {
            let mut back = round_trip(
                &mesh,
                format,
                &ExportOptions { wants_strips: layout.is_strip(), ..Default::default() },
            );
            match format {
                Format::Csv if layout == Layout::Native => continue,
                Format::Csv => back.draws[0].topology = mesh.draws[0].topology,
                Format::Stl => {}
                Format::Buffers | Format::Raw => {
                    assert_eq!((&back.buffers, &back.draws), (&mesh.buffers, &mesh.draws))
                }
                _ => assert_eq!(
                    drawn(&back),
                    drawn(&mesh),
                    "{kind} as {layout} in {format} keeps its vertex numbers"
                ),
            }
            assert_eq!(
                drawn_by_position(&back),
                drawn_by_position(&mesh),
                "{kind} as {layout} in {format}"
            );
        }
    }
}

#[test]
fn attributes_come_back() {
    let mut mesh = shape("cube");
    std::sync::Arc::make_mut(&mut mesh.vertices)
        .set(Attribute::of_vectors(Semantic::COLORS, vec![[1.0f32, 0.0, 0.2]; 24]));
    let values =
        |mesh: &Mesh| Vec::from_iter(mesh.vertices.attributes().iter().flat_map(Attribute::values));
    for format in READABLE.into_iter().filter(|&format| format != Format::Stl) {
        let back = round_trip(&mesh, format, &ExportOptions::default());
        assert_eq!(values(&back), values(&mesh), "{format}");
    }
}

#[test]
fn a_broken_buffer_is_kept_exactly_or_refused_with_the_way_out() {
    let mut mesh =
        Mesh::new("broken", Vertices::at(vec![Vec3::NEG_INFINITY, Vec3::splat(1e-42), Vec3::MAX]));
    let draw = mesh.add_indexed(Topology::Fan, IndexType::U8, vec![0, 255, 9, 1]);
    draw.restart = Some(7);
    draw.first = 1;
    draw.count = Some(99);
    draw.base_vertex = -1;
    mesh.draws.push(mesh.draws[0].over(0..2));
    for format in READABLE {
        match plan(&mesh, format, &ExportOptions::default()) {
            Ok(_) => assert_eq!(round_trip(&mesh, format, &ExportOptions::default()), mesh),
            Err(refusal) => {
                assert!(refusal.to_string().contains("mend it") && format != Format::Buffers)
            }
        }
    }
}

#[test]
fn mirrors_and_other_axes_keep_the_faces_outward() {
    let volume = |mesh: &Mesh| {
        let census = Census::new(mesh);
        let corners = census.real_triangles().filter_map(|corners| mesh.vertices.triangle(corners));
        corners.map(|[a, b, c]| a.dot(b.cross(c))).sum::<f32>()
    };
    let mesh =
        Mesh { transforms: vec![Mat4::from_scale(Vec3::new(-2.0, 1.0, 1.0))], ..shape("cylinder") };
    for (up, handedness) in [(UpAxis::Y, Handedness::Right), (UpAxis::Z, Handedness::Left)] {
        let back =
            round_trip(&mesh, Format::Obj, &ExportOptions { up, handedness, ..Default::default() });
        assert!((volume(&back) / volume(&mesh) - 2.0).abs() < 1e-4);
    }
}

const QUAD_OBJ: &str = "o Würfel\nv 0 0 0\nv 1.5 0 0\nv 0 1 0\nv 1.5 1 0\nf 1 2 3\nf 3 2 4\n";
const QUAD_PLY: &str = "ply\nformat ascii 1.0\ncomment Würfel\nelement vertex 4\nproperty float x\n\
    property float y\nproperty float z\nelement tristrips 1\nproperty list int int vertex_indices\n\
    end_header\n0 0 0\n1.5 0 0\n0 1 0\n1.5 1 0\n5 0 1 2 3 -1\n";
const QUAD_STL: &str = "solid Würfel\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1.5 0 \
    0\nvertex 0 1 0\nendloop\nendfacet\nfacet normal 0 0 1\nouter loop\nvertex 0 1 0\nvertex 1.5 0 \
    0\nvertex 1.5 1 0\nendloop\nendfacet\nendsolid Würfel\n";
const QUAD_VTK: &str = "# vtk DataFile Version 5.1\nWürfel\nASCII\nDATASET POLYDATA\nPOINTS 4 \
    float\n0 0 0 1.5 0 0 0 1 0 1.5 1 0\nTRIANGLE_STRIPS 2 4\nOFFSETS vtktypeint64\n0 4\n\
    CONNECTIVITY vtktypeint64\n0 1 2 3\n";
const QUAD_JSON: &str = "{\"version\": 1,\n\"meshes\": [{\"name\": \"Würfel\",\n\
    \"positions\": [[0, 0, 0], [1.5, 0, 0], [0, 1, 0], [1.5, 1, 0]],\n\
    \"draws\": [{\"topology\": \"strip\", \"indices\": [0, 1, 2, 3]}]}]}\n";
const QUAD_CSV: &str = "VTX, IDX, Ort_ä.x, Ort_ä.y, Ort_ä.z\n0, 70, 0, 0, 0\n1, 71, 1.5, 0, 0\n2, \
    90, 0, 1, 0\n3, 90, 0, 1, 0\n4, 71, 1.5, 0, 0\n5, 91, 1.5, 1, 0\n";
const TEXTS: [(&str, &str); 6] = [
    ("q.obj", QUAD_OBJ),
    ("q.ply", QUAD_PLY),
    ("q.stl", QUAD_STL),
    ("q.vtk", QUAD_VTK),
    ("q.json", QUAD_JSON),
    ("q.csv", QUAD_CSV),
];

#[test]
fn text_reads_the_same_however_it_was_saved() {
    let quad = drawn_by_position(&only("q.obj", QUAD_OBJ));
    assert_eq!(quad.len(), 2);
    for (name, text) in TEXTS {
        let utf16 = |order: fn(u16) -> [u8; 2]| {
            Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(order))
        };
        let texts = [
            text.into(),
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            text.replace('\n', " \n\n"),
            text.replace(' ', "\t"),
            text.trim_end().into(),
            format!("\u{feff}{text}"),
        ];
        for bytes in texts
            .map(String::into_bytes)
            .into_iter()
            .chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)])
        {
            assert_eq!(
                drawn_by_position(&only(name, &bytes)),
                quad,
                "{name}: {:?}",
                String::from_utf8_lossy(&bytes)
            );
        }
    }
    let spreadsheet =
        format!("Draw 12;;;;\n;;;;\n{}", QUAD_CSV.replace(", ", ";").replace("1.5", "1,5"));
    assert_eq!(drawn_by_position(&only("q.csv", spreadsheet)), quad);
    let rearranged = only("q.csv", "P.z;IDX;Remark;P.x;P.y\n3;0;checked;−1,5;2\n");
    assert_eq!(rearranged.vertices.positions(), [Vec3::new(-1.5, 2.0, 3.0)]);
    assert_eq!(drawn_by_position(&only("q.json", QUAD_JSON.replace("strip", "STRIP"))), quad);
}

#[test]
fn readers_keep_what_other_loaders_tidy() {
    let obj = only("a.obj", "v 0 0 0\nv 0 0 0\nv 0 1 0\nv 9 9 9\nf 1 2 3\nf 1 1 -2\nf 1 2 \\\n 77");
    assert_eq!(
        (obj.vertices.len(), &obj.buffers[0].values[..]),
        (4, &[0, 1, 2, 0, 0, 2, 0, 1, 76][..])
    );
    let copied =
        only("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 1\nf 1/1 2/1 3/1\nf 1/2 3/1 2/1");
    assert_eq!(copied.buffers[0].values, [0, 1, 2, 3, 2, 1]);
    assert_eq!(copied.vertices.origins.as_ref().unwrap().numbers, [0, 1, 2, 0]);
    let csv =
        only("a.csv", "VTX, IDX, POS.x, POS.y\n0, 5, 0, 0\n1, --, Restart, Restart\n2, 6, 1, 0\n");
    assert_eq!((&csv.buffers[0].values[..], csv.draws[0].base_vertex), (&[5, 0xFFFF, 6][..], -5));
}

#[test]
fn a_concave_polygon_becomes_triangles_that_all_face_its_way() {
    let mesh = only("a.obj", "v 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nf 2 3 4 5 6 1");
    let triangles = drawn(&mesh);
    assert_eq!(triangles.len(), 4);
    assert!(triangles.iter().all(|&corners| mesh.vertices.facing(corners).z >= 0.0));
}

#[test]
fn gltf_reads_sparse_interleaved_and_quantized_accessors() {
    use base64::Engine;
    // Three 16-bit positions 8 bytes apart, then the index and value of one sparse replacement.
    let words = [0i16, 0, 0, -9, 32767, 0, 0, -9, 0, 0, 0, -9, 2, 0, 0, 32767, 0];
    let data = base64::engine::general_purpose::STANDARD
        .encode(words.map(i16::to_le_bytes).as_flattened());
    let root = serde_json::json!({
        "asset": {"version": "2.0"},
        "buffers": [{"uri": format!("data:application/octet-stream;base64,{data}")}],
        "bufferViews": [{"buffer": 0, "byteLength": 24, "byteStride": 8},
            {"buffer": 0, "byteOffset": 24, "byteLength": 10}],
        "accessors": [{"bufferView": 0, "componentType": 5122, "normalized": true, "count": 3,
            "type": "VEC3",
            "sparse": {"count": 1, "indices": {"bufferView": 1, "componentType": 5123},
                "values": {"bufferView": 1, "byteOffset": 4}}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 6}]}],
        "nodes": [{"mesh": 0}, {"mesh": 0, "translation": [5, 0, 0]}],
    });
    let mesh = only("a.gltf", root.to_string());
    assert_eq!(mesh.vertices.positions(), [Vec3::ZERO, Vec3::X, Vec3::Y]);
    assert_eq!(
        (mesh.draws[0].topology, mesh.draws[0].buffer, mesh.transforms.len()),
        (Topology::Fan, None, 2)
    );
}

#[test]
fn heightmaps_keep_all_their_bits() {
    let folder = tempfile::tempdir().unwrap();
    let [grey, rgb, raw] = ["grey.png", "rgb.png", "raw.r16"].map(|name| folder.path().join(name));
    image::ImageBuffer::from_pixel(2, 2, image::Luma([257u16 + 1])).save(&grey).unwrap();
    image::RgbImage::from_pixel(2, 2, image::Rgb([1, 134, 170])).save(&rgb).unwrap();
    std::fs::write(&raw, [2, 1].repeat(4)).unwrap();
    let first = |path: &Path| {
        heightmap::read(path, HeightEncoding::TerrainRgb, &mut Inputs::default()).unwrap().values[0]
    };
    assert_eq!([first(&grey), first(&raw), first(&rgb)], [258.0 / 65_535.0, 258.0 / 65_535.0, 1.0]);
}

#[test]
fn bad_input_names_the_file_the_place_and_the_cause() {
    for (name, text, expected) in [
        ("a.obj", "v 0 0 0\nv 1,5 0 0", "a.obj: line 2: `1,5` is not a number"),
        (
            "a.ply",
            &QUAD_PLY.replace("vertex 4", "vertex 4000000000"),
            "a.ply: 4,000,000,000 vertices are more than the limit",
        ),
        ("a.ply", &QUAD_PLY.replace("vertex 4", "vertex 4000"), "a.ply: line 10: 4,000 rows"),
        (
            "a.stl",
            &QUAD_STL.replacen("endloop", "\u{1b}[2J", 1),
            "line 7: expected `endloop`, found `\\u{1b}[2J`",
        ),
        (
            "a.csv",
            &QUAD_CSV.replacen("1.5", "one", 1),
            "line 3: `one` under `Ort_ä.x` is not a number",
        ),
        ("a.json", &QUAD_JSON.replace(": 1,", ": 3,"), "this is version 3"),
        ("a.json", &QUAD_JSON.replace("1.5", "NaN"), "line 3 column 27: JSON has no bare `NaN`"),
        ("a.fbx", "Kaydara", "These open: .glb"),
        ("a.glb", "", "the file is empty"),
    ] {
        let error = parse(name, text).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn damaged_files_open_or_are_refused() {
    let (mut rng, folder) = (Rng::with_seed(2), tempfile::tempdir().unwrap());
    let mesh = shape("cylinder:slices=3");
    let mut samples = Vec::from_iter(
        TEXTS.map(|(name, text)| (folder.path().join(name), text.as_bytes().to_vec())),
    );
    for format in READABLE {
        let path = folder.path().join(format!("mesh.{format}"));
        plan(&mesh, format, &ExportOptions::default()).unwrap().write(&path).unwrap();
        samples.push((path.clone(), std::fs::read(path).unwrap()));
    }
    let (mut opened, mut refused) = (0, 0);
    for (path, sample) in samples.iter().cycle().take(300 * samples.len()) {
        let mut bytes = sample.clone();
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(..=bytes.len());
            let end = bytes.len().min(at + rng.usize(..5));
            let words: [&[u8]; 7] =
                [b"", b"-1", b"4294967295", b"\n", b"\xff\xff\xff\xff", b"0", &[rng.u8(..)]];
            match rng.u8(..8) {
                0 => bytes.truncate(at),
                1..4 => bytes[at..end].fill(rng.u8(..)),
                _ => drop(bytes.splice(at..end, words[rng.usize(..7)].to_vec())),
            }
        }
        std::fs::write(path, bytes).unwrap();
        match open(path) {
            Ok(scene) => {
                scene.meshes.iter().for_each(|mesh| _ = diagnose(mesh, &Census::new(mesh), &[]));
                opened += 1;
            }
            Err(error) => {
                assert!(error.starts_with(path.to_str().unwrap()), "{error}");
                refused += 1;
            }
        }
    }
    assert!(opened > 300 && refused > 300);
}
