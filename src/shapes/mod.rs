//! The built-in shapes. docs/shapes.md gives each construction vertex by vertex.

mod cone;
mod cube;
mod cylinder;
mod geodesic;
mod lathe;
pub mod param;
mod pyramid;
mod round;
mod sphere;
mod terrain;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::Path;

use glam::{DVec3, Vec2, Vec3};

use crate::error::{Error, ErrorKind};
use crate::mesh::{
    Attribute, IndexType, MAX_TRIANGLES, MAX_VERTICES, Mesh, Semantic, Topology, Vertices,
};
use crate::named::{Named, named_enum};
use crate::words::{grouped, quoted, suggestion};

pub use param::{Param, Range, Value};
pub use terrain::{HeightEncoding, Heightmap, Heights};

named_enum! {
    pub enum ShapeKind {
        /// Five vertices and one strip of eight indices.
        Pyramid = "pyramid", "Pyramid";
        /// The same box from 8, 24 or 36 vertices.
        Cube = "cube", "Cube";
        /// Rings joined into one stitched strip.
        Sphere = "sphere", "Sphere";
        /// A side strip and two fans.
        Cylinder = "cylinder", "Cylinder";
        /// A side list and a fan.
        Cone = "cone", "Cone";
        /// A cylinder with a narrower top.
        Frustum = "frustum", "Frustum";
        /// A cylinder with a few flat sides.
        Prism = "prism", "Prism";
        /// A prism with a narrower top.
        PyramidFrustum = "pyramid-frustum", "Pyramid frustum";
        /// A cone with a few flat sides.
        NPyramid = "n-pyramid", "N-sided pyramid";
        /// A grid of heights as a list.
        Terrain = "terrain", "Terrain";
        /// A flat grid as one stitched strip.
        Plane = "plane", "Plane";
        /// One fan.
        Disc = "disc", "Disc";
        /// A ring as one stitched strip.
        Torus = "torus", "Torus";
        /// A cylinder with round ends as one stitched strip.
        Capsule = "capsule", "Capsule";
        /// Half a sphere that faces its centre.
        SkyDome = "sky-dome", "Sky dome";
        /// A sphere subdivided from the octahedron.
        Octasphere = "octasphere", "Octasphere";
        /// A sphere subdivided from the icosahedron.
        Icosphere = "icosphere", "Icosphere";
    }
}

/// What a shape's file declares.
struct Recipe {
    params: &'static [Param],
    /// Counted before anything is allocated.
    triangles: fn(&Shape) -> u64,
    build: fn(&Shape) -> Mesh,
}

impl ShapeKind {
    fn recipe(self) -> &'static Recipe {
        match self {
            Self::Pyramid => &pyramid::PYRAMID,
            Self::Cube => &cube::CUBE,
            Self::Sphere => &sphere::SPHERE,
            Self::Cylinder => &cylinder::CYLINDER,
            Self::Cone => &cone::CONE,
            Self::Frustum => &cylinder::FRUSTUM,
            Self::Prism => &cylinder::PRISM,
            Self::PyramidFrustum => &cylinder::PYRAMID_FRUSTUM,
            Self::NPyramid => &cone::N_PYRAMID,
            Self::Terrain => &terrain::TERRAIN,
            Self::Plane => &terrain::PLANE,
            Self::Disc => &round::DISC,
            Self::Torus => &round::TORUS,
            Self::Capsule => &round::CAPSULE,
            Self::SkyDome => &sphere::SKY_DOME,
            Self::Octasphere => &geodesic::OCTASPHERE,
            Self::Icosphere => &geodesic::ICOSPHERE,
        }
    }

    pub fn params(self) -> &'static [Param] {
        self.recipe().params
    }

    /// The parameters that set how fine the mesh is; the first leads.
    pub fn resolution(self) -> impl Iterator<Item = &'static Param> {
        self.params()
            .iter()
            .filter(|param| matches!(param.range, Range::Count { .. }) && param.name != "seed")
    }
}

/// A shape and the parameters that the user has set. Its text form is `sphere:slices=4,layers=4`.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    pub kind: ShapeKind,
    values: BTreeMap<&'static str, Value>,
}

impl Shape {
    pub fn new(kind: ShapeKind) -> Self {
        Self { kind, values: BTreeMap::new() }
    }

