//! Textures on the GPU, one for each image and way of sampling it.

use std::collections::HashMap;
use std::sync::Arc;

use three_d::{Context, Interpolation, Mipmap, Texture2D, Wrapping};

use crate::mesh::{Sampler, Texture, Wrap};

#[derive(Default)]
pub struct Images {
    /// By the address of the image that each keeps alive.
    uploaded: HashMap<*const Texture, (Arc<Texture>, HashMap<Sampler, Texture2D>)>,
}

impl Images {
    pub fn forget_unused(&mut self) {
        self.uploaded.retain(|_, (source, _)| Arc::strong_count(source) > 1);
    }

    /// None for an image that cannot be decoded.
    pub fn get(
        &mut self,
        context: &Context,
        source: &Arc<Texture>,
        sampler: Sampler,
    ) -> Option<&Texture2D> {
        let pixels = source.pixels().ok()?;
        let (_, by_sampler) = self
            .uploaded
            .entry(Arc::as_ptr(source))
            .or_insert_with(|| (source.clone(), HashMap::new()));
        Some(by_sampler.entry(sampler).or_insert_with(|| {
            let [along_u, along_v] = sampler.wrap.map(|wrap| match wrap {
                Wrap::Repeat => Wrapping::Repeat,
                Wrap::Clamp => Wrapping::ClampToEdge,
                Wrap::Mirror => Wrapping::MirroredRepeat,
            });
            let shrunk = Interpolation::Linear;
            let magnified =
                if sampler.is_nearest { Interpolation::Nearest } else { Interpolation::Linear };
            let (width, height, mipmap) =
                (pixels.width(), pixels.height(), Some(Mipmap::default()));
            let texture = Texture2D::new_empty::<[u8; 4]>(
                context, width, height, shrunk, magnified, mipmap, along_u, along_v,
            );
            texture.fill(pixels.as_chunks::<4>().0);
            texture
        }))
    }
}
