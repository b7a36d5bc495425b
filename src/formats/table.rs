//! Tables as CSV, and in columns for a terminal.

use std::io::{self, Write};

/// A spreadsheet runs a cell that starts with `=`, `+`, `-` or `@`, so such text gets an
/// apostrophe.
pub fn inert(cell: String) -> String {
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@'])
        && cell.parse::<f64>().is_err()
        && cell != "--";
    if is_formula { format!("'{cell}") } else { cell }
}

pub fn write(out: &mut dyn Write, rows: impl IntoIterator<Item = Vec<String>>) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    // The crate wraps I/O errors; unwrapping them keeps a closed pipe recognisable.
    let unwrap = |error: csv::Error| match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    };
    rows.into_iter()
        .try_for_each(|row| writer.write_record(row.into_iter().map(inert)))
        .map_err(unwrap)?;
    writer.flush()
}

/// The first `names` columns stand to the left, and the figures after them to the right.
pub fn write_aligned(out: &mut dyn Write, rows: &[Vec<String>], names: usize) -> io::Result<()> {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths = Vec::from_iter((0..rows.first().map_or(0, Vec::len)).filter_map(width));
    for row in rows {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| {
            if column < names { format!("{cell:<width$}") } else { format!("{cell:>width$}") }
        });
        writeln!(out, "{}", Vec::from_iter(cells).join("  ").trim_end())?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_stay_text_and_numbers_stay_numbers() {
        let mut out = Vec::new();
        super::write(&mut out, [["=1+1", "-1.5", "a,\"b\""].map(String::from).to_vec()]).unwrap();
        assert_eq!(String::from_utf8(out).unwrap(), "'=1+1,-1.5,\"a,\"\"b\"\"\"\n");
    }
}
