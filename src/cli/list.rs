//! `list`: what can be named on the command line.

use std::io::{self, Write};

use crate::analysis::Code;
use crate::examples;
use crate::named::Named;
use crate::shapes::{Param, Range, Shape, ShapeKind};

pub fn write(out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "Shapes, with their defaults")?;
    for &kind in ShapeKind::ALL {
        let setting = |param: &Param| match param.range {
            Range::Choice(choices) => format!("{}={}", param.name, choices.join("|")),
            Range::File => format!("{}=FILE", param.name),
            _ => format!("{}={}", param.name, Shape::new(kind).get(param)),
        };
        writeln!(
            out,
            "  {kind}:{}\n      {}",
            Vec::from_iter(kind.params().iter().map(setting)).join(","),
            kind.help()
        )?;
    }
    for (title, examples) in examples::GROUPS {
        writeln!(out, "\nExamples: {}", title.to_lowercase())?;
        for example in examples {
            let shows = example.shows.map(|code| format!(" ({code})")).unwrap_or_default();
            writeln!(out, "  example:{:22}{}{shows}", example.name, example.title)?;
        }
    }
    writeln!(out, "\nFinding codes")?;
    let mut codes = Code::ALL.to_vec();
    codes.sort_by_key(|code| code.severity());
    codes
        .iter()
        .try_for_each(|code| writeln!(out, "  {code:22}{:9}{}", code.severity(), code.help()))
}
