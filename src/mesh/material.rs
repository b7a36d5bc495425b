//! As much of a material as makes a mesh recognisable.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{Affine2, Vec3, Vec4};

use super::Texture;

#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    pub name: String,
    /// Linear red, green, blue and alpha, which multiply the texture.
    pub color: Vec4,
    pub texture: Option<Arc<Texture>>,
    pub mapping: Mapping,
    pub alpha: Alpha,
    pub double_sided: bool,
    /// Where the whole of it is written down.
    pub home: MaterialHome,
    /// The files that it names and that cannot be read, each with the cause.
    pub missing: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum MaterialHome {
    /// There is no more to it than this.
    #[default]
    None,
    /// An entry of the glTF that the mesh was read from.
    Gltf,
    /// Under its name in one of these OBJ material libraries.
    Libraries(Arc<[PathBuf]>),
}

/// How a texture lies on the uvs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mapping {
    pub uv_set: u32,
    pub texture_from_uv: Affine2,
    pub sampler: Sampler,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sampler {
    /// Along u and along v.
    pub wrap: [Wrap; 2],
    /// Magnified texels stay squares.
    pub is_nearest: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    #[default]
    Repeat,
    Clamp,
    Mirror,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Alpha {
    #[default]
    Opaque,
    /// What has less alpha than this is cut away.
    Mask(f32),
    Blend,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            color: Vec4::ONE,
            texture: None,
            mapping: Mapping::default(),
            alpha: Alpha::Opaque,
            double_sided: false,
            home: MaterialHome::None,
            missing: Vec::new(),
        }
    }
}

impl Material {
    /// The exponent between light and the numbers of a screen, near enough for an inspector.
    const GAMMA: f32 = 2.2;

    pub fn linear(on_screen: Vec3) -> Vec3 {
        on_screen.powf(Self::GAMMA)
    }

    pub fn color_on_screen(&self) -> Vec3 {
        self.color.truncate().powf(Self::GAMMA.recip())
    }

    pub fn textured(texture: Texture) -> Self {
        Self { texture: Some(Arc::new(texture)), ..Self::default() }
    }
}
