//! A mesh from two pasted arrays, with a guess for whatever the user has not stated.

use std::sync::Arc;

use super::best_topology;
use crate::formats::paste::{self, Unreadable};
use crate::mesh::{Draw, IndexBuffer, IndexType, Mesh, Topology, Vertices};

/// Each None is guessed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pasted {
    pub positions: String,
    pub indices: String,
    /// Numbers for each vertex.
    pub stride: Option<usize>,
    pub index_type: Option<IndexType>,
    pub topology: Option<Topology>,
    pub restart: Option<bool>,
}

/// What the two texts say. An empty text gives None.
#[derive(Debug)]
pub struct Understood {
    /// With the stride that they were read at.
    pub vertices: Result<Option<(Arc<Vertices>, usize)>, Unreadable>,
    pub indices: Result<Option<Arc<IndexBuffer>>, Unreadable>,
    pub mesh: Option<Mesh>,
}

impl Pasted {
    /// Text from the clipboard, put where it belongs: one array or both.
    pub fn sorted(text: String) -> Self {
        let is_indices = |text: &str| {
            paste::read(text).map(|numbers| {
                numbers.indices(text, IndexType::U32).is_ok() && !numbers.looks_like_positions(text)
            })
        };
        let ends = ["};", "];", "]);", "])\n", "]\n"]
            .iter()
            .filter_map(|end| Some(text.find(end)? + end.len()));
        let two_arrays = ends.map(|end| text.split_at(end)).find_map(|(first, second)| {
            let (first_is_indices, second_is_indices) =
                (is_indices(first).ok()?, is_indices(second).ok()?);
            if is_indices(&text).is_ok() {
                return None;
            }
            Some(if first_is_indices && !second_is_indices {
                (second, first)
            } else {
                (first, second)
            })
        });
        let (positions, indices) = two_arrays.unwrap_or(if is_indices(&text) == Ok(false) {
            (&text, "")
        } else {
            ("", &text)
        });
        Self {
            positions: positions.trim().into(),
            indices: indices.trim().into(),
            ..Self::default()
        }
    }

    /// `fallback` stands in for positions that were not pasted.
    pub fn understand(&self, fallback: Option<Arc<Vertices>>) -> Understood {
        let numbers = |text: &str| {
            paste::read(text).map(|numbers| Some(numbers).filter(|numbers| numbers.len() > 0))
        };
        let indices = numbers(&self.indices).and_then(|numbers| {
            let Some(numbers) = numbers else { return Ok(None) };
            let index_type = self.index_type.unwrap_or_else(|| numbers.likely_index_type());
            numbers.indices(&self.indices, index_type).map(|buffer| Some(Arc::new(buffer)))
        });
        let buffer = indices.as_ref().ok().and_then(Option::as_ref);
        let named =
            buffer.map(|buffer| Vertices::implied_by(&buffer.values, buffer.index_type).len());
        let vertices = numbers(&self.positions).and_then(|numbers| {
            let Some(numbers) = numbers else { return Ok(None) };
            let stride =
                self.stride.unwrap_or_else(|| numbers.likely_stride(&self.positions, named));
            let positions = numbers.positions(stride)?;
            Ok(Some((Arc::new(Vertices::at(positions)), stride)))
        });
        let mesh = match (&vertices, &indices) {
            (Ok(None), Ok(None)) | (Err(_), _) | (_, Err(_)) => None,
            (Ok(vertices), Ok(indices)) => {
                Some(self.mesh(vertices.clone().map(|own| own.0).or(fallback), indices.as_deref()))
            }
        };
        Understood { vertices, indices, mesh }
    }

    fn mesh(&self, vertices: Option<Arc<Vertices>>, indices: Option<&IndexBuffer>) -> Mesh {
        let implied = || {
            indices
                .map(|buffer| Vertices::implied_by(&buffer.values, buffer.index_type))
                .unwrap_or_default()
                .into()
        };
        let mut mesh = Mesh {
            name: "Pasted arrays".into(),
            vertices: vertices.unwrap_or_else(implied),
            ..Mesh::default()
        };
        let mut draw = Draw::new(Topology::List);
        if let Some(IndexBuffer { index_type, values }) = indices {
            let largest = index_type.largest();
            let restarts = self.restart.unwrap_or_else(|| {
                values.contains(&largest) && mesh.vertices.len() <= largest as usize
            });
            draw.buffer = Some(mesh.add_buffer(*index_type, values.clone()));
            draw.restart = restarts.then_some(largest);
        }
        mesh.draws.push(draw);
        mesh.draws[0].topology = self.topology.unwrap_or_else(|| best_topology(&mesh));
        mesh
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_arrays_pasted_at_once_find_their_boxes() {
        let positions = "float v[] = {0,0,0, 1,0,0, 0,1,0};";
        let indices = "WORD ix[] = {0, 1, 2};";
        for text in [format!("{positions}\n{indices}"), format!("{indices}\r\n\r\n{positions}\r\n")]
        {
            assert_eq!(
                Pasted::sorted(text),
                Pasted {
                    positions: positions.into(),
                    indices: indices.into(),
                    ..Pasted::default()
                }
            );
        }
        assert_eq!(Pasted::sorted(indices.into()).indices, indices);
    }

    #[test]
    fn indices_alone_get_a_topology_and_a_restart() {
        let pasted = Pasted {
            indices: "GLushort ix[] = {3,0,4,1,5,2, 0xFFFF, 6,3,7,4,8,5};".into(),
            ..Pasted::default()
        };
        let mesh = pasted.understand(None).mesh.unwrap();
        assert_eq!(
            (mesh.draws[0].topology, mesh.draws[0].restart, mesh.vertices.len()),
            (Topology::Strip, Some(0xFFFF), 9)
        );
    }
}
