//! Legacy VTK: POLYDATA, and the surface cells of an UNSTRUCTURED_GRID. Each strip is a draw.

mod arrays;
mod cells;
mod write;

use arrays::ArrayType;
use cells::{Cell, Cells};
pub use write::write;

use super::scan::{Scanner, decoded};
use super::{Problem, Scene};
use crate::mesh::{
    ByteOrder, MAX_SLOTS, MAX_VERTICES, Mesh, Scalar, Semantic, VertexFormat, Vertices, within,
};
use crate::words::quoted;

pub fn read(bytes: &[u8]) -> Result<Scene, Problem> {
    let bytes = decoded(bytes);
    let mut scanner = Scanner::new(&bytes);
    if !(scanner.accept("#") && scanner.accept("vtk")) {
        return Err(scanner.problem(
            "a legacy VTK file starts with `# vtk DataFile`; the XML formats do not open",
        ));
    }
    // The title comes between, and may be any text or none.
    let order = loop {
        match scanner.line().map(<[u8]>::to_ascii_lowercase).as_deref() {
            Some(b"ascii") => break None,
            Some(b"binary") => break Some(ByteOrder::Big),
            Some(_) => {}
            None => return Err(scanner.problem("the header says neither ASCII nor BINARY")),
        }
    };
    scanner.binary = order;
    let mut reader = Reader { scanner, ..Reader::default() };
    while let Some(keyword) = reader.scanner.word() {
        reader.section(&String::from_utf8_lossy(keyword))?;
    }
    let Reader { scanner, vertices, cells, mut scene, .. } = reader;
    let mut mesh =
        Mesh::new("", vertices.ok_or_else(|| scanner.problem("the file has no POINTS"))?);
    cells.add_draws(&mut mesh, &mut scene)?;
    Ok(Scene { meshes: vec![mesh], ..scene })
}

/// What the data arrays from here on describe.
#[derive(Clone, Copy, Default, PartialEq)]
enum Owner {
    #[default]
    Dataset,
    Points,
    Cells,
}

/// It goes by words, as VTK's own reader does, because text data may start on its heading's line.
#[derive(Default)]
struct Reader<'a> {
    scanner: Scanner<'a>,
    scene: Scene,
    vertices: Option<Vertices>,
    cells: Cells,
    owner: Owner,
    /// Rows in each data array from here on.
    rows: u64,
    /// That of the last array, which its metadata does not repeat.
    last_width: u64,
}

