//! Declared bytes in and out: `raw:`, `scan` and `--vertex`.

use std::process::Command;

use crate::{Outcome, codes, folder, meshes, run, write};

const TORUS: &str = "torus --layout list";

/// A torus as `game.dat`, after a header of 100 bytes. Returns its counts of vertices and indices.
fn bury(here: &tempfile::TempDir, vertex: &str) -> [u64; 2] {
    run(here, &format!("convert {TORUS} --vertex {vertex} -o torus.bin")).ok();
    let bytes = std::fs::read(here.path().join("torus.bin")).unwrap();
    write(here, "game.dat", [&[b'H'; 100][..], &bytes].concat());
    let totals = &run(here, "inspect torus.bin --json").ok().json()["totals"];
    ["vertices", "indices"].map(|key| totals[key].as_u64().unwrap())
}

#[test]
fn a_scan_s_source_opens_as_the_mesh() {
    let here = folder();
    bury(&here, "uv=float16x2,position=float32x3,byte_order=big");
    run(&here, "inspect game.dat").refused("stripscope scan");
    let found = run(&here, "scan game.dat --json").ok().json();
    let source = found["readings"][0]["source"].as_str().unwrap();
    let (ours, packed) = (meshes(&here, source), meshes(&here, "torus.bin"));
    for pointer in ["/0/positions", "/0/uvs", "/0/draws/0/indices"] {
        assert_eq!(ours.pointer(pointer).unwrap(), packed.pointer(pointer).unwrap(), "{pointer}");
    }
    assert!(run(&here, "scan game.dat").ok().out.contains(source));
    assert!(run(&here, "scan torus.bin.json").ok().out.starts_with("No mesh was found."));
    run(&here, "scan missing.dat").refused("missing.dat");
}

#[test]
fn a_wrong_stride_fails_the_check_and_is_mended() {
    let here = folder();
    let [vertices, indices] = bury(&here, "position=float32x3,normal=float32x3,uv=float32x2");
    let start = 100 + 32 * vertices;
    let source = |stride: u32| {
        format!(
            "raw:vertices=game.dat,offset=100,stride={stride},count={vertices},\
             indices=game.dat,index_offset={start},index_count={indices}"
        )
    };
    run(&here, &format!("check {}", source(32))).ok();
    for stride in [12, 24, 36, 64] {
        assert_eq!(codes(&here, &source(stride))[0], "wrong-stride", "{stride}");
        assert_eq!(run(&here, &format!("check {}", source(stride))).status, 1);
        assert_eq!(meshes(&here, &format!("{} --fix", source(stride))), meshes(&here, &source(32)));
    }
}

#[test]
fn packing_says_its_rounding_and_refuses_what_does_not_fit() {
    let here = folder();
    let pack =
        |vertex: &str, file: &str| run(&here, &format!("convert cube --vertex {vertex} -o {file}"));
    let said = pack("position=sint16x3*0.3", "cube.bin").ok().err;
    assert!(said.contains("Largest rounding error: 0.1 in positions"), "{said}");
    assert!(said.contains("Left out, since the declaration lacks them"), "{said}");
    pack("position=sint8x3/1024", "wide.bin").refused("cannot hold");
    pack("position=float32x3,uv=float32x2@8", "wide.bin").refused("uv overlaps position");
    pack("color=unorm8x4", "wide.bin").refused("which the mesh lacks");
    pack("position=snorm16x3", "wide.obj").refused(".bin");
    assert!(!here.path().join("wide.bin").exists());
}

#[test]
fn batches_keep_to_their_limit_and_draw_the_same() {
    let here = folder();
    let source = "torus:slices=40,layers=30";
    for (options, limit) in [
        ("--layout list --max-vertices 32", 32),
        ("--layout strip --max-vertices 16", 16),
        ("--layout strips --max-vertices 64 --index-type u8", 64),
        ("--layout strip-restart --split --index-type u8", 255),
    ] {
        run(&here, &format!("convert {source} {options} -o batches.json")).ok();
        run(&here, &format!("diff {source} batches.json")).ok();
        let mesh = meshes(&here, "batches.json")[0].take();
        let draws = mesh["draws"].as_array().unwrap();
        let restart = |draw: &serde_json::Value| draw["restart"].as_u64();
        for draw in draws {
            let indices =
                draw["indices"].as_array().into_iter().flatten().filter_map(|own| own.as_u64());
            assert!(
                indices.filter(|&own| Some(own) != restart(draw)).all(|own| own < limit),
                "{options}"
            );
        }
        assert!(draws.len() as u64 >= 1200 / limit, "{options}");
    }
}

