//! Legacy VTK: POLYDATA, and the surface cells of an UNSTRUCTURED_GRID. Each strip is a draw.

mod write;

use std::ops::Range;

pub use write::write;

use super::Problem;
use super::faces::Faces;
use super::scan::{ByteOrder, Scalar, Scanner, decoded};
use crate::mesh::{COLORS, Draw, IndexType, MAX_SLOTS, MAX_VERTICES, Mesh, Scene, Topology, Vertices, within};
use crate::words::{counted, quoted};

pub fn read(bytes: &[u8]) -> Result<Scene, Problem> {
    let bytes = decoded(bytes);
    let mut scanner = Scanner::new(&bytes);
    if !(scanner.accept("#") && scanner.accept("vtk")) {
        return Err(scanner.problem("a legacy VTK file starts with `# vtk DataFile`; the XML formats do not open"));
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
    while let Some(words) = reader.heading() {
        reader.section(&words)?;
    }
    reader.finish()
}

#[derive(Clone, Copy, PartialEq)]
enum Cell {
    Points,
    Line,
    Polygon,
    /// A quad whose corners are in strip order.
    Pixel,
    Strip,
    Other,
}

#[derive(Default)]
struct Reader<'a> {
    scanner: Scanner<'a>,
    vertices: Option<Vertices>,
    indices: Vec<u32>,
    /// None until CELL_TYPES names it.
    cells: Vec<(Option<Cell>, Range<usize>)>,
    /// Rows in each data array from here on, and whether they belong to the points.
    rows: (u64, bool),
}

