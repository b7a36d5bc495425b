//! Heightmaps: 8- and 16-bit grey PNG, Terrain-RGB, and square `.r16`.

use std::path::Path;

use super::{Problem, extension, file};
use crate::error::Error;
use crate::mesh::{MAX_VERTICES, within};
use crate::shapes::{Heightmap, Heights};

pub fn read(path: &Path) -> Result<Heightmap, Error> {
    let bytes = file::read(path).map_err(Problem::from);
    bytes
        .and_then(|bytes| if extension(path) == "r16" { r16(&bytes) } else { png(&bytes) })
        .map_err(|p| p.in_file(path))
}

fn r16(bytes: &[u8]) -> Result<Heightmap, Problem> {
    let side = within(bytes.len() as u64 / 2, MAX_VERTICES, "pixels")?.isqrt();
    if 2 * side * side != bytes.len() {
        return Err(format!("its {} bytes are not a square of 16-bit values", bytes.len()).into());
    }
    let values = bytes.as_chunks().0.iter().map(|pixel| f32::from(u16::from_le_bytes(*pixel)) / 65_535.0).collect();
    Ok(Heightmap { width: side, height: side, values, unit: Heights::Shares })
}

fn png(bytes: &[u8]) -> Result<Heightmap, Problem> {
    let reader = || image::ImageReader::new(std::io::Cursor::new(bytes)).with_guessed_format();
    let (width, height) = reader()?.into_dimensions()?;
    within(u64::from(width) * u64::from(height), MAX_VERTICES, "pixels")?;
    let image = reader()?.decode()?.into_rgb16();
    let in_metres = image.pixels().any(|pixel| pixel[0] != pixel[1] || pixel[1] != pixel[2]);
    let unit = if in_metres { Heights::Metres } else { Heights::Shares };
    let value = |pixel: &image::Rgb<u16>| {
        let [r, g, b] = pixel.0.map(|part| f64::from(part >> 8));
        if in_metres {
            (-10_000.0 + 0.1 * (65_536.0 * r + 256.0 * g + b)) as f32
        } else {
            f32::from(pixel[0]) / 65_535.0
        }
    };
    Ok(Heightmap { width: width as usize, height: height as usize, values: image.pixels().map(value).collect(), unit })
}
