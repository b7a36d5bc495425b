//! Random declarations are packed, and read back both by their description and as a dump.

use std::path::Path;

use fastrand::Rng;
use serde_json::Value;

use crate::formats::Format;
use crate::formats::export::ExportOptions;
use crate::formats::raw::cuts::{FlagMeaning, FlagRule};
use crate::formats::raw::packing::{Packing, StripLengths};
use crate::formats::raw::*;
use crate::layout::{Layout, LayoutOptions};
use crate::mesh::{Attribute, Mesh, Number};
use crate::model::Model;
use crate::named::Named;
use crate::testing::drawn;

const FORMATS: [(&str, &[&str]); 3] = [
    (
        "position",
        &[
            "float32x3",
            "float32x4",
            "float64x3",
            "float16x3",
            "snorm16x3",
            "snorm16x4",
            "unorm16x3",
            "sint16x3/4096",
            "sint32x3/65536",
            "snorm8x3",
            "snorm10-10-10-2",
            "snorm11-11-10",
        ],
    ),
    (
        "normal",
        &[
            "float32x3",
            "float16x3",
            "snorm16x3",
            "snorm8x3",
            "unorm8x3*2-1",
            "sint8x3/64",
            "snorm10-10-10-2",
            "unorm10-10-10-2*2-1",
        ],
    ),
    ("uv", &["float32x2", "float16x2", "unorm16x2", "unorm8x2", "sint16x2/1024"]),
];

fn random_packing(rng: &mut Rng) -> Packing {
    let mut declaration = Declaration { streams: Vec::new(), ..Declaration::default() };
    let mut attributes = FORMATS;
    rng.shuffle(&mut attributes);
    for (key, formats) in attributes {
        if key != "position" && rng.u8(..4) == 0 {
            continue;
        }
        if declaration.streams.is_empty() || rng.u8(..4) == 0 {
            declaration.streams.push(VertexStream::default());
        }
        let stream = declaration.streams.last_mut().unwrap();
        let (format, offset) = (rng.choice(formats).unwrap(), stream.extent() + rng.usize(..3));
        stream.fields.push(Field::new(
            Field::meaning(key).unwrap(),
            format.parse().unwrap(),
            offset,
        ));
        stream.stride = rng.bool().then(|| stream.extent() + rng.usize(..6));
    }
    declaration.byte_order = *rng.choice(ByteOrder::ALL).unwrap();
    let alignment = rng.bool().then(|| 1 << rng.u8(..8));
    Packing { declaration, names_fields: true, alignment, lengths: None }
}

/// Writes a model as a .bin, and returns the dump that its description amounts to.
pub fn packed(model: &Model, packing: &Packing, path: &Path) -> RawDump {
    let options = ExportOptions { packing: Some(packing.clone()), ..ExportOptions::default() };
    model.plan_export(None, None, Format::Raw, options).unwrap().write(path).unwrap();
    let description = std::fs::read(described::sidecar_of(path)).unwrap();
    let mesh = serde_json::from_slice::<Value>(&description).unwrap()["meshes"][0].take();
    let number = |value: &Value| value.as_u64().unwrap() as usize;
    let index_type = |buffer: &Value| choice("", buffer["index_type"].as_str().unwrap()).unwrap();

    let mut dump = RawDump { declaration: packing.declaration.clone(), ..RawDump::default() };
    let more = mesh["more_streams"].as_array().into_iter().flatten();
    for (stream, layout) in dump.declaration.streams.iter_mut().zip([&mesh].into_iter().chain(more))
    {
        (stream.file, stream.offset) = (Some(path.into()), number(&layout["vertex_offset"]));
    }
    dump.count = Some(number(&mesh["vertex_count"]));
    dump.topology = choice("", mesh["draws"][0]["topology"].as_str().unwrap()).unwrap();
    if let Some(buffer) = mesh["buffers"].get(0) {
        dump.indices = IndexData {
            file: Some(path.into()),
            offset: number(&buffer["offset"]),
            count: Some(number(&buffer["count"])),
            index_type: index_type(buffer),
            restart: if mesh["draws"][0]["restart"].is_null() { Restart::Off } else { Restart::On },
            ..IndexData::default()
        };
    }
    dump.lengths = packing.lengths.map(|_| match mesh.get("lengths") {
        None => Lengths::Inline,
        Some(table) => Lengths::Table(LengthTable {
            count: Some(number(&table["count"])),
            length_type: index_type(table),
            ..LengthTable::at(path.into(), number(&table["offset"]))
        }),
    });
    dump
}