#[test]
#[ignore = "needs gcc, g++ and rustc"]
fn packed_source_code_compiles_to_the_bytes_of_the_bin() {
    const C: &str = "#include <stdio.h>\n#include \"m.h\"\nint main(void) { \
        return !fwrite(torus_vertices, sizeof torus_vertices, 1, fopen(\"out\", \"wb\")); }";
    const RUST: &str = "#[allow(dead_code)] mod m; fn main() { \
        let all = &raw const m::TORUS_VERTICES; \
        let bytes = unsafe { std::slice::from_raw_parts(all.cast::<u8>(), \
        m::TORUS_VERTEX_COUNT * m::TORUS_VERTEX_STRIDE) }; \
        std::fs::write(\"out\", bytes).unwrap() }";
    let here = folder();
    write(&here, "main.c", C);
    write(&here, "main.rs", RUST);
    for vertex in [
        "position=snorm16x3,normal=snorm10-10-10-2,uv=float16x2,align=32,lengths=u16",
        "uv=unorm8x2,position=float32x3@3,normal=snorm8x3@17,stride=23",
        "position=float64x3,normal=unorm8x3*2-1,uv=sint16x2/4096@1:0",
    ] {
        for file in ["m.bin", "m.h", "m.rs"] {
            run(&here, &format!("convert torus --layout strips --vertex {vertex} -o {file}")).ok();
        }
        let bin = std::fs::read(here.path().join("m.bin")).unwrap();
        for compiler in [
            "gcc -std=c99 -Wall -Wno-unused -Werror main.c",
            "g++ -std=c++17 -Wall -Wno-unused -Werror -x c++ main.c",
            "rustc --edition 2021 -D warnings main.rs",
        ] {
            let command = format!("{compiler} -o real && ./real");
            Outcome::of(Command::new("sh").args(["-c", &command]).current_dir(&here)).ok();
            let out = std::fs::read(here.path().join("out")).unwrap();
            assert!(out.len() > 1000 && bin.starts_with(&out), "{vertex}: {compiler}");
        }
    }
}

#[test]
fn a_weld_merges_vertices_that_differ_only_in_what_is_left_out() {
    let here = folder();
    let vertices = |file: &str| {
        run(&here, &format!("inspect {file} --json")).ok().json()["totals"]["vertices"].clone()
    };
    run(&here, "convert cube -o cube.glb").ok();
    run(&here, "convert cube.glb --weld --without normals,uvs -o bare.glb").ok();
    assert_eq!(vertices("bare.glb"), 8);
    let packed = run(&here, "convert cube.glb --weld --vertex position=sint16x3/256 -o m.bin").ok();
    assert!(packed.err.contains("as undeclared: `normals` and `uvs`"), "{}", packed.err);
    assert_eq!(vertices("m.bin"), 8);
}

#[test]
fn a_header_says_what_a_fixed_point_number_is_worth() {
    let here = folder();
    run(&here, "convert cube --vertex position=sint16x3/256 -o m.h").ok();
    let header = std::fs::read_to_string(here.path().join("m.h")).unwrap();
    assert!(header.contains("#define CUBE_POSITION_STEP 0.00390625f"), "{header}");
}

#[test]
fn a_texture_goes_into_a_gltf_and_needs_uvs() {
    let here = folder();
    image::RgbImage::new(2, 2).save(here.path().join("skin.png")).unwrap();
    run(&here, "convert cube --texture skin.png -o m.gltf").ok();
    let written = std::fs::read_to_string(here.path().join("m.gltf")).unwrap();
    assert!(written.contains("baseColorTexture") && written.contains("image/png"));
    run(&here, "convert cube --texture lost.png -o m.gltf").refused("lost.png");
    run(&here, "convert cube -o m.stl").ok();
    run(&here, "convert m.stl --texture skin.png -o m.gltf").refused("no mesh has uvs");
}