    pub fn parse(kind: ShapeKind, settings: &str) -> Result<Self, Error> {
        let mut shape = Self::new(kind);
        for (name, text) in param::pairs(settings)? {
            // `heights=heightmap=FILE` is the long way to say `heightmap=FILE`.
            match text.strip_prefix("heightmap=").filter(|_| name == "heights") {
                Some(file) => shape.set_text("heightmap", file)?,
                None => shape.set_text(&name, &text)?,
            }
        }
        shape.check_size().map(|()| shape)
    }

    pub fn set_text(&mut self, name: &str, text: &str) -> Result<(), Error> {
        let names: Vec<&str> = self.kind.params().iter().map(|param| param.name).collect();
        let unknown = || {
            Error::invalid(format!(
                "{} has no parameter {}. {}",
                self.kind,
                quoted(name),
                suggestion(name, &names)
            ))
        };
        let param = self.param(name).ok_or_else(unknown)?;
        self.set(param, param.parse(text)?);
        Ok(())
    }

    pub fn set(&mut self, param: &Param, value: Value) {
        match value {
            Value::File(None) => self.values.remove(param.name),
            _ => self.values.insert(param.name, value),
        };
    }

    fn param(&self, name: &str) -> Option<&'static Param> {
        self.kind.params().iter().find(|param| param.name == name)
    }

    /// The value that was set, else this kind's default, which a preset may have changed.
    pub fn get(&self, param: &Param) -> Value {
        match self.values.get(param.name) {
            Some(value) => value.clone(),
            None if param.name == cylinder::TOP_RADIUS.name => {
                Value::Length(cylinder::default_top_radius(self))
            }
            None => self.param(param.name).unwrap_or(param).default(),
        }
    }

    pub fn count(&self, param: &Param) -> u32 {
        if let Value::Count(count) = self.get(param) { count } else { 0 }
    }

    fn length(&self, param: &Param) -> f64 {
        if let Value::Length(length) = self.get(param) { length.into() } else { 0.0 }
    }

    fn is(&self, param: &Param, choice: &'static str) -> bool {
        self.get(param) == Value::Choice(choice)
    }

    pub fn heightmap_file(&self) -> Option<&Path> {
        if let Some(Value::File(path)) = self.values.get(terrain::HEIGHTMAP.name) {
            path.as_deref()
        } else {
            None
        }
    }

    /// How this terrain reads a colour heightmap, if the user has said.
    pub fn height_encoding(&self) -> Option<HeightEncoding> {
        let Some(Value::Choice(name)) = self.values.get(terrain::ENCODING.name) else {
            return None;
        };
        HeightEncoding::from_name(name)
    }

    /// Whether a parameter has any effect at the others' present values.
    pub fn heeds(&self, param: &Param) -> bool {
        param.name != terrain::ENCODING.name || self.heightmap_file().is_some()
    }

    pub fn set_heightmap_file(&mut self, path: std::path::PathBuf) {
        self.set(&terrain::HEIGHTMAP, Value::File(Some(path)));
    }

    /// The same shape with its seam split, if that would change it.
    pub fn with_split_seam(&self) -> Option<Self> {
        let mut split = self.clone();
        split.set_text(param::SEAM.name, "split").ok()?;
        self.is(&param::SEAM, "shared").then_some(split)
    }

    pub fn triangle_estimate(&self) -> u64 {
        (self.kind.recipe().triangles)(self)
    }

    pub fn check_size(&self) -> Result<(), Error> {
        // Only a cylinder's presets can pass the limit on vertices before the one on triangles.
        let vertices = if self.param(cylinder::TOP_RADIUS.name).is_some() {
            cylinder::vertices(self)
        } else {
            0
        };
        let sizes = [
            (self.triangle_estimate(), MAX_TRIANGLES, "triangles"),
            (vertices, MAX_VERTICES, "vertices"),
        ];
        for (count, limit, what) in sizes {
            if count > limit as u64 {
                let names =
                    Vec::from_iter(self.kind.resolution().map(|param| param.name)).join(" and ");
                let (count, limit) = (grouped(count), grouped(limit));
                let message =
                    format!("these {names} make {count} {what}, more than the limit of {limit}");
                return Err(Error::new(ErrorKind::TooLarge, message));
            }
        }
        Ok(())
    }

    /// `heightmap` is the content of [`Self::heightmap_file`], which this module does not read.
    pub fn build(&self, heightmap: Option<&Heightmap>) -> Result<Mesh, Error> {
        self.check_size()?;
        let mesh = match heightmap {
            Some(heightmap) => terrain::from_heightmap(self, heightmap),
            None => (self.kind.recipe().build)(self),
        };
        Ok(Mesh { name: self.kind.name().into(), ..mesh })
    }

    /// One vertex a pixel, unless rows or columns were set.
    pub fn sized_for(&self, heightmap: &Heightmap) -> Self {
        let mut sized = self.clone();
        for (param, pixels) in [(terrain::ROWS, heightmap.height), (terrain::COLS, heightmap.width)]
        {
            sized
                .values
                .entry(param.name)
                .or_insert(Value::Count(pixels.saturating_sub(1).max(1) as u32));
        }
        sized
    }

    /// Ways to strip the native triangles that a person would write by hand, each a set of strips.
    pub fn obvious_strips(&self) -> Vec<Vec<Vec<u32>>> {
        if self.kind == ShapeKind::Terrain { terrain::strips(self) } else { Vec::new() }
    }
}

