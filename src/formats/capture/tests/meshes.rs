//! From calls to meshes: windows, sharing and meanings.

use std::sync::Arc;

use super::*;
use crate::formats::capture::meanings::meanings;
use crate::inspection::diff::{Diff, DiffOptions};
use crate::inspection::report::Report;
use crate::mesh::Semantic;
use crate::testing::{drawn_by_position, shape};

#[test]
fn draws_on_one_buffer_share_it_and_keep_their_own_numbers() {
    let model = Frame::pooled(&["cube", "torus"]).open();
    let [cube, torus] = [0, 1].map(|nth| mesh(&model, nth));
    assert!(Arc::ptr_eq(&cube.vertices, &torus.vertices));
    assert!(Arc::ptr_eq(&cube.buffers[0], &torus.buffers[0]));
    let totals = model.totals();
    assert_eq!((totals.vertices, totals.indices), (torus.vertices.len(), torus.index_count()));
    assert_eq!((torus.draws[0].first, torus.draws[0].base_vertex), (36, 24));
    assert_eq!((torus.name.as_str(), torus.vertices.stride()), ("EID 20 draw", 32));
    assert_eq!(drawn_by_position(torus), drawn_by_position(&shape("torus")));
}

#[test]
fn a_draw_in_a_large_pool_has_only_its_part_and_reports_the_program_s_numbers() {
    let model = Frame::pooled(&["cube"; 2000]).open();
    assert_eq!((model.totals().vertices, model.totals().indices), (2000 * 24, 2000 * 36));
    let last = mesh(&model, 1999);
    assert_eq!(drawn_by_position(last), drawn_by_position(&shape("cube")));
    assert_eq!(last.vertices.origins.as_ref().unwrap().numbers[0], 1999 * 24);
    let report = serde_json::to_value(Report::new(&model.inspection, &[])).unwrap();
    let draw = &report["meshes"][1999]["draws"][0];
    assert_eq!([&draw["first"], &draw["base_vertex"]], [1999 * 36, 1999 * 24]);
    assert!(draw["call"].as_str().unwrap().ends_with("(void *)143928, 47976);"));
}

#[test]
fn other_data_in_the_buffer_is_no_part_of_the_mesh() {
    for junk in [f32::NAN, 1e30] {
        let mut frame = Frame::pooled(&["cube"]);
        let bytes = [cast_slice(&[junk; 16]), &frame.buffers[0].bytes[..]].concat();
        (frame.buffers[0].bytes, frame.draws[0].base_vertex) = (bytes.into(), 2);
        let model = frame.open();
        assert_eq!((model.totals().vertices, model.totals().real), (24, 12));
    }
}

#[test]
fn what_is_left_out_is_said() {
    let mut frame = Frame::pooled(&["cube", "cube"]);
    frame.draws[0].inputs[1].buffer = frame.add(&[0; 100]);
    frame.draws[1].inputs[2].stride = 0;
    frame.draws[1].instances = 5;
    let event = Event { id: EventId(30), name: "draw".into(), marker: None };
    frame.skipped.push(Skipped { event, cause: Obstacle::Patches });
    let model = frame.open();
    assert_eq!(
        model.notes()[..4],
        [
            "Not shown, as patches have no triangles until they are tessellated: EID 30.",
            "`inNormal` is left out, as its buffer ends before the draw does: EID 10.",
            "`inUV` is left out, as its stride of 0 gives every vertex the same value: EID 20.",
            "An instanced draw shows once, without its inputs for each instance: EID 20.",
        ]
    );
    assert!(mesh(&model, 0).vertices.normals().is_none() && model.totals().real == 24);
}

#[test]
fn a_bgra_colour_reads_as_the_shader_gets_it() {
    let mut frame = Frame::pooled(&["cube"]);
    let buffer = frame.add(&[0, 51, 255, 255].repeat(24));
    let colour = Input { buffer, stride: 4, is_bgra: true, ..input("COLOR", "unorm8x4", 0) };
    frame.draws[0].inputs.push(colour);
    let model = frame.open();
    assert_eq!(mesh(&model, 0).vertices.colors().unwrap().floats(7), [1.0, 0.2, 0.0, 1.0]);
}

#[test]
fn inputs_are_known_by_their_names_and_formats() {
    for (inputs, expected) in [
        ("vertexNormal float32x3, vertex float32x3", "normals positions"),
        ("TEXCOORD float16x2, POSITION sint16x4", "uvs positions"),
        ("_input0 float32x2, _input1 float32x3", "_input0 positions"),
        ("aTangent float32x3, aCoord float32x2", "aTangent positions"),
        ("pos float32x3, normal unorm8x4, prevPos float32x3", "positions normal prevPos"),
        ("uv0 float32x2, uv1 float32x2, xyz float32x3", "uvs uv1 positions"),
        ("id uint32", "id"),
    ] {
        let each = inputs.split(", ").filter_map(|own| own.split_once(' '));
        let inputs = Vec::from_iter(each.map(|(name, format)| input(name, format, 0)));
        let found = Vec::from_iter(meanings(&inputs, &[]).iter().map(Semantic::to_string));
        assert_eq!(found.join(" "), expected);
    }
}

#[test]
fn a_chosen_position_must_be_some_draw_s() {
    let choose = |name: &str| {
        Frame::pooled(&["sphere:radius=3"])
            .open_with(vec![PositionChoice { name: name.into(), among: None }])
    };
    let model = choose("innormal").unwrap();
    assert!((mesh(&model, 0).vertices.positions()[0].length() - 1.0).abs() < 1e-5);
    assert!(model.notes().is_empty());
    assert!(choose("inPoss").err().unwrap().to_string().contains("Did you mean `inPos`?"));
}

#[test]
fn a_large_draw_excuses_no_change_in_a_small_one() {
    let frame = |small: &str| Frame::pooled(&["sphere:radius=100000", small]).open().inspection;
    let [before, after] = ["sphere:radius=1", "sphere:radius=1.01"].map(frame);
    let is_same = |other| {
        let diff = Diff::new([&before, other], DiffOptions::default(), &Progress::default());
        diff.unwrap().difference.draws_the_same()
    };
    assert!(is_same(&before) && !is_same(&after));
}