impl Reader<'_> {
    fn heading(&mut self) -> Option<Vec<String>> {
        let line = std::iter::from_fn(|| self.scanner.line()).find(|line| !line.is_empty())?;
        Some(String::from_utf8_lossy(line).split_whitespace().map(String::from).collect())
    }

    fn count(&self, words: &[String], at: usize) -> Result<u64, Problem> {
        let count = words.get(at).and_then(|word| word.parse().ok());
        count.ok_or_else(|| self.scanner.problem(format!("{} lacks a count", quoted(words.join(" ")))))
    }

    fn scalar(&self, words: &[String], at: usize) -> Result<Scalar, Problem> {
        Ok(match words.get(at).map(|word| word.to_ascii_lowercase()).as_deref() {
            Some("char" | "signed_char") => Scalar::I8,
            Some("unsigned_char") => Scalar::U8,
            Some("short") => Scalar::I16,
            Some("unsigned_short") => Scalar::U16,
            Some("int" | "vtkidtype" | "vtktypeint32") => Scalar::I32,
            Some("unsigned_int") => Scalar::U32,
            Some("long" | "unsigned_long" | "vtktypeint64" | "vtktypeuint64") => Scalar::I64,
            Some("float") => Scalar::F32,
            Some("double") => Scalar::F64,
            _ => return Err(self.scanner.problem(format!("{} names no supported type", quoted(words.join(" "))))),
        })
    }

    fn numbers(&mut self, rows: u64, width: u64, scalar: Scalar) -> Result<Vec<f32>, Problem> {
        let count = self.scanner.expect(rows.saturating_mul(width), 1, scalar.size() as u64, "numbers")?;
        (0..count).map(|_| self.scanner.number(scalar).map(|number| number as f32)).collect()
    }

    fn integers(&mut self, count: u64, scalar: Scalar) -> Result<Vec<u32>, Problem> {
        let count = self.scanner.expect(count, 1, scalar.size() as u64, "indices")?;
        (0..within(count as u64, 2 * MAX_SLOTS, "indices")?).map(|_| self.scanner.index(scalar)).collect()
    }

    fn section(&mut self, words: &[String]) -> Result<(), Problem> {
        let keyword = words.first().map(|word| word.to_ascii_uppercase()).unwrap_or_default();
        let name = words.get(1).map_or("", String::as_str);
        let color = if self.scanner.binary.is_some() { Scalar::U8 } else { Scalar::F32 };
        match keyword.as_str() {
            "DATASET" if ["POLYDATA", "UNSTRUCTURED_GRID"].contains(&name.to_ascii_uppercase().as_str()) => {}
            "DATASET" => return Err(self.scanner.problem(format!("{} has no triangles to show", quoted(name)))),
            "POINTS" => {
                let count = within(self.count(words, 1)?, MAX_VERTICES, "vertices")? as u64;
                self.vertices =
                    Some(Vertices::at(Vertices::vectors(self.numbers(count, 3, self.scalar(words, 2)?)?)));
            }
            "VERTICES" => self.cells(words, Some(Cell::Points))?,
            "LINES" => self.cells(words, Some(Cell::Line))?,
            "POLYGONS" => self.cells(words, Some(Cell::Polygon))?,
            "TRIANGLE_STRIPS" => self.cells(words, Some(Cell::Strip))?,
            "CELLS" => self.cells(words, None)?,
            "CELL_TYPES" => {
                let types = self.integers(self.count(words, 1)?, Scalar::I32)?;
                self.cells.iter_mut().zip(types).for_each(|(cell, number)| cell.0 = Some(cell_of(number)));
            }
            "POINT_DATA" | "CELL_DATA" => self.rows = (self.count(words, 1)?, keyword == "POINT_DATA"),
            "METADATA" => while self.scanner.line().is_some_and(|line| !line.is_empty()) {},
            "LOOKUP_TABLE" => drop(self.numbers(self.count(words, 2)?, 4, color)?),
            "COLOR_SCALARS" => self.array(COLORS, self.count(words, 2)?, color)?,
            "NORMALS" => self.array("normals", 3, self.scalar(words, 2)?)?,
            "TEXTURE_COORDINATES" => self.array("uvs", self.count(words, 2)?, self.scalar(words, 3)?)?,
            "VECTORS" => self.array(name, 3, self.scalar(words, 2)?)?,
            "TENSORS" => self.array(name, 9, self.scalar(words, 2)?)?,
            "GLOBAL_IDS" | "PEDIGREE_IDS" => self.array(name, 1, self.scalar(words, 2)?)?,
            "SCALARS" => {
                if self.scanner.accept("LOOKUP_TABLE") {
                    self.scanner.line();
                }
                self.array(name, self.count(words, 3).unwrap_or(1), self.scalar(words, 2)?)?;
            }
            "FIELD" => self.field(self.count(words, 2)?)?,
            _ => {
                return Err(self.scanner.problem(format!("expected a VTK keyword, found {}", quoted(words.join(" ")))));
            }
        }
        Ok(())
    }

    fn field(&mut self, mut arrays: u64) -> Result<(), Problem> {
        while arrays > 0 {
            let words = self.heading().ok_or_else(|| self.scanner.problem("the file ends inside a FIELD"))?;
            if words.len() == 1 && words[0].eq_ignore_ascii_case("METADATA") {
                self.section(&words)?;
                continue;
            }
            let (outer, rows) = (self.rows, self.count(&words, 2)?);
            self.rows = (rows, outer == (rows, true));
            self.array(&words[0], self.count(&words, 1)?, self.scalar(&words, 3)?)?;
            (self.rows, arrays) = (outer, arrays - 1);
        }
        Ok(())
    }

    fn array(&mut self, name: &str, width: u64, scalar: Scalar) -> Result<(), Problem> {
        let (rows, of_points) = self.rows;
        let mut values = self.numbers(rows, width, scalar)?;
        let Some(vertices) =
            self.vertices.as_mut().filter(|v| of_points && !values.is_empty() && v.len() as u64 == rows)
        else {
            return Ok(());
        };
        match (name, width) {
            ("normals", 3) => vertices.normals = Some(Vertices::vectors(values)),
            ("uvs", 2 | 3) => {
                vertices.uvs = Some(values.chunks(width as usize).map(|uv| glam::vec2(uv[0], 1.0 - uv[1])).collect())
            }
            _ => {
                values.iter_mut().filter(|_| name == COLORS).for_each(|value| *value /= scalar.unit() as f32);
                vertices.add_extra(
                    &percent_encoding::percent_decode_str(name).decode_utf8_lossy(),
                    width as usize,
                    values,
                );
            }
        }
        Ok(())
    }

    fn cells(&mut self, words: &[String], cell: Option<Cell>) -> Result<(), Problem> {
        let count = self.count(words, 1)?;
        let size = self.count(words, 2)?;
        let base = self.indices.len();
        let mut ends = vec![0];
        if self.scanner.accept("OFFSETS") {
            // From version 5.1 the count is of offsets, one more than the cells.
            let words = self.heading().unwrap_or_default();
            ends = self.integers(count, self.scalar(&words, 0)?)?;
            let words = self.heading().unwrap_or_default();
            let connectivity = self.integers(size, self.scalar(&words, 1)?)?;
            self.indices.extend(connectivity);
        } else {
            let numbers = self.integers(size, Scalar::I32)?;
            let mut rest = &numbers[..];
            for _ in 0..count {
                let corners = rest.split_off_first().and_then(|&length| rest.split_off(..length as usize));
                self.indices
                    .extend(corners.ok_or_else(|| self.scanner.problem("the cells overrun their declared size"))?);
                ends.push((self.indices.len() - base) as u32);
            }
        }
        if !ends.is_sorted() || ends.last().is_some_and(|&end| base + end as usize > self.indices.len()) {
            return Err(self.scanner.problem("the cell offsets fall, or pass the end of the connectivity"));
        }
        self.cells.extend(ends.windows(2).map(|ends| (cell, base + ends[0] as usize..base + ends[1] as usize)));
        Ok(())
    }

    fn finish(self) -> Result<Scene, Problem> {
        let mut mesh = Mesh::new("", self.vertices.ok_or_else(|| self.scanner.problem("the file has no POINTS"))?);
        let mut faces = Faces::default();
        let mut lines = Vec::new();
        let mut points = Vec::new();
        let mut skipped = 0;
        let (mut strips, mut ranges) = (Vec::new(), Vec::new());
        for (cell, slots) in &self.cells {
            let corners = &self.indices[slots.clone()];
            match (cell.ok_or_else(|| self.scanner.problem("the CELLS have no CELL_TYPES"))?, corners) {
                (Cell::Points, _) => points.extend(corners),
                (Cell::Line, _) => lines.extend(corners.windows(2).flatten()),
                (Cell::Polygon, _) => faces.push(corners)?,
                (Cell::Pixel, &[a, b, c, d]) => faces.push(&[a, b, d, c])?,
                (Cell::Strip, _) => {
                    ranges.push(strips.len()..strips.len() + corners.len());
                    strips.extend(corners);
                }
                _ => skipped += 1,
            }
        }
        let mut notes = Vec::from_iter(faces.note());
        if skipped > 0 {
            notes.push(format!("Left out {} that are not flat.", counted(skipped, "cell")));
        }
        let faces = faces.finish(&mesh.vertices.positions);
        for (topology, values) in
            [(Topology::List, faces), (Topology::Strip, strips), (Topology::Lines, lines), (Topology::Points, points)]
        {
            if !values.is_empty() {
                mesh.add_indexed(topology, IndexType::U32, values);
            }
            if let Some(all) = mesh.draws.pop_if(|draw| topology == Topology::Strip && draw.topology == topology) {
                mesh.draws.extend(ranges.drain(..).map(|slots| all.over(slots)));
            }
        }
        if mesh.draws.is_empty() {
            mesh.draws.push(Draw::new(Topology::Points));
        }
        Ok(Scene { notes, ..Scene::of(mesh) })
    }
}

fn cell_of(number: u32) -> Cell {
    match number {
        1 | 2 => Cell::Points,
        3 | 4 => Cell::Line,
        5 | 7 | 9 => Cell::Polygon,
        6 => Cell::Strip,
        8 => Cell::Pixel,
        _ => Cell::Other,
    }
}
