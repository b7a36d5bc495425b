//! The draw call that submits a draw, in each API's own words.

use super::Api;
use crate::mesh::{Draw, IndexType, Mesh, Topology};

/// The statements, one a line, or None where the API has no such topology or index type.
pub fn draw_call(api: Api, mesh: &Mesh, draw: &Draw) -> Option<String> {
    let slots = mesh.stream(draw).slots;
    let first = slots.start + draw.origin.skipped_slots as usize;
    let (count, base) = (slots.len(), draw.own_base_vertex());
    let index_type = mesh.buffer_of(draw).map(|buffer| buffer.index_type);
    let offset = first * index_type.map_or(0, IndexType::bytes);
    let restart = index_type.and_then(|index_type| api.restart(draw, index_type));
    let mode = topology_name(api, draw.topology)?;
    let Some(index_type) = index_type else {
        return Some(unindexed_call(
            api,
            &mode,
            draw.topology,
            first as i64 + i64::from(base),
            count,
        ));
    };
    let format = index_type_name(api, index_type)?;
    Some(match api {
        Api::OpenGl => {
            let enable = |value| {
                format!("glEnable(GL_PRIMITIVE_RESTART);\nglPrimitiveRestartIndex({value:#X});\n")
            };
            let (suffix, base) =
                if base == 0 { ("", String::new()) } else { ("BaseVertex", format!(", {base}")) };
            let enable = restart.map(enable).unwrap_or_default();
            format!(
                "{enable}glDrawElements{suffix}({mode}, {count}, {format}, (void *){offset}{base});"
            )
        }
        Api::WebGl2 if base != 0 => return None,
        Api::WebGl2 => format!("gl.drawElements({mode}, {count}, {format}, {offset});"),
        Api::Vulkan => {
            let enable = if restart.is_some() { "VK_TRUE" } else { "VK_FALSE" };
            // Binding a buffer resets the value, so it is set after.
            let custom = restart.filter(|&value| value != index_type.largest());
            let custom =
                custom.map(|value| format!("vkCmdSetPrimitiveRestartIndexEXT(cmd, {value:#X});\n"));
            format!(
                "vkCmdSetPrimitiveTopology(cmd, {mode});\nvkCmdSetPrimitiveRestartEnable(cmd, \
                 {enable});\nvkCmdBindIndexBuffer(cmd, indices, 0, {format});\n\
                 {}vkCmdDrawIndexed(cmd, {count}, 1, {first}, {base}, 0);",
                custom.unwrap_or_default()
            )
        }
        Api::D3d9 if draw.topology == Topology::Points => return None,
        Api::D3d9 => {
            // MinIndex and NumVertices count from the base vertex: they span the index values that
            // name a vertex.
            let lowest = (-i64::from(draw.base_vertex)).max(0);
            let span = (mesh.vertices.len() as i64 - i64::from(draw.base_vertex.max(0))).max(0);
            format!(
                "device->DrawIndexedPrimitive({mode}, {base}, {lowest}, {span}, {first}, {}); \
                 // {format}; it counts primitives",
                primitives(draw.topology, count)
            )
        }
        Api::D3d11 => format!(
            "context->IASetPrimitiveTopology({mode});\ncontext->IASetIndexBuffer(indices, \
             {format}, 0);\ncontext->DrawIndexed({count}, {first}, {base});"
        ),
        Api::D3d12 => {
            let cut = |value| {
                format!(
                    "pipeline.IBStripCutValue = D3D12_INDEX_BUFFER_STRIP_CUT_VALUE_{value:#X};\n"
                )
            };
            format!(
                "{}view.Format = {format};\nlist->IASetPrimitiveTopology({mode});\n\
                 list->DrawIndexedInstanced({count}, 1, {first}, {base}, 0);",
                restart.map(cut).unwrap_or_default()
            )
        }
        Api::Metal => format!(
            "encoder.drawIndexedPrimitives(type: {mode}, indexCount: {count}, indexType: {format}, \
             indexBuffer: indices, indexBufferOffset: {offset}, instanceCount: 1, baseVertex: \
             {base}, baseInstance: 0)"
        ),
        Api::WebGpu => {
            let strip_format =
                restart.map(|_| format!(", stripIndexFormat: {format}")).unwrap_or_default();
            format!(
                "// primitive: {{ topology: {mode}{strip_format} }}\npass.setIndexBuffer(indices, \
                 {format});\npass.drawIndexed({count}, 1, {first}, {base});"
            )
        }
        Api::Gltf => format!(
            "\"mode\": {mode}, with an index accessor of \"componentType\": {format}, \"count\": \
             {count}, \"byteOffset\": {offset}"
        ),
    })
}

