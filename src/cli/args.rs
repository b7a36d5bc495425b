//! The command line's grammar and help.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueHint};

use crate::analysis::Code;
use crate::analysis::cache::CACHE_SIZE;
use crate::assembly::Api;
use crate::error::Error;
use crate::formats::export::{Handedness, UpAxis};
use crate::formats::raw::packing::Packing;
use crate::inspection::diff::DiffOptions;
use crate::inspection::mesh_table::Column;
use crate::inspection::tables::TableKind;
use crate::layout::verdict::Hardware;
use crate::layout::{Effort, Layout, LayoutOptions};
use crate::listing::dump::{FILE_NAME, Snippet};
use crate::mesh::IndexType;
use crate::named::Named;

const SOURCES: &str = "\
SOURCE is one of these; an existing path wins:
  a file       .glb .gltf .obj .ply .stl .vtk, RenderDoc's .csv, buffers .json,
               a .stripscope document, or a heightmap (.png, .r16)
  a capture    frame.rdc, frame.rdc:event=120,position=NAME  (RenderDoc replays it)
  code         sphere.cpp, sphere.cpp:rings=4,radius=0.5  (C, C++, C#, JS, TS, Python: it is run)
  a shape      cone, sphere:slices=4,layers=4  (see `stripscope list`)
  an example   example:missing-stitch
  a raw dump   raw:vertices=v.bin,stride=16,position=sint16x3@0,uv=float16x2@8,byte_order=big,
               indices=i.bin,index_type=u16,topology=strip  (`stripscope scan FILE` writes these)
  -            buffers JSON or OBJ from standard input

Exit status: 0 done; 1 `check` found an error, or `diff` a difference; 2 bad arguments or unreadable input.";

/// A parser for one of our named enums, with each choice's help.
pub fn named<T: Named>() -> impl TypedValueParser<Value = T> {
    let value = |choice: &T| {
        PossibleValue::new(choice.name()).help(Some(choice.help()).filter(|help| !help.is_empty()))
    };
    PossibleValuesParser::new(T::ALL.iter().map(value))
        .map(|name| T::from_name(&name).expect("clap checked it"))
}

/// Shows index buffers untouched, explains degenerates, mends broken meshes and writes short
/// strips.
///
/// With no command it opens the window.
#[derive(Parser)]
#[command(
    version,
    args_conflicts_with_subcommands = true,
    after_help = SOURCES,
    max_term_width = 110
)]
pub struct Cli {
    /// What to open in the window; several become the parts of one document
    #[arg(value_name = "SOURCE", value_hint = ValueHint::FilePath)]
    pub sources: Vec<PathBuf>,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print counts, draws and findings
    #[command(after_help = SOURCES)]
    Inspect(Inspect),
    /// Print errors and warnings, and fail on errors: for CI
    #[command(after_help = SOURCES)]
    Check(Check),
    /// Measure every layout side by side
    #[command(after_help = SOURCES)]
    Compare(Compare),
    /// Say whether two sources draw the same triangles, and what else has changed
    #[command(after_help = SOURCES)]
    Diff(DiffArgs),
    /// Write another format or layout, mended if asked
    #[command(after_help = SOURCES)]
    Convert(Convert),
    /// Find the meshes in a file of unknown format, and print a SOURCE for each
    Scan(ScanArgs),
    /// Draw a PNG, without opening a window
    #[cfg(feature = "gui")]
    #[command(after_help = SOURCES)]
    Render(super::picture::Render),
    /// List the shapes with their parameters, the examples and the finding codes
    List,
    /// Print a few lines that make your own program write its buffers to a file
    Snippet {
        /// Your program's language
        #[arg(ignore_case = true, value_parser = named::<Snippet>())]
        language: Snippet,
        /// The file that the lines write
        #[arg(long, default_value = FILE_NAME, value_hint = ValueHint::FilePath)]
        file: String,
    },
    /// Add "Open in stripscope" to RenderDoc's window, for the selected draw
    InstallExtension {
        /// RenderDoc's folder of extensions [default: this user's]
        #[arg(long, value_hint = ValueHint::DirPath)]
        folder: Option<PathBuf>,
    },
    /// Print a completion script for a shell
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct Diagnosing {
    /// Follow this API's rules, and say what it does with each draw
    #[arg(long, ignore_case = true, value_parser = named::<Api>())]
    pub api: Option<Api>,
    /// Switch off findings by code (see `stripscope list`)
    #[arg(
        long,
        value_name = "CODE",
        value_delimiter = ',',
        hide_possible_values = true,
        value_parser = named::<Code>()
    )]
    pub ignore: Vec<Code>,
}

