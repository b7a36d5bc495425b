use glam::Vec3;

use super::*;
use crate::mesh::Semantic;

fn understood(text: &str) -> Understood {
    match Clipboard::of(text) {
        Clipboard::Arrays(pasted) => pasted.understand(None),
        Clipboard::Code(_) => panic!("taken for code: {text}"),
    }
}

fn columns(text: &str) -> String {
    understood(text).reading.columns.unwrap_or_else(|| panic!("no columns in {text}")).to_string()
}

#[test]
fn two_arrays_pasted_at_once_find_their_boxes() {
    let positions = "float v[] = {0,0,0, 1,0,0, 0,1,0};";
    let indices = "WORD ix[] = {0, 1, 2};";
    for text in [format!("{positions}\n{indices}"), format!("{indices}\r\n\r\n{positions}\r\n")] {
        let Pasted { positions: a, indices: b, .. } = Pasted::sorted(&text);
        assert_eq!((&*a, &*b), (positions, indices));
    }
    assert_eq!(Pasted::sorted(indices).indices, indices);
}

#[test]
fn indices_alone_get_a_topology_and_a_restart() {
    let mesh = understood("GLushort ix[] = {3,0,4,1,5,2, 0xFFFF, 6,3,7,4,8,5};").mesh.unwrap();
    assert_eq!(
        (mesh.draws[0].topology, mesh.draws[0].restart, mesh.vertices.len()),
        (Topology::Strip, Some(0xFFFF), 9)
    );
}

#[test]
fn arrays_are_told_apart_by_name_in_any_language_and_order() {
    for text in [
        "faces = np.array([[0, 1, 2]], dtype=np.uint32)  # it's one\nuvs = [0,0, 1,0, 0,1]\n\
         points = np.array([[0,0,0],\n [2,0,0],\n [0,2,0]])",
        "const N: usize = 3;\nconst UVS: [[f32; 2]; 3] = [[0.,0.], [1.,0.], [0.,1.]];\n\
         const INDICES: &[u16] = &[0, 1, 2];\nlet positions = vec![0., 0., 0., 2., 0., 0., 0., \
         2., 0.];",
        "private static final float[] VERTICES = new float[]\n{ 0f,0f,0f, 2f,0f,0f, 0f,2f,0f };\n\
         float[] texCoords = { 0,0, 1,0, 0,1 };\nshort[] drawOrder = { 0, 1, 2 };",
        "std::vector<int> tris{0, 1, 2};\nstd::vector<float> uv{0,0, 1,0, 0,1};\n\
         std::vector<int> verts{0,0,0, 2,0,0, 0,2,0};",
        "const shape = {\n  position: [0,0,0, 2,0,0, 0,2,0],\n  texcoord: [0,0, 1,0, 0,1],\n  \
         indices: [0, 1, 2],\n};",
        r#"{"vertices": [[0,0,0], [2,0,0], [0,2,0]], "cells": [[0,1,2]], "uv": [0,0,1,0,0,1]}"#,
    ] {
        let Understood { mesh, notes, .. } = understood(text);
        let mesh = mesh.unwrap_or_else(|| panic!("{text}"));
        assert_eq!(mesh.vertices.positions(), [Vec3::ZERO, 2.0 * Vec3::X, 2.0 * Vec3::Y], "{text}");
        assert_eq!((&mesh.buffers[0].values[..], notes), (&[0, 1, 2][..], Vec::new()), "{text}");
        assert!(mesh.vertices.get(&Semantic::UVS).is_some(), "{text}");
    }
}

#[test]
fn an_array_that_is_left_out_is_named() {
    let text = "float vertices[] = {0,0,0, 1,0,0, 0,1,0};\nfloat normals[] = {0,0,1, 0,0};\n\
                float floorVertices[] = {0,0,0, 1,0,0, 0,0,1};";
    let notes = [
        "`normals` is left out. It has 5 numbers for 3 vertices.",
        "`floorVertices` is left out. Another array has its part.",
    ];
    assert_eq!(understood(text).notes, notes);
}