fn unindexed_call(api: Api, mode: &str, topology: Topology, first: i64, count: usize) -> String {
    match api {
        Api::OpenGl => format!("glDrawArrays({mode}, {first}, {count});"),
        Api::WebGl2 => format!("gl.drawArrays({mode}, {first}, {count});"),
        Api::Vulkan => format!(
            "vkCmdSetPrimitiveTopology(cmd, {mode});\nvkCmdDraw(cmd, {count}, 1, {first}, 0);"
        ),
        Api::D3d9 => {
            format!(
                "device->DrawPrimitive({mode}, {first}, {}); // it counts primitives",
                primitives(topology, count)
            )
        }
        Api::D3d11 => {
            format!("context->IASetPrimitiveTopology({mode});\ncontext->Draw({count}, {first});")
        }
        Api::D3d12 => format!(
            "list->IASetPrimitiveTopology({mode});\nlist->DrawInstanced({count}, 1, {first}, 0);"
        ),
        Api::Metal => format!(
            "encoder.drawPrimitives(type: {mode}, vertexStart: {first}, vertexCount: {count})"
        ),
        Api::WebGpu => {
            format!("// primitive: {{ topology: {mode} }}\npass.draw({count}, 1, {first});")
        }
        Api::Gltf => format!(
            "\"mode\": {mode}, with attribute accessors of \"count\": {count} from vertex {first}"
        ),
    }
}

fn primitives(topology: Topology, count: usize) -> usize {
    match topology {
        Topology::Points | Topology::LineLoop => count,
        Topology::Lines => count / 2,
        Topology::LineStrip => count.saturating_sub(1),
        Topology::List | Topology::Strip | Topology::Fan => topology.triangles_in(count),
    }
}

fn topology_name(api: Api, topology: Topology) -> Option<String> {
    let (gl, vulkan, metal, gltf) = match topology {
        Topology::Points => ("POINTS", Some("POINT_LIST"), Some(".point"), 0),
        Topology::Lines => ("LINES", Some("LINE_LIST"), Some(".line"), 1),
        Topology::LineLoop => ("LINE_LOOP", None, None, 2),
        Topology::LineStrip => ("LINE_STRIP", Some("LINE_STRIP"), Some(".lineStrip"), 3),
        Topology::List => ("TRIANGLES", Some("TRIANGLE_LIST"), Some(".triangle"), 4),
        Topology::Strip => ("TRIANGLE_STRIP", Some("TRIANGLE_STRIP"), Some(".triangleStrip"), 5),
        Topology::Fan => ("TRIANGLE_FAN", Some("TRIANGLE_FAN"), None, 6),
    };
    Some(match api {
        Api::D3d11 | Api::WebGpu if topology == Topology::Fan => return None,
        Api::OpenGl => format!("GL_{gl}"),
        Api::WebGl2 => format!("gl.{gl}"),
        Api::Vulkan => format!("VK_PRIMITIVE_TOPOLOGY_{}", vulkan?),
        Api::D3d9 => format!("D3DPT_{}", vulkan?.replace('_', "")),
        Api::D3d11 | Api::D3d12 => format!("D3D_PRIMITIVE_TOPOLOGY_{}", vulkan?.replace('_', "")),
        Api::Metal => metal?.into(),
        Api::WebGpu => format!("\"{}\"", vulkan?.replace('_', "-").to_lowercase()),
        Api::Gltf => gltf.to_string(),
    })
}

fn index_type_name(api: Api, index_type: IndexType) -> Option<String> {
    let bits = index_type.bits();
    let (gl, gltf) = match index_type {
        IndexType::U8 => ("UNSIGNED_BYTE", 5121),
        IndexType::U16 => ("UNSIGNED_SHORT", 5123),
        IndexType::U32 => ("UNSIGNED_INT", 5125),
    };
    Some(match api {
        Api::OpenGl => format!("GL_{gl}"),
        Api::WebGl2 => format!("gl.{gl}"),
        Api::Vulkan => format!("VK_INDEX_TYPE_UINT{bits}"),
        Api::Gltf => gltf.to_string(),
        Api::D3d9 | Api::D3d11 | Api::D3d12 | Api::Metal | Api::WebGpu
            if index_type == IndexType::U8 =>
        {
            return None;
        }
        Api::D3d9 => format!("D3DFMT_INDEX{bits}"),
        Api::D3d11 | Api::D3d12 => format!("DXGI_FORMAT_R{bits}_UINT"),
        Api::Metal => format!(".uint{bits}"),
        Api::WebGpu => format!("\"uint{bits}\""),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mesh::Vertices;

    #[test]
    fn direct3d_9_counts_primitives_and_opengl_offsets_in_bytes() {
        let mut mesh = Mesh::new("", Vertices::unplaced(5));
        let draw = mesh.add_indexed(Topology::Strip, IndexType::U16, vec![0; 10]).over(2..10);
        let call = |api| draw_call(api, &mesh, &draw).unwrap();
        assert!(
            call(Api::D3d9)
                .starts_with("device->DrawIndexedPrimitive(D3DPT_TRIANGLESTRIP, 0, 0, 5, 2, 6);")
        );
        assert_eq!(
            call(Api::OpenGl),
            "glDrawElements(GL_TRIANGLE_STRIP, 8, GL_UNSIGNED_SHORT, (void *)4);"
        );
        let below = draw_call(Api::D3d9, &mesh, &Draw { base_vertex: -100, ..draw }).unwrap();
        assert!(
            below.starts_with(
                "device->DrawIndexedPrimitive(D3DPT_TRIANGLESTRIP, -100, 100, 5, 2, 6);"
            )
        );
        assert_eq!(draw_call(Api::WebGpu, &mesh, &Draw::new(Topology::Fan)), None);
    }
}