fn first_mesh(model: &Model) -> Mesh {
    model.inspection.meshes().next().unwrap().mesh.clone()
}

/// `to_true` undoes the fitting of positions to their format, by which it also magnifies a step.
fn assert_rounded(stored: &Attribute, source: &Attribute, to_true: glam::Mat4, what: &str) {
    for vertex in 0..source.len() {
        let own = to_true.transform_point3(stored.floats(vertex).into());
        for (part, wanted) in
            source.floats::<3>(vertex).into_iter().enumerate().take(source.format.width)
        {
            let step = stored.format.step(part).map_or(1e-3, |step| step as f32 * to_true.x_axis.x);
            assert!((own[part] - wanted).abs() <= 0.51 * step + 1e-6, "{what}: {own} for {wanted}");
        }
    }
}

#[test]
fn whatever_is_packed_reads_back() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("packed.bin");
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let mut packing = random_packing(&mut rng);
        let layout =
            rng.choice([Layout::List, Layout::Strip, Layout::StripRestart, Layout::Strips]);
        let index_type = Some(*rng.choice(IndexType::ALL).unwrap());
        let mut options =
            LayoutOptions { layout: layout.unwrap(), index_type, ..Default::default() };
        if options.layout == Layout::Strips && rng.bool() {
            packing.lengths = rng.choice(StripLengths::ALL).copied();
        } else if options.layout == Layout::Strips {
            (options.unindexed, options.index_type) = (true, None);
            let last = packing.declaration.streams.last_mut().unwrap();
            last.append(Field::flag(), "uint16".parse().unwrap());
            last.stride = None;
            let meaning: FlagMeaning = *rng.choice(FlagMeaning::ALL).unwrap();
            packing.declaration.flag = FlagRule { mask: Some(1 << rng.u8(..16)), meaning };
        }
        let what = format!("seed {seed}, {packing}");
        assert_eq!(Packing::parse(&packing.to_string()).as_ref(), Ok(&packing), "{what}");

        let mut model =
            Model::open(format!("sphere:slices={},layers=5,radius=1.7", rng.u8(3..12))).unwrap();
        model.lay_out(options).unwrap();
        let (source, dump) = (first_mesh(&model), packed(&model, &packing, &path));
        let size = std::fs::metadata(&path).unwrap().len() as usize;
        for offset in dump.starts().map(|start| start.1).chain([size]) {
            assert!(offset.is_multiple_of(packing.alignment.unwrap_or(1)), "{what}");
        }
        let described = first_mesh(&Model::open(&path).unwrap());
        let dumped = RawDump::parse(&dump.to_string()["raw:".len()..]).unwrap().read().unwrap();
        let dumped = &dumped.scene.meshes[0];
        assert!(drawn(&described) == drawn(&source) && drawn(dumped) == drawn(&source), "{what}");
        for (_, field) in packing.declaration.fields().filter(|(_, field)| !field.is_flag()) {
            let [source, described_values, dumped] =
                [&source, &described, dumped].map(|mesh| mesh.attribute(&field.semantic).unwrap());
            assert_eq!(
                Vec::<Number>::from_iter(dumped.values()),
                Vec::from_iter(described_values.values()),
                "{what}"
            );
            let to_true =
                described.transforms.first().filter(|_| field.semantic == Semantic::Position);
            assert_rounded(dumped, source, to_true.copied().unwrap_or_default(), &what);
        }
    }
}
