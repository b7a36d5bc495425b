use super::*;
use crate::analysis::{Census, Code, Severity, diagnose};
use crate::testing::{random_shape, shape};

fn counts(source: &str) -> [usize; 6] {
    let mesh = shape(source);
    let t = Census::new(&mesh).totals;
    [t.vertices, t.indices, t.triangles, t.real, t.repeated_index, t.zero_area]
}

#[test]
fn counts_follow_their_formulas() {
    assert_eq!(counts("pyramid"), [5, 8, 6, 6, 0, 0]);
    for (vertices, indices) in [(8, 36), (24, 36), (36, 0)] {
        assert_eq!(counts(&format!("cube:vertices={vertices}")), [vertices, indices, 12, 12, 0, 0]);
    }
    for (s, l) in [(3, 2), (4, 4), (5, 4), (31, 17)] {
        let (slots, real) = (2 * (s + 1) * l, 2 * s * (l - 1));
        let size = format!("slices={s},layers={l}");
        assert_eq!(
            counts(&format!("sphere:{size}")),
            [s * (l + 1), slots, slots - 2, real, 2 * (l - 1), 2 * s]
        );
        assert_eq!(
            counts(&format!("sphere:{size},seam=split"))[..2],
            [(s + 1) * (l + 1), slots + 2 * (l - 1)]
        );
        let cylinder =
            [s * (l + 1) + 2 * (s + 2), slots, slots - 2 + 2 * s, 2 * s * (l + 1), 2 * (l - 1), 0];
        assert_eq!(counts(&format!("cylinder:{size}")), cylinder);
        assert_eq!(counts(&format!("cone:slices={s}")), [3 * s + 2, 3 * s, 2 * s, 2 * s, 0, 0]);
        assert_eq!(
            counts(&format!("terrain:rows={s},cols={l}"))[..4],
            [(s + 1) * (l + 1), 6 * s * l, 2 * s * l, 2 * s * l]
        );
        assert_eq!(counts(&format!("torus:slices={s},layers={}", l + 1))[3], 2 * s * (l + 1));
        assert_eq!(
            counts(&format!("icosphere:divisions={l}"))[..4].iter().step_by(3).sum::<usize>(),
            30 * l * l + 2
        );
    }
}

#[test]
fn every_shape_is_sound_and_faces_the_way_of_its_normals() {
    let mut rng = fastrand::Rng::with_seed(2);
    for &kind in ShapeKind::ALL.iter().cycle().take(20 * ShapeKind::ALL.len()) {
        let shape = random_shape(&mut rng, kind);
        let mesh = shape.build(None).unwrap();
        let census = Census::new(&mesh);
        let findings = diagnose(&mesh, &census, &[]).findings;
        assert!(
            findings.iter().all(|f| f.code.severity() == Severity::Note),
            "{shape}: {findings:?}"
        );

        let is_open = matches!(
            kind,
            ShapeKind::Terrain | ShapeKind::Plane | ShapeKind::Disc | ShapeKind::SkyDome
        );
        assert_eq!(
            findings.iter().any(|f| f.code == Code::OpenEdge),
            is_open,
            "{shape} by position"
        );

        let normals = mesh.vertices.normals().unwrap();
        let mut volume = 0.0;
        for corners in census.real_triangles() {
            let normal: Vec3 = corners.iter().map(|&vertex| normals[vertex as usize]).sum();
            assert!(mesh.vertices.facing(corners).dot(normal) > 0.0, "{shape}: {corners:?}");
            let [a, b, c] = mesh.vertices.triangle(corners).unwrap();
            volume += a.dot(b.cross(c));
        }
        assert!(is_open || volume > 0.0, "{shape} faces inward");
        assert!(normals.iter().all(|normal| normal.is_normalized()));
        assert_eq!(Shape::parse(kind, shape.to_string().split_once(':').unwrap().1), Ok(shape));
    }
}

#[test]
fn the_size_of_a_shape_does_not_change_its_classes() {
    for radius in ["1e-15", "1e-6", "1e15"] {
        assert_eq!(
            counts(&format!("sphere:slices=4,layers=4,radius={radius}")),
            [20, 40, 38, 24, 6, 8]
        );
    }
}

#[test]
fn indices_widen_past_65535_vertices() {
    assert_eq!(shape("terrain:rows=254,cols=256").buffers[0].index_type, IndexType::U16);
    assert_eq!(shape("terrain:rows=255,cols=255").buffers[0].index_type, IndexType::U32);
}

/// Saved documents rely on these never changing.
#[test]
fn a_seed_always_gives_the_same_terrain() {
    let height = |source: &str| shape(source).vertices.positions()[20].y;
    assert_eq!(
        [height("terrain:seed=7"), height("terrain:seed=7,heights=noise")],
        [0.769_954_8, 0.496_061_12]
    );
}

#[test]
fn a_bad_parameter_is_named() {
    let error = |settings| Shape::parse(ShapeKind::Sphere, settings).unwrap_err().to_string();
    assert!(error("slice=8").contains("Did you mean `slices`?"));
    assert!(error("slices=2").starts_with("slices must be a whole number from 3"));
    assert!(error("radius=nan").starts_with("radius must be"));
    assert!(error("slices=9000,layers=9000").starts_with("these slices and layers make"));
}
