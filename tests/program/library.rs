//! The library, as another crate's unit test uses it.

use std::panic::{RefUnwindSafe, UnwindSafe};

use stripscope::{Buffers, Code, DrawCall, Error, ErrorKind, IndexType, Model, Topology};

use crate::{folder, write};

/// Three rows of three, facing +z.
fn grid() -> Buffers {
    Buffers::new(&Vec::from_iter((0..9).map(|i| [(i % 3) as f32, -(i / 3) as f32, 0.0])))
}

fn on_grid(draw: DrawCall) -> Model {
    Model::from_buffers(grid().with_draw(draw)).unwrap()
}

fn kind<T>(result: Result<T, Error>) -> Option<ErrorKind> {
    result.err().map(|error| error.kind())
}

#[test]
fn own_slices_are_diagnosed_repaired_and_read_back() {
    let mut model =
        on_grid(DrawCall::indexed(Topology::Strip, &[0u8, 3, 1, 4, 2, 5, 3, 6, 4, 7, 5, 8]));
    let finding = &model.findings()[0];
    assert_eq!(finding.code, Code::MissingStitch);
    model.repair(finding).unwrap();
    let buffers = &model.buffers()[0];
    assert_eq!(buffers.draws()[0].indices(), [0, 3, 1, 4, 2, 5, 5, 3, 3, 6, 4, 7, 5, 8]);
    assert_eq!(
        (buffers.draws()[0].index_type(), buffers.positions()),
        (Some(IndexType::U8), grid().positions())
    );
    assert_eq!(kind(model.repair(finding)), Some(ErrorKind::NoRepair));
}

#[test]
fn the_repair_of_a_warning_can_be_applied() {
    let mut model = on_grid(DrawCall::indexed(Topology::List, &[0u16, 3, 1, 1, 1, 4, 1, 3, 4]));
    let finding =
        model.findings().into_iter().find(|finding| finding.code == Code::ListDegenerate).unwrap();
    model.repair(&finding).unwrap();
    assert_eq!(model.buffers()[0].draws()[0].indices(), [0, 3, 1, 1, 3, 4]);
}

#[test]
fn draws_keep_their_arguments() {
    let whole = DrawCall::indexed(Topology::Strip, &[0u32, 3, 1, 4, 9, 1, 4, 2, 5]).with_restart(9);
    let draws = [whole.clone().with_range(0, 4), whole.with_range(5, 4).with_base_vertex(3)];
    let model = Model::from_buffers(grid().with_draw(draws[0].clone()).with_draw(draws[1].clone()))
        .unwrap();
    assert_eq!((model.buffers()[0].draws(), model.totals().real), (&draws[..], 4));
}

#[test]
fn errors_can_be_told_apart() {
    let here = folder();
    write(&here, "bad.obj", "v one");
    write(&here, "a.fbx", "Kaydara");
    for (file, expected) in [
        ("absent.obj", ErrorKind::NotFound),
        ("bad.obj", ErrorKind::Malformed),
        ("a.fbx", ErrorKind::Unsupported),
    ] {
        assert_eq!(kind(Model::open(here.path().join(file))), Some(expected), "{file}");
    }
    assert_eq!(kind(Model::open("sphere:slices=x")), Some(ErrorKind::InvalidArgument));
    assert_eq!(kind(Model::open("terrain:rows=9000,cols=9000")), Some(ErrorKind::TooLarge));
    let few_normals =
        grid().with_normals(&[[0.0; 3]]).with_draw(DrawCall::unindexed(Topology::List));
    assert_eq!(kind(Model::from_buffers(few_normals)), Some(ErrorKind::InvalidArgument));

    let broken = on_grid(DrawCall::indexed(Topology::List, &[0u16, 3, 77]));
    assert_eq!(kind(broken.export(here.path().join("a.glb"))), Some(ErrorKind::BrokenMesh));

    let (file, document) = (here.path().join("a.ply"), here.path().join("a.stripscope"));
    Model::open("cube").unwrap().export(&file).unwrap();
    let model = Model::open(&file).unwrap();
    let refusal = model.export(&file).unwrap_err();
    assert!(
        refusal.kind() == ErrorKind::ReplacesSource && !refusal.to_string().contains("--force")
    );
    model.export(&document).unwrap();
    std::fs::remove_file(&file).unwrap();
    assert_eq!(
        kind(Model::open(&document).unwrap().export(here.path().join("b.ply"))),
        Some(ErrorKind::NotFound)
    );
}

/// Programs may rely on these, and a private field can take them away unseen.
const _: () = {
    const fn is_shareable<T: Clone + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static>() {
    }
    is_shareable::<Model>();
    is_shareable::<Error>();
    is_shareable::<stripscope::Finding>();
};