#[derive(Args)]
pub struct Inspect {
    /// The mesh to inspect
    #[arg(value_hint = ValueHint::FilePath)]
    pub source: PathBuf,
    /// Print the report as JSON
    #[arg(long, conflicts_with_all = ["csv", "sort", "find", "mesh"])]
    pub json: bool,
    /// Also measure each mesh's split vertices, cache cost, overdraw and vertex fetch
    #[arg(long)]
    pub costs: bool,
    /// Print only the table of meshes, with their costs, as CSV
    #[arg(long)]
    pub csv: bool,
    /// Measure the costs, and list the meshes by a column, the largest first
    #[arg(long, value_name = "COLUMN", ignore_case = true, value_parser = named::<Column>())]
    pub sort: Option<Column>,
    /// List only the meshes that have this text in their own, a node's or a material's name
    #[arg(long, value_name = "TEXT")]
    pub find: Option<String>,
    /// Describe only the mesh of this number or name
    #[arg(long, value_name = "MESH")]
    pub mesh: Option<String>,
    #[command(flatten)]
    pub diagnosing: Diagnosing,
    #[command(flatten)]
    pub layout: LayoutArgs,
}

#[derive(Args)]
pub struct Check {
    /// The meshes to check, folders of them, or patterns such as 'assets/**/*.glb'
    #[arg(required = true, value_name = "SOURCE", value_hint = ValueHint::FilePath)]
    pub sources: Vec<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    pub strict: bool,
    /// Print every finding, notes included, as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub diagnosing: Diagnosing,
}

#[derive(Args)]
pub struct Compare {
    /// The mesh to lay out
    #[arg(value_hint = ValueHint::FilePath)]
    pub source: PathBuf,
    /// Print JSON, with ACMR at several cache sizes
    #[arg(long, conflicts_with = "csv")]
    pub json: bool,
    /// Print CSV
    #[arg(long)]
    pub csv: bool,
    /// Vertices in the FIFO cache of the model
    #[arg(
        long,
        value_name = "N",
        default_value_t = CACHE_SIZE,
        value_parser = clap::value_parser!(u32).range(3..=1024)
    )]
    pub cache_size: u32,
    /// Give the verdict only for what you draw on
    #[arg(long, ignore_case = true, value_parser = named::<Hardware>())]
    pub target: Option<Hardware>,
    /// Skip the slow efforts, `smallest` and `cache`
    #[arg(long)]
    pub quick: bool,
    /// First merge vertices that are equal in every attribute
    #[arg(long)]
    pub weld: bool,
}

#[derive(Args)]
pub struct DiffArgs {
    /// The older version
    #[arg(value_hint = ValueHint::FilePath)]
    pub first: PathBuf,
    /// The newer version
    #[arg(value_hint = ValueHint::FilePath)]
    pub second: PathBuf,
    /// Also fail on a lost or changed attribute, skin, animation or material
    #[arg(long)]
    pub strict: bool,
    /// How far a corner may have moved [default: by the scene's size and its quantisation]
    #[arg(long, value_name = "DISTANCE", value_parser = DiffOptions::distance)]
    pub tolerance: Option<f64>,
    /// Measure overdraw and vertex fetch even on a large scene
    #[arg(long)]
    pub costs: bool,
    /// Print the differences as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct ScanArgs {
    /// The file to search. With several, vertices may be in another than their indices
    #[arg(required = true, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub files: Vec<PathBuf>,
    /// Print the readings as JSON
    #[arg(long)]
    pub json: bool,
    /// Draw each reading into this folder, as 1.png, 2.png and so on
    #[cfg(feature = "gui")]
    #[arg(long, value_name = "FOLDER", value_hint = ValueHint::DirPath)]
    pub pictures: Option<PathBuf>,
}

