//! Smooth lines and dots of any width.

use glam::{DMat4, Vec3};
use three_d::{
    Blend, Context, DepthTest, ElementBuffer, Program, RenderStates, VertexBuffer, WriteMask,
};

use super::palette::Rgb;
use super::{Frame, colour, matrix};
use crate::error::Error;

pub struct Line {
    /// The first that it belongs to.
    pub triangle: u32,
    pub ends: [Vec3; 2],
    pub colour: [u8; 4],
}

impl Line {
    /// It takes the colour of its stroke.
    pub fn white(triangle: usize, ends: [Vec3; 2]) -> Self {
        Self { triangle: triangle as u32, ends, colour: [255; 4] }
    }
}

pub struct Lines {
    ends: [VertexBuffer<[f32; 3]>; 2],
    colours: VertexBuffer<[f32; 4]>,
    quads: ElementBuffer<u32>,
    /// Rising, so that stepping draws a prefix.
    triangles: Vec<u32>,
}

impl Lines {
    pub fn new(context: &Context, lines: Vec<Line>) -> Self {
        let end =
            |i: usize| Vec::from_iter(lines.iter().flat_map(|line| [line.ends[i].to_array(); 4]));
        let colours = Vec::from_iter(
            lines.iter().flat_map(|line| [line.colour.map(|part| f32::from(part) / 255.0); 4]),
        );
        let quads = Vec::from_iter(
            (0..lines.len() as u32).flat_map(|i| [0, 1, 2, 2, 1, 3].map(|corner| 4 * i + corner)),
        );
        Self {
            ends: [0, 1].map(|i| VertexBuffer::new_with_data(context, &end(i))),
            colours: VertexBuffer::new_with_data(context, &colours),
            quads: ElementBuffer::new_with_data(context, &quads),
            triangles: lines.iter().map(|line| line.triangle).collect(),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Stroke {
    /// In points.
    pub width: f32,
    pub colour: Rgb,
    pub opacity: f32,
    pub depth_test: DepthTest,
    /// Lines of this triangle and later ones are left out.
    pub until: usize,
}

impl Stroke {
    /// Hidden by faces in front.
    pub fn tested(width: f32, colour: Rgb, opacity: f32) -> Self {
        Self { width, colour, opacity, depth_test: DepthTest::LessOrEqual, until: usize::MAX }
    }

    /// Drawn over whatever is there, and under whatever follows.
    pub fn behind(width: f32, colour: Rgb, opacity: f32) -> Self {
        Self { depth_test: DepthTest::Always, ..Self::tested(width, colour, opacity) }
    }
}

pub struct LinePass(Program);

/// Blended, with the picture's own alpha left opaque.
pub fn overlaid(depth_test: DepthTest) -> RenderStates {
    let write_mask = WriteMask { alpha: false, ..WriteMask::COLOR };
    RenderStates { write_mask, depth_test, blend: Blend::TRANSPARENCY, ..RenderStates::default() }
}

impl LinePass {
    pub fn new(context: &Context) -> Result<Self, Error> {
        let vertex = include_str!("../../assets/shaders/lines.vert");
        let fragment = include_str!("../../assets/shaders/lines.frag");
        Program::from_source(context, vertex, fragment).map(Self).map_err(Error::graphics)
    }

    pub fn draw(&self, frame: &Frame, lines: &Lines, world_from_mesh: DMat4, stroke: Stroke) {
        let count =
            lines.triangles.partition_point(|&triangle| (triangle as usize) < stroke.until) as u32;
        frame.pace.step(|| {
            if count > 0 {
                self.submit(frame, lines, count, world_from_mesh, stroke)
            }
        });
    }

    fn submit(
        &self,
        frame: &Frame,
        lines: &Lines,
        count: u32,
        world_from_mesh: DMat4,
        stroke: Stroke,
    ) {
        let program = &self.0;
        program.use_uniform(
            "clip_from_mesh",
            matrix(frame.lens.clip_from_view * frame.lens.view_from_world * world_from_mesh),
        );
        // Lines come forward by a few of their widths, so that the faces they lie on do not hide
        // them.
        let pixels = f64::from((3.0 + stroke.width) * frame.shot.scale / frame.shot.size[1] as f32);
        program.use_uniform(
            "pull",
            three_d::Vec4::from(frame.lens.nearer(pixels).as_vec4().to_array()),
        );
        program.use_uniform(
            "half_size",
            three_d::Vec2::from(frame.shot.size.map(|side| side as f32 / 2.0)),
        );
        program.use_uniform("width", stroke.width * frame.shot.scale);
        program.use_uniform("tint", colour(stroke.colour, stroke.opacity));
        program.use_vertex_attribute("start", &lines.ends[0]);
        program.use_vertex_attribute("end", &lines.ends[1]);
        program.use_vertex_attribute("color", &lines.colours);
        program.draw_subset_of_elements(
            overlaid(stroke.depth_test),
            frame.viewport,
            &lines.quads,
            0,
            6 * count,
        );
    }
}
