//! Draco and meshopt data, packed here by those libraries' encoders.

use draco_core::{
    DataType, EncoderBuffer, EncoderOptions, FaceIndex, GeometryAttributeType, Mesh, MeshEncoder,
    PointAttribute, PointIndex,
};
use serde_json::json;

use super::file::{F32, Gltf, U16};
use crate::{folder, run};

const POSITIONS: [[f32; 3]; 4] =
    [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 1.0, 0.0], [2.0, 1.0, 0.5]];
const INDICES: [u16; 6] = [0, 1, 2, 2, 1, 3];

fn plain() -> Gltf {
    let mut gltf = Gltf::new();
    let (positions, indices) =
        (gltf.bounded("VEC3", &POSITIONS), gltf.accessor(U16, "SCALAR", &INDICES));
    gltf.add(
        "meshes",
        json!({"primitives": [{"attributes": {"POSITION": positions}, "indices": indices}]}),
    );
    gltf
}

#[track_caller]
fn assert_comes_out_plain(mut gltf: Gltf, extension: &str) {
    let here = folder();
    gltf.json["extensionsUsed"] = json!([extension]);
    gltf.json["extensionsRequired"] = json!([extension]);
    gltf.write(here.path().join("a.gltf"));
    let said = run(&here, "convert a.gltf -o b.glb").ok().err;
    assert!(said.contains("decompressed") && said.contains(extension), "{said}");
    let written = Gltf::read(here.path().join("b.glb"));
    assert_eq!(written.triangles(0), plain().triangles(0));
    assert!(!written.json.to_string().contains(extension));

    gltf.data.fill(0xEE);
    gltf.write(here.path().join("a.gltf"));
    run(&here, "inspect a.gltf").refused("data is damaged");
}

#[test]
fn meshopt_data_is_decoded() {
    let vertices = meshopt::encode_vertex_buffer(&POSITIONS).unwrap();
    let triangles = meshopt::encode_index_buffer(&INDICES.map(u32::from), POSITIONS.len()).unwrap();
    let mut gltf = Gltf { data: Vec::new(), ..plain() };
    let views =
        [(vertices, "ATTRIBUTES", 12, POSITIONS.len()), (triangles, "TRIANGLES", 2, INDICES.len())];
    for (view, (packed, mode, stride, count)) in views.into_iter().enumerate() {
        let extension = json!({"buffer": 0, "byteOffset": gltf.append(&packed),
            "byteLength": packed.len(),
            "byteStride": stride, "count": count, "mode": mode});
        gltf.json["bufferViews"][view]["buffer"] = 1.into();
        gltf.json["bufferViews"][view]["extensions"] =
            json!({"EXT_meshopt_compression": extension});
    }
    gltf.json["buffers"] = json!([{}, {"byteLength": 60,
        "extensions": {"EXT_meshopt_compression": {"fallback": true}}}]);
    assert_comes_out_plain(gltf, "EXT_meshopt_compression");
}

#[test]
fn draco_data_is_decoded() {
    let mut positions = PointAttribute::new();
    positions.init(GeometryAttributeType::Position, 3, DataType::Float32, false, POSITIONS.len());
    positions.buffer_mut().write(0, bytemuck::cast_slice(&POSITIONS));
    let mut mesh = Mesh::new();
    mesh.add_attribute(positions);
    mesh.set_num_faces(2);
    for (face, corners) in (0..).zip(INDICES.as_chunks::<3>().0) {
        mesh.set_face(FaceIndex(face), corners.map(|corner| PointIndex(corner.into())));
    }
    let (mut encoder, mut packed) = (MeshEncoder::new(), EncoderBuffer::new());
    encoder.set_mesh(mesh);
    encoder.encode(&EncoderOptions::new(), &mut packed).unwrap();

    let mut gltf = Gltf::new();
    let extension = json!({"bufferView": gltf.view(packed.data()), "attributes": {"POSITION": 0}});
    gltf.json["accessors"] = json!([
        {"componentType": F32, "type": "VEC3", "count": 4, "min": [0, 0, 0], "max": [2, 1, 0.5]},
        {"componentType": U16, "type": "SCALAR", "count": 6},
    ]);
    gltf.add(
        "meshes",
        json!({"primitives": [{"attributes": {"POSITION": 0}, "indices": 1,
        "extensions": {"KHR_draco_mesh_compression": extension}}]}),
    );
    assert_comes_out_plain(gltf, "KHR_draco_mesh_compression");
}