#[test]
fn columns_get_their_roles() {
    for (text, expected) in [
        ("float q[] = {-1,-1, 0,0,\n 1,-1, 1,0,\n 1,1, 1,1,\n -1,1, 0,1};", "xy+uv"),
        ("float t[] = {-.5,-.5,0, 1,0,0,\n .5,-.5,0, 0,1,0,\n 0,.5,0, .5,.5,1};", "xyz+rgb"),
        (
            "float t[] = {\n// position, colour\n0,0,0, 1,0,0,\n 1,0,0, 0,1,0,\n 0,1,0, 1,1,1};",
            "xyz+rgb",
        ),
        ("float t[] = {0,0,0,1,\n 1,0,1,1,\n 0,1,0,1};", "xyz+skip"),
        ("V t[] = {{{0,0}, {1,0,0}}, {{1,0}, {0,1,0}}, {{0,1}, {0,0,1}}};", "xy+rgb"),
        (
            "const V: &[Vertex] = &[Vertex { position: [0.0, 0.5, 0.0], normal: [1.0, 0.0, 0.0] \
             },\n\
             Vertex { position: [1.0, 0.5, 0.0], normal: [0.0, 1.0, 0.0] }];",
            "xyz+normal",
        ),
    ] {
        assert_eq!(columns(text), expected, "{text}");
    }
}

#[test]
fn stated_columns_overrule_the_guess() {
    let mut pasted = Pasted::sorted("float q[] = {-1,-1, 0,0,\n 1,-1, 1,0,\n 1,1, 1,1};");
    assert_eq!(
        pasted.scene(None).unwrap().meshes[0].vertices.positions()[1],
        Vec3::new(1.0, -1.0, 0.0)
    );
    pasted.stated.columns = Columns::parse("skip+xyz").ok();
    assert_eq!(
        pasted.scene(None).unwrap().meshes[0].vertices.positions()[1],
        Vec3::new(-1.0, 1.0, 0.0)
    );
    pasted.stated.columns = Columns::parse("uv+uv").ok();
    assert!(pasted.scene(None).unwrap_err().to_string().contains("No column is a position"));
}

#[test]
fn what_computes_is_run_and_the_rest_is_read() {
    for (text, is_code) in [
        ("for (int i = 0; i < n; i++) indices.push_back(i);", true),
        ("float v[] = {-s,-s,0, s,-s,0, 0,s,0};", true),
        ("float v[] = {0,0,0, 1,0,0, 0,1,0};\nv[4] = 7;", true),
        ("float v[] = {0,0, 1,0, 0,1, 1,1};\nglDrawArrays(GL_TRIANGLE_STRIP, 0, 4);", true),
        ("#define CUT 0xFFFF\nWORD indices[] = {0, 1, 2, CUT, 2, 1, 3};", true),
        ("WORD indices[] = {0, 1, 2, CUT, 2, 1, 3};", false),
        ("Indices for the cube:\n0 1 2\n2 1 3", false),
        ("ix[0] = 0; ix[1] = 1;\nix[2] = 2;", false),
        ("hello", false),
    ] {
        assert_eq!(matches!(Clipboard::of(text), Clipboard::Code(_)), is_code, "{text}");
    }
}

#[test]
fn mended_indices_go_back_into_their_own_text() {
    let back = |text: &str, values: &[u32]| {
        let buffer = IndexBuffer { index_type: IndexType::U16, values: values.into() };
        Pasted::sorted(text).with_indices(&buffer)
    };
    let rows = "faces = [[0, 1, 2],  # top\n         [1, 2, 3]]";
    assert_eq!(back(rows, &[0, 1, 2, 2, 1, 3]).unwrap(), rows.replace("1, 2, 3", "2, 1, 3"));
    assert_eq!(back(rows, &[0, 1, 2]), None);
    assert_eq!(
        back("const STRIP: [u16; 4] = [0, 1, u16::MAX, 2];", &[0, 1, 2, 0xFFFF, 3]).unwrap(),
        "const STRIP: [u16; 5] = [0, 1, 2, u16::MAX, 3];"
    );
    assert_eq!(back("GLubyte ix[] = {0, 1, 2};", &[0, 1, 300]), None);
    let longer = back("const STRIP: [u16; 6] = [\r\n0, 1, 2,\r\n2, 1, 3];", &[1; 15]).unwrap();
    assert_eq!((longer.matches("\r\n").count(), longer.matches('\n').count()), (2, 2));
    assert_eq!(Pasted::sorted(rows).index_name().unwrap(), "faces");
}

