//! What is found in a program's draws, and what is not.

use super::*;
use crate::testing::{drawn_by_position, shape};
use crate::{Code, Severity};

const HILLS: &str = "terrain:rows=12,cols=12,heights=noise,max_height=3";

fn faults(model: &Model) -> Vec<(usize, Code)> {
    let findings = model.findings().into_iter().filter(|own| own.severity != Severity::Note);
    findings.map(|own| (own.mesh, own.code)).collect()
}

#[track_caller]
fn assert_mends(frame: Frame, nth: usize, code: Code, meant: &str) {
    let mut model = frame.open();
    assert_eq!(faults(&model), [(nth, code)]);
    model.mend().unwrap();
    assert_eq!(drawn_by_position(mesh(&model, nth)), drawn_by_position(&shape(meant)));
    assert_eq!(faults(&model), []);
}

fn bind(call: &mut Call, stride: u32) {
    call.inputs.iter_mut().for_each(|input| input.stride = stride);
}

/// Too long, a position's size, and a count of floats in place of bytes.
const WRONG_STRIDES: [u32; 3] = [36, 12, 8];

#[test]
fn a_wrong_stride_is_found_at_any_base_vertex_and_in_any_pool() {
    for (draws, nth) in [(1, 0), (3, 1), (600, 400)] {
        for stride in WRONG_STRIDES {
            let mut frame = Frame::pooled(&vec![HILLS; draws]);
            bind(&mut frame.draws[nth], stride);
            assert_mends(frame, nth, Code::WrongStride, HILLS);
        }
    }
}

#[test]
fn a_wrong_stride_is_found_in_a_cube_without_indices() {
    for stride in WRONG_STRIDES {
        let mut frame = Frame::pooled(&["cube"]);
        let indices = frame.buffers[1].bytes.chunks(2).map(|own| usize::from(own[0]));
        let soup = indices.flat_map(|own| &frame.buffers[0].bytes[32 * own..][..32]);
        frame.buffers[0].bytes = soup.copied().collect();
        frame.draws[0].indices = None;
        bind(&mut frame.draws[0], stride);
        assert_mends(frame, 0, Code::WrongStride, "cube");
    }
}

#[test]
fn a_first_triangle_s_colours_give_its_stride_away() {
    let mut frame = Frame::empty();
    frame.add(cast_slice(&[
        [0.5f32, -0.5, 0.0, 1.0, 0.0, 0.0],
        [0.0, 0.5, 0.0, 0.0, 1.0, 0.0],
        [-0.5, -0.5, 0.0, 0.0, 0.0, 1.0],
    ]));
    let inputs = vec![input("aPos", "float32x3", 0), input("aColor", "float32x3", 12)];
    frame.draws.push(Call { indices: None, inputs, ..list_call(0, 3) });
    bind(&mut frame.draws[0], 12);
    let mut model = frame.open();
    assert_eq!(model.findings()[0].fix.as_deref(), Some("Read the positions with a stride of 24."));
    model.mend().unwrap();
    assert_eq!(mesh(&model, 0).vertices.colors().unwrap().floats(2), [0.0, 0.0, 1.0]);
}

#[test]
fn a_few_positions_that_are_no_numbers_are_no_wrong_stride() {
    let mut frame = Frame::pooled(&[HILLS; 4]);
    let mut bytes = frame.buffers[0].bytes.to_vec();
    bytes[32 * 40..][..4].copy_from_slice(&f32::NAN.to_le_bytes());
    frame.buffers[0].bytes = bytes.into();
    assert_eq!(faults(&frame.open()), [(0, Code::NonFinite)]);
}

#[test]
fn a_wrong_index_type_is_mended_with_the_program_s_own_count() {
    let mut frame = Frame::pooled(&[HILLS, "torus", "torus"]);
    frame.draws[0].indices.as_mut().unwrap().index_type = IndexType::U32;
    assert_mends(frame, 0, Code::WrongIndexType, HILLS);

    let mut frame = Frame::pooled(&[HILLS, "torus"]);
    let (narrow, count) = (frame.buffers[1].bytes.clone(), frame.draws[0].count as usize);
    let wide = narrow[..2 * count].chunks(2).flat_map(|own| [own[0], own[1], 0, 0]);
    let buffer = frame.add(&Vec::from_iter(wide.chain(narrow.iter().copied())));
    frame.draws[0].indices.as_mut().unwrap().buffer = buffer;
    assert_mends(frame, 0, Code::WrongIndexType, HILLS);
}

