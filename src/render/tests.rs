use super::*;
use crate::assembly::{Assembly, rotated};
use crate::document::Camera;
use crate::examples::all;
use crate::mesh::{Draw, IndexType, Mesh, Topology, Vertices};
use crate::model::Model;
use crate::named::Named;

const VERTEX_IDS: &str = "#version 330 core\nflat out int id;\nvoid main() { id = gl_VertexID; \
    gl_Position = vec4(0.0); }";

/// The driver's own assembly of a mesh's one draw, by transform feedback of `gl_VertexID`.
fn driver_assembly(gl: &gl::Context, mesh: &Mesh) -> Vec<[u32; 3]> {
    let (draw, slots) = (&mesh.draws[0], mesh.stream(&mesh.draws[0]).slots);
    let mode = [gl::TRIANGLES, gl::TRIANGLE_STRIP, gl::TRIANGLE_FAN][draw.topology as usize];
    let mut captured = vec![[0u32; 3]; slots.len() + 1];
    // SAFETY: the draw stays within its index buffer, reads no attributes, and has room for all
    // that it captures.
    unsafe {
        let feedback = gl.create_buffer().unwrap();
        let elements = gl.create_buffer().unwrap();
        let query = gl.create_query().unwrap();
        gl.bind_buffer_base(gl::TRANSFORM_FEEDBACK_BUFFER, 0, Some(feedback));
        gl.buffer_data_size(
            gl::TRANSFORM_FEEDBACK_BUFFER,
            size_of_val(&captured[..]) as i32,
            gl::STREAM_READ,
        );
        if draw.restart.is_some() {
            gl.enable(gl::PRIMITIVE_RESTART_FIXED_INDEX)
        } else {
            gl.disable(gl::PRIMITIVE_RESTART_FIXED_INDEX)
        }
        gl.begin_query(gl::TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, query);
        gl.begin_transform_feedback(gl::TRIANGLES);
        if let Some(buffer) = mesh.buffer_of(draw) {
            gl.bind_buffer(gl::ELEMENT_ARRAY_BUFFER, Some(elements));
            gl.buffer_data_u8_slice(gl::ELEMENT_ARRAY_BUFFER, &buffer.to_bytes(), gl::STATIC_DRAW);
            let index_type = [gl::UNSIGNED_BYTE, gl::UNSIGNED_SHORT, gl::UNSIGNED_INT]
                [buffer.index_type as usize];
            let offset = (slots.start * buffer.index_type.bytes()) as i32;
            gl.draw_elements_base_vertex(
                mode,
                slots.len() as i32,
                index_type,
                offset,
                draw.base_vertex,
            );
        } else {
            gl.draw_arrays(mode, slots.start as i32, slots.len() as i32);
        }
        gl.end_transform_feedback();
        gl.end_query(gl::TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
        gl.get_buffer_sub_data(
            gl::TRANSFORM_FEEDBACK_BUFFER,
            0,
            bytemuck::cast_slice_mut(&mut captured),
        );
        captured.truncate(gl.get_query_parameter_u32(query, gl::QUERY_RESULT) as usize);
        assert_eq!(gl.get_error(), gl::NO_ERROR);
    }
    captured
}

#[test]
#[ignore = "needs OpenGL"]
fn assembly_agrees_with_the_driver() {
    let compare = |gl: Arc<gl::Context>| {
        let context = Context::from_gl_context(gl.clone()).unwrap();
        Target::new(&context).unwrap().begin(&context, [1, 1], false).unwrap();
        // SAFETY: builds and binds a program on the current context.
        unsafe {
            let program = gl.create_program().unwrap();
            let shader = gl.create_shader(gl::VERTEX_SHADER).unwrap();
            gl.shader_source(shader, VERTEX_IDS);
            gl.compile_shader(shader);
            gl.attach_shader(program, shader);
            gl.transform_feedback_varyings(program, &["id"], gl::INTERLEAVED_ATTRIBS);
            gl.link_program(program);
            gl.use_program(Some(program));
            gl.bind_vertex_array(gl.create_vertex_array().ok());
            gl.enable(gl::RASTERIZER_DISCARD);
        }
        let mut rng = fastrand::Rng::with_seed(9);
        let mut compared = 0;
        for _ in 0..600 {
            let mut mesh = Mesh::new("", Vertices::unplaced(60));
            let topology = rng.choice(Topology::TRIANGLES).unwrap();
            let index_type = IndexType::ALL[rng.usize(..3)];
            let restart = rng.bool().then(|| index_type.largest());
            let values = Vec::from_iter(
                (0..60).map(|_| restart.filter(|_| rng.u8(..7) == 0).unwrap_or(rng.u32(..12))),
            );
            let indexed = Draw {
                restart,
                base_vertex: rng.i32(0..9),
                ..*mesh.add_indexed(topology, index_type, values)
            };
            mesh.draws[0] = if rng.u8(..5) == 0 { Draw::new(topology) } else { indexed }
                .over(rng.usize(..10)..rng.usize(10..60));
            let ours = Vec::from_iter(Assembly::new(&mesh).corners.into_iter().map(rotated));
            assert_eq!(
                ours,
                Vec::from_iter(driver_assembly(&gl, &mesh).into_iter().map(rotated)),
                "{mesh:?}"
            );
            compared += ours.len();
        }
        compared
    };
    assert!(headless::with_context(compare).unwrap() > 5000);
}

fn shot(source: &str, style: Style) -> Shot {
    let inspection = Arc::new(Model::open(source).unwrap().inspection);
    let camera = Camera::framing(&inspection, 1.0);
    Shot::still(inspection, camera, style, [160, 160], 1.0)
}

fn picture(renderer: &mut Renderer, source: &str, style: Style) -> image::RgbaImage {
    renderer.draw(&shot(source, style)).unwrap();
    renderer.pixels()
}

fn share(picture: &image::RgbaImage, holds: impl Fn([i32; 3]) -> bool) -> f64 {
    picture.pixels().filter(|p| holds([p[0], p[1], p[2]].map(i32::from))).count() as f64
        / (160.0 * 160.0)
}

#[test]
#[ignore = "needs OpenGL"]
fn a_picture_drawn_in_slices_is_the_same() {
    let check = |gl| {
        let renderer = &mut Renderer::new(gl).unwrap();
        let source = "sphere:slices=500,layers=400";
        let shot = shot(source, Style { mode: Mode::Wireframe, ..Style::default() });
        let slices =
            (0..).take_while(|_| !renderer.draw_for(&shot, Some(Duration::ZERO)).unwrap()).count();
        renderer.present();
        let sliced = renderer.pixels();
        assert!(slices > 4 && sliced == picture(renderer, source, shot.style));
    };
    headless::with_context(check).unwrap();
}

#[test]
#[ignore = "needs OpenGL"]
fn pictures_show_what_the_buffers_draw() {
    let check = |gl| {
        let renderer = &mut Renderer::new(gl).unwrap();
        let solid =
            Style { mode: Mode::Solid, grid: false, degenerates: false, ..Style::default() };
        let is_lit = |[_, g, _]: [i32; 3]| g > 60;
        let is_red = |[r, g, _]: [i32; 3]| r > g + 60;
        let unit = share(&picture(renderer, "sphere", solid), is_lit);
        assert!(unit > 0.2);
        for source in ["sphere:radius=1e-15", "sphere:radius=1e15"] {
            assert!(
                (share(&picture(renderer, source, solid), is_lit) - unit).abs() < 0.01,
                "{source}"
            );
        }
        let wire = share(
            &picture(
                renderer,
                "sphere:slices=5,layers=3",
                Style { mode: Mode::Wireframe, ..solid },
            ),
            is_lit,
        );
        assert!(wire > 0.01 && wire < unit / 2.0);

        let direct3d = Style { clockwise: true, left_handed: true, ..solid };
        assert_eq!(
            [solid, direct3d].map(|style| share(&picture(renderer, "sphere", style), is_red)),
            [0.0; 2]
        );
        assert!(
            share(&picture(renderer, "sphere", Style { clockwise: true, ..solid }), is_red) > 0.2
        );
        assert!(share(&picture(renderer, "example:winding-flip", solid), is_red) > 0.2);
        assert_eq!(
            share(
                &picture(renderer, "example:winding-flip", Style { cull: true, ..solid }),
                is_red
            ),
            0.0
        );

        for example in all().filter(|example| example.name != "terrain-16-bit") {
            for &colouring in Colouring::ALL
                .iter()
                .filter(|&&c| c == Colouring::Surface || example.name == "three-cubes")
            {
                let shown = picture(
                    renderer,
                    &format!("example:{}", example.name),
                    Style { colouring, normals: true, ..Style::default() },
                );
                assert!(shown.pixels().all(|pixel| pixel[3] == 255), "{}", example.name);
            }
        }
    };
    headless::with_context(check).unwrap();
}

#[test]
#[ignore = "needs OpenGL"]
fn marks_leave_a_dense_model_in_sight_and_a_highlight_and_seams_show() {
    let check = |gl| {
        let renderer = &mut Renderer::new(gl).unwrap();
        let solid = Style { mode: Mode::Solid, grid: false, ..Style::default() };
        let is_orange = |[r, _, b]: [i32; 3]| r > b + 80;
        assert!(share(&picture(renderer, "sphere:slices=4,layers=4", solid), is_orange) > 0.002);
        let mut dense = Model::open("icosphere:divisions=30").unwrap();
        let mut options = crate::LayoutOptions::new(crate::Layout::Strip);
        options.effort = crate::Effort::Cache;
        dense.lay_out(options).unwrap();
        let inspection = Arc::new(dense.inspection);
        renderer.draw(&Shot { inspection, ..shot("icosphere", solid) }).unwrap();
        assert!(share(&renderer.pixels(), is_orange) < 0.02);

        let is_blue = |[r, _, b]: [i32; 3]| b > r + 50;
        assert_eq!(share(&picture(renderer, "cube", solid), is_blue), 0.0);
        assert!(share(&picture(renderer, "cube", Style { seams: true, ..solid }), is_blue) > 0.005);
        renderer.draw(&Shot { marked: Some(Default::default()), ..shot("cube", solid) }).unwrap();
        assert!(share(&renderer.pixels(), is_blue) > 0.1);
    };
    headless::with_context(check).unwrap();
}
