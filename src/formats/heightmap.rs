//! Heightmaps: 8- and 16-bit grey PNG, Terrain-RGB, Terrarium, and square `.r16`.

use std::io::{BufRead, BufReader, Cursor, Seek};
use std::path::Path;

use super::file::{self, Inputs};
use super::{Problem, extension};
use crate::error::Error;
use crate::mesh::{MAX_VERTICES, within};
use crate::shapes::{HeightEncoding, Heightmap, Heights};

/// `encoding` is that of a picture in colour.
pub fn read(
    path: &Path,
    encoding: HeightEncoding,
    inputs: &mut Inputs,
) -> Result<Heightmap, Error> {
    let mut read = || -> Result<Heightmap, Problem> {
        // The size is checked before the file is read.
        let (file, size) = file::open(path)?;
        if extension(path) == "r16" {
            within(size / 2, MAX_VERTICES, "pixels")?;
            return r16(&inputs.read(path)?);
        }
        let (width, height) = picture(BufReader::new(file))?.into_dimensions()?;
        within(u64::from(width) * u64::from(height), MAX_VERTICES, "pixels")?;
        png(&inputs.read(path)?, encoding)
    };
    read().map_err(|problem| problem.in_file(path))
}

fn picture<R: BufRead + Seek>(reader: R) -> Result<image::ImageReader<R>, Problem> {
    Ok(image::ImageReader::new(reader).with_guessed_format()?)
}

fn r16(bytes: &[u8]) -> Result<Heightmap, Problem> {
    let side = (bytes.len() / 2).isqrt();
    if 2 * side * side != bytes.len() {
        return Err(format!("its {} bytes are not a square of 16-bit values", bytes.len()).into());
    }
    let values = bytes
        .as_chunks()
        .0
        .iter()
        .map(|pixel| f32::from(u16::from_le_bytes(*pixel)) / 65_535.0)
        .collect();
    Ok(Heightmap { width: side, height: side, values, unit: Heights::Shares })
}

fn png(bytes: &[u8], encoding: HeightEncoding) -> Result<Heightmap, Problem> {
    let image = picture(Cursor::new(bytes))?.decode()?.into_rgb16();
    let is_grey = image.pixels().all(|pixel| pixel[0] == pixel[1] && pixel[1] == pixel[2]);
    let value = |pixel: &image::Rgb<u16>| {
        let [r, g, b] = pixel.0.map(|part| f64::from(part >> 8));
        match (is_grey, encoding) {
            (true, _) => f32::from(pixel[0]) / 65_535.0,
            (false, HeightEncoding::TerrainRgb) => {
                (-10_000.0 + 0.1 * (65_536.0 * r + 256.0 * g + b)) as f32
            }
            (false, HeightEncoding::Terrarium) => (256.0 * r + g + b / 256.0 - 32_768.0) as f32,
        }
    };
    let (width, height) = (image.width() as usize, image.height() as usize);
    let unit = if is_grey { Heights::Shares } else { Heights::Metres };
    Ok(Heightmap { width, height, values: image.pixels().map(value).collect(), unit })
}
