//! The text header of a PLY file.

use crate::formats::scan::Scanner;
use crate::formats::{Problem, Remainder};
use crate::mesh::{ByteOrder, Scalar};
use crate::words::quoted;

/// Far more than any exporter writes, and few enough to compare with each other.
const MOST_PROPERTIES: usize = 1000;

pub struct Property {
    pub name: String,
    pub scalar: Scalar,
    /// The type of a list's length; None for one value.
    pub count: Option<Scalar>,
}

pub struct Element {
    pub name: String,
    pub count: u64,
    pub properties: Vec<Property>,
}

impl Element {
    pub fn find(&self, name: &str) -> Option<usize> {
        self.properties.iter().position(|property| property.name.eq_ignore_ascii_case(name))
    }
}

/// Leaves the scanner at the first row, set to the file's encoding.
pub fn read(scanner: &mut Scanner, remainder: &mut Remainder) -> Result<Vec<Element>, Problem> {
    if !scanner.accept("ply") {
        return Err(scanner.problem("a PLY file starts with `ply`"));
    }
    let (mut elements, mut format) = (Vec::<Element>::new(), None);
    loop {
        let line =
            scanner.line().ok_or_else(|| scanner.problem("the file ends before `end_header`"))?;
        let line = String::from_utf8_lossy(line);
        let lowered = line.to_ascii_lowercase();
        let property = |scalar_name: &str, count: Option<&str>| -> Result<Property, Problem> {
            let known = |name: &str| {
                scalar(name)
                    .ok_or_else(|| scanner.problem(format!("{} is no PLY type", quoted(name))))
            };
            let name = line.split_whitespace().last().unwrap_or_default().to_owned();
            Ok(Property { name, scalar: known(scalar_name)?, count: count.map(known).transpose()? })
        };
        let added = match Vec::from_iter(lowered.split_whitespace())[..] {
            ["end_header"] => break,
            ["property", "list", count, scalar, _] => property(scalar, Some(count))?,
            ["property", scalar, _] => property(scalar, None)?,
            ["element", name, count] => {
                let count = count
                    .parse()
                    .map_err(|_| scanner.problem(format!("{} is not a count", quoted(count))))?;
                elements.push(Element { name: name.into(), count, properties: Vec::new() });
                continue;
            }
            ["format", name, ..] => {
                format = Some(match name {
                    "ascii" => None,
                    "binary_little_endian" => Some(ByteOrder::Little),
                    "binary_big_endian" => Some(ByteOrder::Big),
                    _ => return Err(scanner.problem(format!("{} is no PLY format", quoted(name)))),
                });
                continue;
            }
            ["property" | "element", ..] => {
                return Err(scanner.problem(format!("{} is incomplete", quoted(&*line))));
            }
            ["comment", "stripscope"] => continue,
            ["comment" | "obj_info", _, ..] => {
                remainder.add("the header's comments");
                continue;
            }
            // Some exporters leave stray text.
            _ => continue,
        };
        match elements.last_mut() {
            Some(element) if element.properties.len() < MOST_PROPERTIES => {
                element.properties.push(added)
            }
            Some(_) => {
                return Err(scanner
                    .problem(format!("an element has more than {MOST_PROPERTIES} properties")));
            }
            None => return Err(scanner.problem("a property comes before any element")),
        }
    }
    scanner.binary = format.ok_or_else(|| scanner.problem("the header has no `format` line"))?;
    Ok(elements)
}

fn scalar(name: &str) -> Option<Scalar> {
    Some(match name {
        "char" | "int8" => Scalar::I8,
        "uchar" | "uint8" => Scalar::U8,
        "short" | "int16" => Scalar::I16,
        "ushort" | "uint16" => Scalar::U16,
        "int" | "int32" => Scalar::I32,
        "uint" | "uint32" => Scalar::U32,
        "int64" => Scalar::I64,
        "uint64" => Scalar::U64,
        "float" | "float32" => Scalar::F32,
        "double" | "float64" => Scalar::F64,
        _ => return None,
    })
}

/// None for the type that PLY lacks.
pub fn type_name(scalar: Scalar) -> Option<&'static str> {
    Some(match scalar {
        Scalar::I8 => "char",
        Scalar::U8 => "uchar",
        Scalar::I16 => "short",
        Scalar::U16 => "ushort",
        Scalar::I32 => "int",
        Scalar::U32 => "uint",
        Scalar::I64 => "int64",
        Scalar::U64 => "uint64",
        Scalar::F32 => "float",
        Scalar::F64 => "double",
        Scalar::F16 => return None,
    })
}
