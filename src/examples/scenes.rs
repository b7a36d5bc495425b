//! Documents of several ordinary parts.

use glam::{DQuat, DVec3, dvec3};

use super::{Example, shape};
use crate::document::Camera;
use crate::document::{
    Document, Mode, Opened, Part, Pattern, Placement, Source, TextureChoice, View,
};

pub const ALL: &[Example] = &[
    Example {
        name: "three-cubes",
        title: "Three cubes",
        about: "From the left: 8, 24 and 36 vertices. Eight corners can carry only averaged \
            normals and one uv each, so light and texture smear; 36 look like 24 and need no \
            indices.",
        shows: None,
        build: three_cubes,
    },
    Example {
        name: "two-seams",
        title: "Two seams",
        about: "The left sphere's last column reuses its first vertices, so the whole texture runs \
            backwards through it. The right one has copies at u = 1. The uv view shows the \
            difference.",
        shows: None,
        build: two_seams,
    },
    Example {
        name: "pyramid-field",
        title: "Pyramid field",
        about: "Four pyramids, each a strip of eight indices, stand on a terrain. Click one to \
            open its parameters and tables.",
        shows: None,
        build: pyramid_field,
    },
    Example {
        name: "earth-moon",
        title: "Earth and Moon",
        about: "Two spheres, a cylinder and a cone, lit from one side. Pause it from the toolbar, \
            or click a part while it moves.",
        shows: None,
        build: earth_moon,
    },
];

fn part(name: &str, source: &str, pattern: Pattern, translation: DVec3) -> Part {
    let placement = Placement { translation, ..Placement::default() };
    Part {
        name: name.into(),
        placement,
        texture: TextureChoice::Pattern(pattern),
        ..Part::new(Source::Shape(shape(source)))
    }
}

fn scene(parts: Vec<Part>, camera: Camera, sun: Option<DVec3>) -> Opened {
    let view = View { camera: Some(camera), mode: Some(Mode::Solid), sun, ..View::default() };
    Opened { document: Document { parts, about: None }, view, ..Opened::default() }
}

fn three_cubes() -> Opened {
    let cube = |(vertices, x): (u32, f64)| {
        let mut cube = part(
            &format!("{vertices} vertices"),
            &format!("cube:vertices={vertices}"),
            Pattern::Checker,
            DVec3::X * x,
        );
        cube.placement.rotation.y = -55.0;
        cube
    };
    let camera = Camera { distance: 11.5, yaw: 0.0, pitch: 26.0, ..Camera::default() };
    scene([(8, -3.2), (24, 0.0), (36, 3.2)].map(cube).into(), camera, None)
}

fn two_seams() -> Opened {
    let sphere = |(seam, x): (&str, f64)| {
        part(
            &format!("Seam {seam}"),
            &format!("sphere:seam={seam}"),
            Pattern::Checker,
            DVec3::X * x,
        )
    };
    let camera = Camera { distance: 6.0, yaw: 0.0, pitch: 10.0, ..Camera::default() };
    scene(
        [("shared", -1.15), ("split", 1.15)].map(sphere).into(),
        camera,
        Some(dvec3(-0.2, 0.3, 1.0)),
    )
}

fn pyramid_field() -> Opened {
    let dunes = "terrain:rows=40,cols=40,cell=2,max_height=7,heights=noise,seed=11";
    let mut parts = vec![part("Sand", dunes, Pattern::Sand, dvec3(-40.0, 0.0, -40.0))];
    let pyramids = [
        ("Great", 30, 20, -12.0, -10.0),
        ("Middle", 20, 14, 17.0, -8.0),
        ("Small", 13, 9, 9.0, 17.0),
        ("Tiny", 8, 6, -13.0, 20.0),
    ];
    for (name, width, height, x, z) in pyramids {
        parts.push(part(
            &format!("{name} pyramid"),
            &format!("pyramid:width={width},height={height}"),
            Pattern::Stone,
            dvec3(x, 1.2, z),
        ));
    }
    let camera = Camera {
        target: dvec3(-4.0, -1.0, 2.0),
        distance: 124.0,
        yaw: 22.0,
        pitch: 22.0,
        orthographic: false,
    };
    let mut opened = scene(parts, camera, Some(dvec3(-0.65, 0.6, 0.5)));
    // Five vertices cannot carry a normal for each side.
    opened.view.flat = true;
    opened
}

fn earth_moon() -> Opened {
    const TILT: f64 = -23.4;
    let tilted = |mut part: Part| {
        part.placement.rotation.z = TILT;
        part.placement.translation =
            DQuat::from_rotation_z(TILT.to_radians()) * part.placement.translation;
        part
    };
    let mut earth =
        tilted(part("Earth", "sphere:slices=40,layers=20,seam=split", Pattern::Earth, DVec3::ZERO));
    earth.placement.spin = 24.0;
    let axis = tilted(part(
        "Axis",
        "cylinder:slices=10,radius=0.02,height=2.7",
        Pattern::Brass,
        DVec3::ZERO,
    ));
    let tip = tilted(part(
        "Axis tip",
        "cone:slices=12,radius=0.07,height=0.2",
        Pattern::Brass,
        DVec3::Y * 1.45,
    ));
    let mut moon = part(
        "Moon",
        "sphere:slices=24,layers=12,radius=0.27,seam=split",
        Pattern::Moon,
        dvec3(-2.0, 0.0, 0.9),
    );
    moon.placement.orbit = 12.0;
    let camera = Camera { distance: 6.6, yaw: 0.0, pitch: 14.0, ..Camera::default() };
    scene(vec![earth, axis, tip, moon], camera, Some(dvec3(0.85, 0.2, 0.55)))
}
