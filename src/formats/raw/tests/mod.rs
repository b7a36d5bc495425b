pub mod round_trip;

use std::path::Path;

use glam::{Vec2, Vec3};

use super::*;
use crate::mesh::Mesh;

/// Reads `bytes` as the file `F`.
fn read(bytes: &[u8], settings: &str) -> Result<Dumped, Error> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("F"), bytes).unwrap();
    let mut dump = RawDump::parse(settings)?;
    assert_eq!(RawDump::parse(&dump.to_string()["raw:".len()..]).as_ref(), Ok(&dump));
    dump.map_paths(|name: &Path| folder.path().join(name));
    dump.read()
}

fn mesh(bytes: &[u8], settings: &str) -> Mesh {
    let mut dumped = read(bytes, settings).unwrap();
    assert_eq!(dumped.misfit, None);
    dumped.scene.meshes.remove(0)
}

fn strips(mesh: &Mesh) -> Vec<Vec<u32>> {
    let vertices = |draw| {
        let stream = mesh.stream(draw);
        Vec::from_iter(stream.slots.clone().map(|slot| stream.vertex(slot)))
    };
    mesh.draws.iter().map(vertices).collect()
}

#[test]
fn two_big_endian_streams_give_their_attributes() {
    let bytes = [9, 9, 0x10, 0, 0xF0, 0, 0, 0, 127, 0, 0x81, 9, 0x3C, 0, 0x38, 0];
    let settings = "vertices=F,offset=0x2,count=1,byte_order=BIG,Position=sint16x3/4096,\
                    normals=snorm8x3,TEXCOORD_0=float16x2@1:0,offset1=0XC";
    let vertices = mesh(&bytes, settings).vertices;
    assert_eq!(vertices.positions(), [Vec3::new(1.0, -1.0, 0.0)]);
    assert_eq!(vertices.normals().unwrap(), [Vec3::new(1.0, 0.0, -1.0)]);
    assert_eq!(vertices.uvs().unwrap(), [Vec2::new(1.0, 0.5)]);
}

#[test]
fn fields_that_overlap_each_read_the_files_own_bytes() {
    let settings = "vertices=F,byte_order=big,position=uint16x2@0,_word=uint32@0";
    let vertices = mesh(&[0, 1, 0, 2], settings).vertices;
    assert_eq!(vertices.positions(), [Vec3::new(1.0, 2.0, 0.0)]);
    assert_eq!(vertices.named("_word").unwrap().floats(0), [65538.0]);
}

#[test]
fn lengths_cut_the_indices_into_draws() {
    let expected = [vec![0, 1, 2, 3], vec![4, 5, 6]];
    let rows: [(&[u8], &str); 5] = [
        (&[4, 3, 0, 1, 2, 3, 4, 5, 6], "index_offset=2,lengths=F,lengths_type=u8"),
        (&[0, 1, 2, 3, 4, 5, 6, 4, 0, 3, 0, 7, 7], "lengths=F,lengths_offset=7"),
        (&[4, 0, 3, 0, 0, 1, 2, 3, 4, 5, 6, 9], "index_offset=4,lengths=F,lengths_count=2"),
        (
            &[2, 9, 1, 9, 0, 1, 2, 3, 4, 5, 6],
            "index_offset=4,lengths=F,lengths_type=u8,lengths_stride=2,lengths_add=2",
        ),
        (&[4, 0, 1, 2, 3, 3, 4, 5, 6, 0, 9], "lengths=inline"),
    ];
    for (bytes, settings) in rows {
        let mesh = mesh(bytes, &format!("indices=F,index_type=u8,{settings}"));
        assert_eq!(strips(&mesh), expected, "{settings}");
        assert_eq!(mesh.draws[0].topology, Topology::Strip);
    }
}

#[test]
fn a_flag_in_the_vertex_cuts_strips_in_each_of_its_meanings() {
    let rows = [
        ("skip", [128, 128, 0, 1, 128, 128, 0], vec![vec![0, 1, 2, 3], vec![4, 5, 6]]),
        ("skip", [128, 128, 0, 0, 128, 0, 0], vec![vec![0, 1, 2, 3], vec![3, 4, 5, 6]]),
        ("start", [128, 0, 1, 0, 129, 0, 0], vec![vec![0, 1, 2, 3], vec![4, 5, 6]]),
        ("end", [0, 0, 0, 128, 0, 0, 128], vec![vec![0, 1, 2, 3], vec![4, 5, 6]]),
    ];
    for (meaning, flags, expected) in rows {
        let bytes = flags.map(|flag| [0, 0, 0, flag]);
        let settings =
            format!("vertices=F,position=sint8x3,flag=sint8,flag_mask=0x80,flag_means={meaning}");
        assert_eq!(strips(&mesh(bytes.as_flattened(), &settings)), expected, "{meaning}");
    }
}

#[test]
fn any_value_can_restart() {
    let mesh = mesh(&[0, 1, 2, 0x80, 3, 4, 5], "indices=F,index_type=u8,restart=0x80");
    assert_eq!(mesh.draws[0].restart, Some(0x80));
}

#[test]
fn a_description_that_cannot_hold_is_refused_by_its_cause() {
    for (settings, words) in [
        ("uv=float32x3", "uv has 2 numbers"),
        ("uv=float32x2,uvs=float16x2", "`uv` is declared twice"),
        ("nromal=float32x3", "Did you mean `normal`?"),
        ("uv=float32x2@1:0", "stream 1 needs offset1"),
        ("uv=float32x2@2:0,offset2=4", "stream 1 has no attribute"),
        ("uv=float32x2@-4", "the offset of uv cannot be `-4`"),
        ("flag=float32", "flag is one integer"),
        ("stride=0", "leave it out"),
        ("stride=8", "the stride of 8 is less than the 12 bytes up to the end of the position"),
        ("count=9", "9 vertices are asked for, but only 5 fit"),
        ("offset=99", "past the file's 64 bytes"),
        ("indices=F,restart=0x10000", "does not fit u16"),
        ("lengths_offset=4", "needs lengths=FILE"),
        ("lengths=inline", "needs indices=FILE"),
    ] {
        let read = read(&[0; 64], &format!("vertices=F,{settings}"));
        let error = read.map_or_else(Some, |dumped| dumped.misfit).expect(settings);
        assert!(error.to_string().contains(words), "{settings}: {error}");
    }
}