#[test]
fn any_text_is_sorted_and_copied_back_without_a_panic() {
    let mut rng = fastrand::Rng::with_seed(12);
    let pieces = Vec::from_iter(
        "[|]|{|}|=|;|\n|1,2,3|-|verts|ix|:|,| |'|/*|é|#|\"|(|)|<repeats 2 times>|0.5".split('|'),
    );
    let buffer = IndexBuffer { index_type: IndexType::U16, values: vec![0, 1, 2] };
    for _ in 0..10_000 {
        let text: String =
            (0..rng.usize(..16)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        let pasted = Pasted::sorted(&text);
        assert!(text.contains(&pasted.positions) && text.contains(&pasted.indices), "{text}");
        _ = (pasted.understand(None), pasted.with_indices(&buffer));
    }
}

#[test]
fn rows_of_three_are_a_list_however_badly_they_fit() {
    let text = "vertices = [[0,0,0], [1,0,0], [1,1,0], [0,1,0], [2,0,0], [2,1,0]]\nfaces = \
        [[1,2,3], [1,3,4], [2,5,6], [2,6,3]]";
    assert_eq!(understood(text).reading.topology, Some(Topology::List));
}

#[test]
fn one_array_stays_whole_as_a_person_or_a_debugger_writes_it() {
    for text in [
        "\u{feff}Indices für Würfel:\r\n\r\n0;\t1;\t2;\t-1\r\n",
        "#define N 4\nconst int rows = 9;\nstatic const WORD ix[4] = { 0, 1, 2, (WORD)-1 };\n\
         int n = 3;",
        "WORD ix[N] =\n{\n0, 1,\n2, 0xFFFF,\n};",
        "let ix: [u16; 4] = [0, 1_u16, 2u16, u16::MAX];",
        "$1 = {0, 1 <repeats 1 times>, 2, 65535}",
        "(uint16_t [4]) ix = ([0] = 0, [1] = 1, [2] = 2, [3] = 65535)",
        "[0]\t0x0000\tunsigned short\n[1]\t1\tunsigned short\n[2]\t2\tunsigned short\n\
         [3]\t65535\tunsigned short",
    ] {
        let indices = understood(text).indices.unwrap().unwrap_or_else(|| panic!("{text}"));
        assert_eq!(indices.values, [0, 1, 2, 0xFFFF], "{text}");
    }
    for text in [
        "Vertex v[2] = {{{1, -2, 0.5}, {0, 1}}, {{4, 0.5, 6}, {1, 1}}};",
        "vec![Vec3::new(1.0, -2.0, 0.5_f32), Vec3::new(4.0, 0.5, 6.0)]",
        "[0] = {x=1 y=-2 z=0.5}\n[1] = {x=4 y=0.5 z=6}",
        "v[0] = D3DXVECTOR3(1, -2, .5);\nv[1] = D3DXVECTOR3(4, .5, 6);",
        "1 -2 0.5\n4 0.5 6",
        "fn points() -> Vec<f32> {\n    vec![1.0, -2.0, 0.5, 4.0, 0.5, 6.0]\n}",
    ] {
        let vertices = understood(text).vertices.unwrap().unwrap_or_else(|| panic!("{text}"));
        let expected = [Vec3::new(1.0, -2.0, 0.5), Vec3::new(4.0, 0.5, 6.0)];
        assert_eq!(vertices.positions(), expected, "{text}");
    }
}