#[derive(Args)]
pub struct Convert {
    /// The mesh to convert
    #[arg(value_hint = ValueHint::FilePath)]
    pub source: PathBuf,
    /// The file to write: .glb .gltf .obj .ply .stl .vtk .json .bin .h .rs .js .csv or .stripscope
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub output: PathBuf,
    /// Apply the repair of every error first, and print what changed
    #[arg(long)]
    pub fix: bool,
    /// With --fix, also apply the repairs that warnings offer
    #[arg(long, requires = "fix")]
    pub fix_warnings: bool,
    /// With --fix, leave findings of these codes as they are
    #[arg(
        long,
        value_name = "CODE",
        value_delimiter = ',',
        requires = "fix",
        hide_possible_values = true,
        value_parser = named::<Code>()
    )]
    pub ignore: Vec<Code>,
    /// Allow the output to replace the source
    #[arg(long)]
    pub force: bool,
    /// Write only the part of a document that has this name
    #[arg(long, value_name = "NAME")]
    pub part: Option<String>,
    /// Leave out these attributes, such as normals,uvs
    #[arg(long, value_name = "ATTRIBUTE", value_delimiter = ',')]
    pub without: Vec<String>,
    /// Pack a .bin, .h or .rs so: position=snorm16x3@0,uv=float16x2@8,stride=12,byte_order=big,
    /// align=32,lengths=u16
    #[arg(long, value_name = "DECLARATION", value_parser = Packing::parse)]
    pub vertex: Option<Packing>,
    /// Put this PNG or JPEG on every mesh, in place of its materials; a glTF embeds it
    #[arg(long, value_name = "IMAGE", value_hint = ValueHint::FilePath)]
    pub texture: Option<PathBuf>,
    /// The output's up axis
    #[arg(long, default_value = "y", ignore_case = true, value_parser = named::<UpAxis>())]
    pub up: UpAxis,
    /// The output's handedness
    #[arg(long, default_value = "right", ignore_case = true, value_parser = named::<Handedness>())]
    pub handedness: Handedness,
    /// Whose draw calls source code gets [default: opengl]
    #[arg(long, ignore_case = true, value_parser = named::<Api>())]
    pub api: Option<Api>,
    /// Write one of the window's tables to the .csv, in place of RenderDoc's rows
    #[arg(long, ignore_case = true, value_parser = named::<TableKind>())]
    pub table: Option<TableKind>,
    /// Write only the mesh of this number or name; with --table, the default is 0
    #[arg(long, value_name = "MESH")]
    pub mesh: Option<String>,
    /// With --table indices, the draw whose buffer to tabulate
    #[arg(long, value_name = "N", default_value_t = 0, requires = "table")]
    pub draw: u32,
    #[command(flatten)]
    pub layout: LayoutArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Layout")]
pub struct LayoutArgs {
    /// How to arrange the triangles [default: native]
    #[arg(long, ignore_case = true, value_parser = named::<Layout>())]
    layout: Option<Layout>,
    /// Which stripifier makes strips
    #[arg(long, default_value = "fast", ignore_case = true, value_parser = named::<Effort>())]
    effort: Effort,
    /// Repeat vertices in place of indices
    #[arg(long, conflicts_with = "index_type")]
    unindexed: bool,
    /// The width of the indices
    #[arg(long, value_name = "TYPE", ignore_case = true, value_parser = named::<IndexType>())]
    index_type: Option<IndexType>,
    /// With --layout strips, the most indices in one draw
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(3..))]
    max_strip: Option<u32>,
    /// First merge vertices that are equal in every attribute, as unindexed input needs for strips
    #[arg(long)]
    weld: bool,
    /// Split a large mesh into draws that fit 16-bit indices, or 8-bit with --index-type u8
    #[arg(long)]
    split: bool,
    /// Split into batches of at most this many vertices, for a small vertex cache
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(4..))]
    max_vertices: Option<u32>,
    /// Drop triangles that have three indices and no area
    #[arg(long)]
    drop_zero_area: bool,
}

impl LayoutArgs {
    /// None if nothing was asked for, so that a document keeps its own layouts.
    pub fn options(&self) -> Result<Option<LayoutOptions>, Error> {
        let Self {
            layout,
            effort,
            unindexed,
            index_type,
            max_strip,
            weld,
            split,
            max_vertices,
            drop_zero_area,
        } = *self;
        if max_strip.is_some() && layout != Some(Layout::Strips) {
            return Err(Error::invalid("--max-strip goes with --layout strips"));
        }
        let options = LayoutOptions {
            layout: layout.unwrap_or(Layout::Native),
            effort,
            unindexed,
            index_type,
            max_strip,
            weld,
            split,
            max_vertices,
            drop_zero_area,
        };
        Ok((layout.is_some() || !options.is_identity()).then_some(options))
    }
}
