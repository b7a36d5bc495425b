//! `render`: the viewport's picture as a PNG.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{Args, ValueHint};

use super::args::{LayoutArgs, named};
use super::terminal::{say, watched};
use super::{chosen_mesh, open_laid_out};
use crate::assembly::Api;
use crate::document::{Camera, Mode, Opened, Source};
use crate::error::Error;
use crate::formats::{extension, output};
use crate::mesh::{MeshId, PartId};
use crate::model::Model;
use crate::progress::Progress;
use crate::render::camera::Viewpoint;
use crate::render::{Colouring, Renderer, Shot, Style, headless};
use crate::scan::Reading;
use crate::words::printable;

#[derive(Args)]
pub struct Render {
    /// The mesh to draw
    #[arg(value_hint = ValueHint::FilePath)]
    source: PathBuf,
    /// The PNG to write
    #[arg(short, long, value_name = "FILE.png", value_hint = ValueHint::FilePath)]
    output: PathBuf,
    /// Draw only the mesh of this number or name [default: all, or one draw of a capture]
    #[arg(long, value_name = "MESH")]
    mesh: Option<String>,
    /// Put this PNG or JPEG on every mesh, in place of its materials
    #[arg(long, value_name = "IMAGE", value_hint = ValueHint::FilePath)]
    texture: Option<PathBuf>,
    /// Faces, edges or both [default: both, or a document's own]
    #[arg(long, ignore_case = true, value_parser = named::<Mode>())]
    mode: Option<Mode>,
    /// Width and height in pixels
    #[arg(long, value_name = "WxH", default_value = "1024x768", value_parser = size)]
    size: [u32; 2],
    /// What the faces' colour shows
    #[arg(
        long,
        alias = "color",
        default_value = "surface",
        ignore_case = true,
        value_parser = named::<Colouring>()
    )]
    colour: Colouring,
    /// Where to look from [default: chosen to suit the mesh, or a document's own]
    #[arg(long, ignore_case = true, value_parser = named::<Viewpoint>())]
    view: Option<Viewpoint>,
    /// Project without perspective
    #[arg(long)]
    orthographic: bool,
    /// Hide back faces, where otherwise they show in red
    #[arg(long)]
    cull: bool,
    /// Light each triangle by its own facing, not by the normals
    #[arg(long)]
    flat: bool,
    /// Draw the normals
    #[arg(long)]
    normals: bool,
    /// Draw the edges along which vertices are split, coloured by cause
    #[arg(long)]
    seams: bool,
    /// Leave out the grid and the marks on degenerates
    #[arg(long)]
    bare: bool,
    /// Use the light theme's colours
    #[arg(long)]
    light: bool,
    /// Follow this API's restart rule, front face and handedness
    #[arg(long, ignore_case = true, value_parser = named::<Api>())]
    api: Option<Api>,
    /// Allow the output to replace a source, such as a heightmap
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    layout: LayoutArgs,
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=8192).contains(side));
    let sides = text
        .split_once(['x', 'X', ','])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or("expected WIDTHxHEIGHT, each from 1 to 8192")
}

pub fn run(args: &Render) -> Result<(), Error> {
    if extension(&args.output) != "png" {
        return Err(Error::invalid("render writes a .png").in_file(&args.output));
    }
    // The driver starts up on this thread while the mesh is read on another.
    let picture = std::thread::scope(|scope| {
        let shot = scope.spawn(|| shot(args));
        let draw = |gl| {
            let mut renderer = Renderer::new(gl)?;
            let shot = shot.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            renderer.draw(&shot).map(|()| renderer.pixels())
        };
        headless::with_context(draw).flatten()
    })?;
    output::replace_with_png(&args.output, &picture)
}

/// Draws each into `folder`, as 1.png, 2.png and so on.
pub fn of_readings(readings: &[Reading], folder: &Path, progress: &Progress) -> Result<(), Error> {
    std::fs::create_dir_all(folder).map_err(|error| Error::io(folder, error))?;
    let draw = |gl| {
        let mut renderer = Renderer::new(gl)?;
        for (nth, reading) in readings.iter().enumerate() {
            let model =
                Model::build(Opened::of(Source::Raw(reading.dump.clone())), None, progress)?;
            let path = folder.join(format!("{}.png", nth + 1));
            model.guard_sources(&path)?;
            let camera = Camera::framing(&model.inspection, 4.0 / 3.0);
            renderer.draw(&still(model, camera, Style::default(), [640, 480]))?;
            output::replace_with_png(&path, &renderer.pixels())?;
        }
        Ok(())
    };
    headless::with_context(draw).flatten()
}

fn shot(args: &Render) -> Result<Shot, Error> {
    let mut model =
        watched(|progress| open_laid_out(&args.source, args.api, &args.layout, progress))?;
    if let Some(image) = &args.texture {
        model.wear(image, &Progress::default())?;
    }
    if !args.force {
        model.guard_sources(&args.output)?;
    }
    model.inspection.check_whole(None, false).map_err(|error| error.within("nothing is drawn"))?;
    for problem in model.inspection.decode_textures() {
        say(format_args!("warning: {problem}"));
    }
    let mut view = model.opened.view;
    let mut style = Style {
        colouring: args.colour,
        cull: args.cull,
        normals: args.normals,
        seams: args.seams,
        dark: !args.light,
        ..Style::default()
    };
    style.adopt(&view, &model.inspection);
    style.mode = args.mode.unwrap_or(style.mode);
    style.flat |= args.flat;
    style.grid &= !args.bare;
    style.degenerates &= !args.bare;
    if let Some(only) = only_mesh(&model, args.mesh.as_deref())? {
        model.inspection = model.inspection.showing(|part, mesh| (part, mesh) == only);
        // A stored camera was for the whole, or for another draw.
        view.camera = None;
    }
    let aspect = f64::from(args.size[0]) / f64::from(args.size[1]);
    let mut camera = view.camera.unwrap_or_else(|| Camera::framing(&model.inspection, aspect));
    camera.orthographic |= args.orthographic;
    if let Some(viewpoint) = args.view {
        camera.look_from(viewpoint);
        camera = camera.fitted(&model.inspection, aspect);
    }
    Ok(still(model, camera, style, args.size))
}

/// A capture's draws stand in no common space, so one is chosen for the user.
fn only_mesh(model: &Model, name: Option<&str>) -> Result<Option<(PartId, MeshId)>, Error> {
    let inspection = &model.inspection;
    if name.is_some() || !inspection.has_capture() {
        return name.map(|name| chosen_mesh(model, None, name)).transpose();
    }
    model.notes().iter().for_each(|note| say(format_args!("note: {}", printable(note))));
    inspection.diagnose();
    let first = || inspection.numbered_meshes().next().map(|(part, mesh, _)| (part, mesh));
    let only = inspection.most_wrong().or_else(first);
    if let Some((part, mesh)) = only.filter(|_| inspection.meshes().count() > 1) {
        let label = printable(&inspection.label(part, mesh));
        say(format_args!("note: only {label} is drawn; --mesh chooses another draw"));
    }
    Ok(only)
}

fn still(model: Model, camera: Camera, style: Style, size: [u32; 2]) -> Shot {
    /// In a taller picture lines get wider, so that they do not fade when it is shown smaller.
    const WINDOW_HEIGHT: f32 = 900.0;
    let scale = (size[1] as f32 / WINDOW_HEIGHT).max(1.0);
    Shot::still(Arc::new(model.inspection), camera, style, size, scale)
}