impl Reader<'_> {
    fn word(&mut self, what: &str) -> Result<String, Problem> {
        let word = self
            .scanner
            .word()
            .ok_or_else(|| self.scanner.problem(format!("the file ends before {what}")))?;
        Ok(String::from_utf8_lossy(word).into())
    }

    fn name(&mut self) -> Result<String, Problem> {
        Ok(percent_encoding::percent_decode_str(&self.word("a name")?).decode_utf8_lossy().into())
    }

    fn count(&mut self) -> Result<u64, Problem> {
        let word = self.word("a count")?;
        word.parse().map_err(|_| self.scanner.problem(format!("{} is not a count", quoted(&word))))
    }

    fn array_type(&mut self) -> Result<ArrayType, Problem> {
        let word = self.word("a type")?;
        ArrayType::named(&word)
            .ok_or_else(|| self.scanner.problem(format!("{} is no supported type", quoted(&word))))
    }

    fn integers(&mut self, count: u64, scalar: Scalar) -> Result<Vec<u32>, Problem> {
        arrays::end_heading(&mut self.scanner);
        let count = self.scanner.expect(count, 1, scalar.size() as u64, "indices")?;
        (0..within(count as u64, 2 * MAX_SLOTS, "indices")?)
            .map(|_| self.scanner.index(scalar))
            .collect()
    }

    fn typed_integers(&mut self, count: u64) -> Result<Vec<u32>, Problem> {
        let ArrayType::Numbers(scalar) = self.array_type()? else {
            return Err(self.scanner.problem("cells must be numbers"));
        };
        self.last_width = 1;
        let integers = self.integers(count, scalar)?;
        self.accept_metadata();
        Ok(integers)
    }

    fn section(&mut self, keyword: &str) -> Result<(), Problem> {
        let color = ArrayType::Numbers(if self.scanner.binary.is_some() {
            Scalar::U8
        } else {
            Scalar::F32
        });
        match keyword.to_ascii_uppercase().as_str() {
            "DATASET" => {
                let kind = self.word("the dataset's kind")?;
                if !["POLYDATA", "UNSTRUCTURED_GRID"].contains(&kind.to_ascii_uppercase().as_str())
                {
                    return Err(self
                        .scanner
                        .problem(format!("{} has no triangles to show", quoted(kind))));
                }
            }
            "POINTS" => {
                let count = within(self.count()?, MAX_VERTICES, "vertices")?;
                (self.vertices, self.owner, self.rows) =
                    (Some(Vertices::unplaced(count)), Owner::Points, count as u64);
                let array_type = self.array_type()?;
                self.array("positions", 3, array_type)?;
                self.owner = Owner::Dataset;
            }
            "VERTICES" => self.cells(Some(Cell::Points))?,
            "LINES" => self.cells(Some(Cell::Line))?,
            "POLYGONS" => self.cells(Some(Cell::Polygon))?,
            "TRIANGLE_STRIPS" => self.cells(Some(Cell::Strip))?,
            "CELLS" => self.cells(None)?,
            "CELL_TYPES" => {
                let count = self.count()?;
                let types = self.integers(count, Scalar::I32)?;
                self.cells.set_types(&types);
            }
            "POINT_DATA" => (self.owner, self.rows) = (Owner::Points, self.count()?),
            "CELL_DATA" => (self.owner, self.rows) = (Owner::Cells, self.count()?),
            "METADATA" => self.metadata(),
            "LOOKUP_TABLE" => {
                let (name, count) = (self.name()?, self.count()?);
                self.last_width = 4;
                color.read(&mut self.scanner, count.saturating_mul(4))?;
                self.scene.remainder.add(format!("the lookup table {}", quoted(name)));
            }
            "COLOR_SCALARS" => {
                let (_, width) = (self.name()?, self.count()?);
                self.array("colors", width, color)?;
            }
            "TEXTURE_COORDINATES" => {
                let (_, width, array_type) = (self.name()?, self.count()?, self.array_type()?);
                self.array("uvs", width, array_type)?;
            }
            "NORMALS" => {
                let (_, array_type) = (self.name()?, self.array_type()?);
                self.array("normals", 3, array_type)?;
            }
            "VECTORS" => self.named_array(3)?,
            "TENSORS" => self.named_array(9)?,
            "TENSORS6" => self.named_array(6)?,
            "GLOBAL_IDS" | "PEDIGREE_IDS" | "EDGE_FLAGS" => self.named_array(1)?,
            "SCALARS" => {
                let (name, array_type) = (self.name()?, self.array_type()?);
                let width = self
                    .scanner
                    .word_on_line()
                    .and_then(|word| str::from_utf8(word).ok()?.parse().ok());
                if self.scanner.accept("LOOKUP_TABLE") {
                    self.scanner.word_on_line();
                }
                self.array(&name, width.unwrap_or(1), array_type)?;
            }
            "FIELD" => self.field()?,
            _ => {
                return Err(self
                    .scanner
                    .problem(format!("expected a VTK keyword, found {}", quoted(keyword))));
            }
        }
        Ok(())
    }

    fn accept_metadata(&mut self) {
        if self.scanner.accept("METADATA") {
            self.metadata();
        }
    }

    /// It ends at an empty line, but a component with no name has one too.
    fn metadata(&mut self) {
        self.scanner.line();
        while let Some(line) = self.scanner.line().filter(|line| !line.is_empty()) {
            if line.eq_ignore_ascii_case(b"COMPONENT_NAMES") {
                arrays::skip_lines(&mut self.scanner, self.last_width);
                self.scene.remainder.add("the names of components");
            }
        }
    }

    fn field(&mut self) -> Result<(), Problem> {
        let (owner, rows) = (self.owner, self.rows);
        self.name()?;
        for _ in 0..self.count()? {
            let name = self.name()?;
            if name == "NULL_ARRAY" {
                continue;
            }
            let width = self.count()?;
            self.rows = self.count()?;
            self.owner = if self.rows == rows { owner } else { Owner::Dataset };
            let array_type = self.array_type()?;
            self.array(&name, width, array_type)?;
            self.accept_metadata();
        }
        (self.owner, self.rows) = (owner, rows);
        Ok(())
    }

    fn named_array(&mut self, width: u64) -> Result<(), Problem> {
        let (name, array_type) = (self.name()?, self.array_type()?);
        self.array(&name, width, array_type)
    }

    fn array(&mut self, name: &str, width: u64, array_type: ArrayType) -> Result<(), Problem> {
        self.last_width = width;
        let column = array_type.read(&mut self.scanner, self.rows.saturating_mul(width))?;
        let is_of_points =
            self.owner == Owner::Points && width > 0 && (self.rows > 0 || name == "positions");
        let vertices = self
            .vertices
            .as_mut()
            .filter(|vertices| is_of_points && vertices.len() as u64 == self.rows);
        let Some(((vertices, column), scalar)) = vertices.zip(column).zip(array_type.scalar())
        else {
            let kind = if self.owner == Owner::Cells { "cell data" } else { "array" };
            self.scene.remainder.add(format!("the {kind} {}", quoted(name)));
            return Ok(());
        };
        let width = width as usize;
        let format = VertexFormat::normalised_if(name == "colors", scalar, width);
        let mut attribute = column.into_attribute(Semantic::named(name, width), format);
        if (name, width) == ("uvs", 3) {
            attribute = attribute.with_width(2);
            attribute.semantic = Semantic::UVS;
            self.scene.remainder.add("the third texture coordinate");
        }
        attribute.v_up = attribute.semantic == Semantic::UVS;
        vertices.add(attribute);
        Ok(())
    }

    /// `cell` is None where CELL_TYPES will say.
    fn cells(&mut self, cell: Option<Cell>) -> Result<(), Problem> {
        let (count, size) = (self.count()?, self.count()?);
        let (mut ends, mut indices) = (vec![0], Vec::new());
        if self.scanner.accept("OFFSETS") {
            // From version 5.1 the count is of offsets, one more than the cells.
            ends = self.typed_integers(count)?;
            self.word("CONNECTIVITY")?;
            indices = self.typed_integers(size)?;
        } else {
            let numbers = self.integers(size, Scalar::I32)?;
            let mut rest = &numbers[..];
            for _ in 0..count {
                let corners =
                    rest.split_off_first().and_then(|&length| rest.split_off(..length as usize));
                indices.extend(corners.ok_or_else(|| {
                    self.scanner.problem("the cells overrun their declared size")
                })?);
                ends.push(indices.len() as u32);
            }
        }
        if !ends.is_sorted() || ends.last().is_some_and(|&end| end as usize > indices.len()) {
            return Err(self
                .scanner
                .problem("the cell offsets fall, or pass the end of the connectivity"));
        }
        self.cells.extend(cell, &ends, indices);
        Ok(())
    }
}
