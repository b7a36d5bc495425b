//! Frames made by hand, as the script would record them. Real ones are in `tests/program`.

mod findings;
mod meshes;

use bytemuck::cast_slice;

use super::records::{self, Outcome};
use super::*;
use crate::Model;
use crate::document::{CaptureSource, Opened, Source};
use crate::error::ErrorKind;
use crate::mesh::Mesh;
use crate::progress::Progress;
use crate::testing::drawn;

const STRIDE: u32 = 32;

impl Frame {
    fn empty() -> Self {
        let (name, renderdoc) = ("frame.rdc".into(), "1.24".into());
        let (draws, skipped, buffers) = Default::default();
        Self { name, api: Api::OpenGl, renderdoc, draws, skipped, buffers }
    }

    /// Shapes as lists, end to end in one vertex buffer and one index buffer, with a draw for each.
    fn pooled(shapes: &[&str]) -> Self {
        let (mut frame, mut floats, mut indices) = (Self::empty(), Vec::<f32>::new(), Vec::new());
        for (nth, shape) in shapes.iter().enumerate() {
            let mesh = crate::testing::shape(shape);
            let list = Vec::from_iter(drawn(&mesh).into_iter().flatten().map(|own| own as u16));
            frame.draws.push(Call {
                first: indices.len() as u32,
                base_vertex: floats.len() as i32 / 8,
                ..list_call(nth, list.len())
            });
            indices.extend(list);
            let values = (0..mesh.vertices.len()).flat_map(|own| mesh.vertices.values_of(own));
            floats.extend(values.map(|value| value.as_f32()));
        }
        frame.add(cast_slice(&floats));
        frame.add(cast_slice(&indices));
        frame
    }

    fn add(&mut self, bytes: &[u8]) -> ContentsId {
        let name = format!("Buffer {}", self.buffers.len());
        self.buffers.push(Contents { name, start: 0, bytes: Bytes::copy_from_slice(bytes) });
        ContentsId(self.buffers.len() - 1)
    }

    fn open_with(self, positions: Vec<PositionChoice>) -> Result<Model, crate::Error> {
        let source = Source::Capture(CaptureSource { positions, ..CaptureSource::held(self) });
        Model::build(Opened::of(source), None, &Progress::default())
    }

    fn open(self) -> Model {
        self.open_with(Vec::new()).unwrap()
    }
}

fn input(name: &str, format: &str, offset: u64) -> Input {
    let (name, format, buffer) = (name.into(), format.parse().unwrap(), ContentsId(0));
    Input { name, format, buffer, offset, stride: STRIDE, is_bgra: false, undecoded: None }
}

/// It reads vertices from the first buffer, and 16-bit indices from the second.
fn list_call(nth: usize, count: usize) -> Call {
    let (buffer, index_type) = (ContentsId(1), IndexType::U16);
    Call {
        event: Event { id: EventId(10 * nth as u32 + 10), name: "draw".into(), marker: None },
        topology: Topology::List,
        first: 0,
        count: count as u32,
        base_vertex: 0,
        instances: 1,
        indices: Some(Indices { buffer, offset: 0, index_type, restart: None, from_slot: 0 }),
        inputs: vec![
            input("inPos", "float32x3", 0),
            input("inNormal", "float32x3", 12),
            input("inUV", "float32x2", 24),
        ],
        from_vertex: 0,
        has_company: false,
        per_instance: Vec::new(),
        constants: Vec::new(),
        unbound: Vec::new(),
    }
}

fn mesh(model: &Model, nth: usize) -> &Mesh {
    &model.inspection.parts[0].meshes[nth].mesh
}

const HEADING: &str = concat!(
    "{\"stripscope_frame\": {\"version\": 1, \"renderdoc\": \"1.24\"}}\n",
    "{\"frame\": {\"name\": \"a.rdc\", \"api\": \"vulkan\", \"draws\": 1}}\n"
);

#[test]
fn records_that_begin_again_keep_their_buffers_and_drop_their_draws() {
    let buffer = "{\"buffer\": {\"name\": \"b\", \"start\": 0, \"length\": 3}}\n{\n}";
    let skipped = "{\"skipped\": {\"event\": 7, \"name\": \"draw\", \"cause\": \"patches\"}}\n";
    let again = HEADING.split_inclusive('\n').nth(1).unwrap();
    let text = [HEADING, buffer, skipped, again, skipped, "{\"end\": null}\n"].concat();
    let frame = records::read_sent(text.as_bytes()).unwrap();
    assert_eq!((frame.api, frame.skipped.len()), (Api::Vulkan, 1));
    assert_eq!(frame.buffers[0].bytes, "{\n}");
    for length in 0..text.len() {
        let outcome = records::read(&text.as_bytes()[..length], &Progress::default());
        assert!(matches!(outcome, Ok(Outcome::Cut { .. })), "{length}");
    }
}

#[test]
fn records_of_another_version_or_past_the_limit_are_refused() {
    let refusal =
        |text: String| records::read_sent(text.as_bytes()).unwrap_err().in_file("stdin".as_ref());
    let newer = refusal(HEADING.replace("\"version\": 1", "\"version\": 2"));
    assert!(newer.to_string().contains("install-extension"));
    let huge = "{\"buffer\": {\"name\": \"b\", \"start\": 0, \"length\": 5000000000}}\n";
    assert_eq!(refusal([HEADING, huge].concat()).kind(), ErrorKind::TooLarge);
}

#[test]
fn no_number_in_a_frame_makes_it_panic() {
    let mut rng = fastrand::Rng::with_seed(15);
    for _ in 0..300 {
        let mut frame = Frame::pooled(&["cube", "sphere:slices=5,layers=4"]);
        let wild = rng.choice([0, 1, 3, 13, 100, 70_000, i32::MAX as u64, u64::MAX]).unwrap();
        let (call, nth) = (&mut frame.draws[rng.usize(..2)], rng.usize(..3));
        let indices = call.indices.as_mut().unwrap();
        match rng.u32(..12) {
            0 => call.first = wild as u32,
            1 => call.count = wild as u32,
            2 => call.base_vertex = wild as i32,
            3 => call.from_vertex = wild as u32,
            4 => indices.offset = wild,
            5 => indices.from_slot = wild as u32,
            6 => indices.buffer = ContentsId(wild as usize),
            7 => call.inputs[nth].offset = wild,
            8 => call.inputs[nth].stride = wild as u32,
            9 => call.inputs[nth].buffer = ContentsId(wild as usize),
            10 => (call.indices, call.first) = (None, wild as u32),
            _ => frame.buffers[nth % 2].start = wild,
        }
        let mut model = frame.open();
        let skipped = model.notes().iter().any(|note| note.starts_with("Not shown"));
        assert!(model.totals().draws == 2 || skipped);
        model.mend().unwrap();
        let layout = crate::LayoutOptions { weld: true, ..Default::default() };
        if model.findings().iter().all(|own| own.severity != crate::Severity::Error) {
            model.lay_out(layout).unwrap();
        }
    }
}