impl std::str::FromStr for Shape {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (name, settings) = text.split_once(':').unwrap_or((text, ""));
        let kind = ShapeKind::from_name(name)
            .ok_or_else(|| Error::invalid(format!("{} is no shape", quoted(name))))?;
        Self::parse(kind, settings)
    }
}

/// No length is ever NaN.
impl Eq for Shape {}

impl std::hash::Hash for Shape {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.to_string().hash(state);
    }
}

impl std::fmt::Display for Shape {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.kind.fmt(f)?;
        let set = self
            .kind
            .params()
            .iter()
            .filter_map(|param| Some((param.name, self.values.get(param.name)?)));
        set.enumerate().try_for_each(|(i, (name, value))| {
            write!(
                f,
                "{}{name}={}",
                if i == 0 { ':' } else { ',' },
                param::escaped(&value.to_string())
            )
        })
    }
}

/// Collects vertices that all have a position, a normal and a uv.
#[derive(Default)]
struct Builder {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    uvs: Vec<Vec2>,
}

impl Builder {
    fn push(&mut self, position: DVec3, normal: DVec3, [u, v]: [f64; 2]) -> u32 {
        // Adding zero turns -0 into 0, which reads better in a table.
        self.positions.push(position.as_vec3() + 0.0);
        self.normals.push(normal.normalize_or(DVec3::Y).as_vec3() + 0.0);
        self.uvs.push(Vec2::new(u as f32, v as f32));
        self.positions.len() as u32 - 1
    }

    /// Replaces each normal with the area-weighted mean of its triangles'.
    fn average_normals(&mut self, triangles: impl Iterator<Item = [u32; 3]>) {
        let mut sums = vec![DVec3::ZERO; self.positions.len()];
        for corners in triangles {
            let [a, b, c] = corners.map(|vertex| self.positions[vertex as usize].as_dvec3());
            corners.iter().for_each(|&vertex| sums[vertex as usize] += (b - a).cross(c - a));
        }
        self.normals = sums.iter().map(|sum| sum.normalize_or(DVec3::Y).as_vec3() + 0.0).collect();
    }

    fn finish(self) -> Mesh {
        let normals = Attribute::of_vectors(Semantic::Normal, self.normals);
        let uvs = Attribute::of_vectors(Semantic::UVS, self.uvs);
        Mesh::new("", Vertices::at(self.positions).with(normals).with(uvs))
    }

    fn finish_indexed(self, topology: Topology, indices: Vec<u32>) -> Mesh {
        let mut mesh = self.finish();
        mesh.add_indexed(topology, IndexType::for_vertices(mesh.vertices.len()), indices);
        mesh
    }
}

/// Appends a strip of even length, with a stitch unless it starts on the index that came last.
fn append_strip(indices: &mut Vec<u32>, strip: impl IntoIterator<Item = u32>) {
    let mut strip = strip.into_iter().peekable();
    if let (Some(&last), Some(&first)) = (indices.last(), strip.peek())
        && last != first
    {
        indices.extend([last, first]);
    }
    indices.extend(strip);
}
