//! The patterns that a part can wear, computed here.

use std::f32::consts::{PI, TAU};

use glam::{FloatExt, IVec3, Vec2, Vec3, vec3};
use image::RgbaImage;
use rayon::prelude::*;

use crate::document::Pattern;
use crate::mesh::Texture;
use crate::named::Named;

pub fn paint(pattern: Pattern) -> Texture {
    let (width, height, colour): (u32, u32, fn(Vec2) -> Vec3) = match pattern {
        Pattern::Checker => (512, 512, checker),
        Pattern::Sand => (512, 512, sand),
        Pattern::Stone => (512, 512, stone),
        Pattern::Earth => (1024, 512, earth),
        Pattern::Moon => (512, 256, moon),
        Pattern::Brass => (4, 4, |_| vec3(0.9, 0.68, 0.25)),
    };
    let pixel = |i: u32| {
        let uv = (Vec2::new((i % width) as f32, (i / width) as f32) + 0.5)
            / Vec2::new(width as f32, height as f32);
        colour(uv).extend(1.0).to_array().map(|part| (part * 255.0) as u8)
    };
    let pixels: Vec<[u8; 4]> = (0..width * height).into_par_iter().map(pixel).collect();
    Texture::from_pixels(
        pattern.name(),
        RgbaImage::from_raw(width, height, pixels.into_flattened()).expect("sized to fit"),
    )
}

/// Digits of 3 by 5 dots, row by row from the top.
const DIGITS: [u16; 10] =
    [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717];

/// Eight by eight cells, each showing its row and column. The hue follows u, so that a squeezed
/// seam is a rainbow.
fn checker(uv: Vec2) -> Vec3 {
    let (cell, within) = ((uv * 8.0).floor(), (uv * 8.0).fract());
    let hue = (Vec3::splat(cell.x / 8.0 * TAU) + vec3(0.0, 4.2, 2.1)).map(f32::cos) * 0.5 + 0.5;
    let is_light = (cell.x + cell.y) % 2.0 == 0.0;
    let dot = (within * 13.0 - Vec2::new(3.0, 4.0)).floor().as_ivec2();
    let digit = DIGITS[if dot.x < 4 { cell.y } else { cell.x } as usize];
    let is_ink = (0..7).contains(&dot.x)
        && dot.x != 3
        && (0..5).contains(&dot.y)
        && digit >> (14 - 3 * dot.y - dot.x % 4) & 1 == 1;
    match (is_ink, is_light) {
        (true, true) => Vec3::splat(0.12),
        (true, false) => Vec3::ONE,
        (false, true) => hue * 0.3 + 0.68,
        (false, false) => hue * 0.45 + 0.22,
    }
}

fn hash(cell: IVec3) -> f32 {
    let mixed = cell.as_uvec3().wrapping_mul(glam::uvec3(0x8DA6_B343, 0xD816_3841, 0xCB1A_B31F));
    let mixed = mixed.x ^ mixed.y ^ mixed.z;
    ((mixed ^ mixed >> 15).wrapping_mul(0x2C1B_3C6D) >> 8) as f32 / (1 << 24) as f32
}

/// Fractal value noise, about 0 to 1.
fn noise(point: Vec3, octaves: i32) -> f32 {
    let octave = |n: i32| {
        let point = point * 2f32.powi(n) + 17.0 * n as f32;
        let cell = point.floor().as_ivec3();
        let t = (point - point.floor()).map(|t| t * t * (3.0 - 2.0 * t));
        let along_x = |y: i32, z: i32| {
            hash(cell + IVec3::new(0, y, z)).lerp(hash(cell + IVec3::new(1, y, z)), t.x)
        };
        let along_y = |z: i32| along_x(0, z).lerp(along_x(1, z), t.y);
        along_y(0).lerp(along_y(1), t.z) / 2f32.powi(n + 1)
    };
    (0..octaves).map(octave).sum::<f32>() / (1.0 - 0.5f32.powi(octaves))
}

fn step(from: f32, to: f32, x: f32) -> f32 {
    f32::inverse_lerp(from, to, x).clamp(0.0, 1.0)
}

fn sand(uv: Vec2) -> Vec3 {
    let ripples = (uv.dot(Vec2::new(260.0, 120.0)) + 22.0 * noise(uv.extend(0.0) * 9.0, 3)).sin();
    vec3(0.84, 0.6, 0.34).lerp(vec3(0.98, 0.79, 0.52), noise(uv.extend(1.0) * 6.0, 6))
        * (0.97 + 0.03 * ripples)
}

/// Courses of blocks in rings, for a pyramid that is mapped from above.
fn stone(uv: Vec2) -> Vec3 {
    let from_centre = uv - 0.5;
    let course = from_centre.abs().max_element() * 36.0;
    let along =
        if from_centre.x.abs() > from_centre.y.abs() { from_centre.y } else { from_centre.x }
            * 20.0
            + course.floor() * 0.5;
    let is_joint = course.fract() < 0.13 || along.rem_euclid(1.0) < 0.06;
    let block = hash(IVec3::new(course as i32, along.floor() as i32, 0));
    vec3(1.0, 0.93, 0.78)
        * (0.8 + 0.12 * block + 0.12 * noise(uv.extend(2.0) * 40.0, 3))
        * if is_joint { 0.72 } else { 1.0 }
}

fn on_sphere(uv: Vec2) -> Vec3 {
    let (sin_a, cos_a) = (uv.y * PI).sin_cos();
    let (sin_b, cos_b) = (uv.x * TAU).sin_cos();
    vec3(sin_a * sin_b, cos_a, sin_a * cos_b)
}

fn earth(uv: Vec2) -> Vec3 {
    let p = on_sphere(uv);
    let height = noise(p * 1.9 + 5.0, 6);
    let sea = vec3(0.04, 0.16, 0.42).lerp(vec3(0.1, 0.42, 0.66), step(0.42, 0.53, height));
    let land = vec3(0.2, 0.48, 0.2).lerp(
        vec3(0.76, 0.66, 0.42),
        step(0.5, 0.7, noise(p * 3.0 + 40.0, 3) + 0.15 - 0.3 * p.y.abs()),
    );
    let ground = sea
        .lerp(land, step(0.525, 0.53, height))
        .lerp(Vec3::splat(0.96), step(1.02, 1.04, p.y.abs() + 0.22 * height));
    ground.lerp(Vec3::ONE, 0.8 * step(0.56, 0.74, noise(p * vec3(3.0, 7.0, 3.0) + 80.0, 5)))
}

fn moon(uv: Vec2) -> Vec3 {
    let p = on_sphere(uv);
    let crater = |i: i32| {
        let random = |axis: i32| hash(IVec3::new(i, axis, 9));
        let centre = (vec3(random(0), random(1), random(2)) - 0.5).normalize_or(Vec3::Y);
        let reach = p.distance(centre) / (0.05 + 0.2 * random(3).powi(3));
        0.1 * step(0.2, 0.0, (reach - 1.0).abs()) - 0.11 * step(0.95, 0.7, reach)
    };
    Vec3::splat(0.52 + 0.26 * step(0.4, 0.6, noise(p * 2.2, 5)) + (0..60).map(crater).sum::<f32>())
}
