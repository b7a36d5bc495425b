//! The grid that the scene stands on.

use glam::{DMat4, DVec3};
use three_d::Context;

use super::lines::{Line, Lines};
use super::palette::{AXES, Palette};
use crate::mesh::Bounds;

/// Lines a round number apart under the scene, fading outward, with the x and z axes in their
/// colours.
pub fn grid(context: &Context, bounds: Bounds, palette: &Palette) -> (Lines, DMat4) {
    const REACH: i32 = 12;
    let wanted = Some(bounds.diagonal() / 9.0).filter(|&step| step > 0.0).unwrap_or(1.0);
    let decade = 10f64.powf(wanted.log10().floor());
    let step = [1.0, 2.0, 5.0]
        .into_iter()
        .map(|times| times * decade)
        .rfind(|&step| step <= wanted * 1.5)
        .unwrap_or(decade);
    let middle = (bounds.centre().as_dvec3() / step).round();
    let mut lines = Vec::new();
    for (across, along) in (-REACH..=REACH)
        .flat_map(|across| (-REACH..REACH).map(move |along| (across as f32, along as f32)))
    {
        let fade = (1.0 - across.hypot(along + 0.5) / REACH as f32).max(0.0);
        for (axis, turn) in [(0, [1, 2, 0]), (2, [0, 2, 1])] {
            let is_axis = middle[2 - axis] + f64::from(across) == 0.0;
            let ([r, g, b], strength) =
                if is_axis { (AXES[axis], 230.0) } else { (palette.grid, 110.0) };
            let ends = [along, along + 1.0]
                .map(|along| glam::Vec3::from(turn.map(|i| [across, along, 0.0][i])));
            lines.push(Line { triangle: 0, ends, colour: [r, g, b, (strength * fade) as u8] });
        }
    }
    let floor = DVec3::new(middle.x * step, bounds.min.y.into(), middle.z * step);
    (
        Lines::new(context, lines),
        DMat4::from_translation(floor) * DMat4::from_scale(DVec3::splat(step)),
    )
}
