//! An image as its file held it. It is decoded only when shown, so that a bad one never stops
//! geometry.

use std::sync::OnceLock;

use bytes::Bytes;
use image::RgbaImage;

use crate::error::{Error, ErrorKind};

/// Larger images are scaled down to a size that every OpenGL 3.3 driver in use takes.
const LARGEST_SIDE: u32 = 4096;

pub struct Texture {
    pub name: String,
    pub bytes: Bytes,
    decoded: OnceLock<Result<RgbaImage, Error>>,
}

impl Texture {
    pub fn new(name: String, bytes: Bytes) -> Self {
        Self { name, bytes, decoded: OnceLock::new() }
    }

    pub fn from_pixels(name: &str, pixels: RgbaImage) -> Self {
        let mut png = std::io::Cursor::new(Vec::new());
        pixels.write_to(&mut png, image::ImageFormat::Png).expect("a vector takes any write");
        Self {
            name: name.into(),
            bytes: png.into_inner().into(),
            decoded: OnceLock::from(Ok(pixels)),
        }
    }

    pub fn pixels(&self) -> Result<&RgbaImage, &Error> {
        let decode = || {
            let image = image::load_from_memory(&self.bytes).map_err(|error| {
                Error::new(ErrorKind::Malformed, format!("{} cannot be shown: {error}", self.name))
            })?;
            let is_large = image.width().max(image.height()) > LARGEST_SIDE;
            Ok(if is_large { image.thumbnail(LARGEST_SIDE, LARGEST_SIDE) } else { image }
                .into_rgba8())
        };
        self.decoded.get_or_init(decode).as_ref()
    }
}

impl std::fmt::Debug for Texture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} ({} bytes)", self.name, self.bytes.len())
    }
}

impl PartialEq for Texture {
    fn eq(&self, other: &Self) -> bool {
        self.bytes == other.bytes
    }
}