#[test]
fn a_draw_is_not_blamed_for_leaving_out_the_others_parts() {
    let thirds = |drawn: u32| {
        let mut frame = Frame::pooled(&[HILLS]);
        let count = frame.draws[0].count / 3;
        let third = |nth| Call { first: nth * count, ..list_call(nth as usize, count as usize) };
        frame.draws = (0..drawn).map(third).collect();
        faults(&frame.open())
    };
    assert_eq!(thirds(3), []);
    assert_eq!(thirds(1), [(0, Code::WrongCount)]);
}

#[test]
fn reversed_winding_is_a_doubt_in_one_draw_and_a_convention_in_most() {
    let reversing = |draws: usize| {
        let mut frame = Frame::pooled(&["cube"; 4]);
        let mut bytes = frame.buffers[1].bytes.to_vec();
        bytes.chunks_mut(6).take(12 * draws).for_each(|triangle| triangle[2..].rotate_left(2));
        frame.buffers[1].bytes = bytes.into();
        frame.open()
    };
    assert_eq!(faults(&reversing(1)), [(0, Code::PossibleSlip)]);
    let model = reversing(4);
    assert!(faults(&model).is_empty() && model.inspection.is_wound_in_reverse());
}

#[test]
fn a_closed_mesh_is_not_blamed_for_the_undrawn_ones_behind_it() {
    let mut frame = Frame::pooled(&["cube"; 3]);
    let narrow = |own: u8| [own, 0];
    let indices = &frame.buffers[1].bytes[..72];
    let absolute =
        (0..3).flat_map(|nth| indices.chunks(2).flat_map(move |own| narrow(own[0] + 24 * nth)));
    frame.buffers[1].bytes = absolute.collect();
    frame.draws.truncate(1);
    assert_eq!(faults(&frame.open()), []);
}

#[test]
fn each_wrong_argument_of_a_call_is_named() {
    let with = |code: Code, change: fn(&mut Call)| {
        for meant in [HILLS, "torus"] {
            let mut frame = Frame::pooled(&["cube", meant]);
            change(&mut frame.draws[1]);
            assert_mends(frame, 1, code, meant);
        }
    };
    with(Code::WrongFirst, |call| call.first /= 2);
    with(Code::WrongOffset, |call| call.base_vertex = 0);
    with(Code::WrongCount, |call| call.count -= 1);
}

#[test]
fn a_short_upload_is_no_wrong_stride() {
    for meant in ["cube", "torus", HILLS] {
        let mut frame = Frame::pooled(&[meant]);
        let floats = frame.buffers[0].bytes.len() / 4;
        frame.buffers[0].bytes.truncate(floats);
        let finding = &frame.open().findings()[0];
        assert_eq!(finding.code, Code::IndexOutOfRange, "{meant}");
        assert!(finding.message.contains("the vertex buffer has only"));
    }
}

#[test]
fn an_odd_binding_leads_the_warnings_that_it_causes() {
    let with = |words: &str, change: fn(&mut Call)| {
        let mut frame = Frame::pooled(&["cube"]);
        change(&mut frame.draws[0]);
        let first = frame.open().findings().remove(0);
        assert!(first.code == Code::SuspectBinding && first.message.contains(words), "{first:?}");
    };
    with("an offset of 3", |call| call.inputs[1].offset = 3);
    with("`inNormal` (offset 16, stride 32) and `inUV`", |call| call.inputs[1].offset = 16);
    with("`inPos` (offset 0, stride 32) and", |call| call.inputs[1].offset = 0);
    with("its stride is 8", |call| call.inputs[1].stride = 8);
    with("`inPos` is not read from a buffer", |call| {
        call.constants.push(call.inputs.remove(0).name)
    });
}
