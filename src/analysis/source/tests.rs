use super::*;
use crate::listing::{Language, Line, Settings};

/// A grid whose first corner is `corner`, with indices of this type.
fn grid(index: &str, corner: &str) -> String {
    format!(
        "void grid(int rows, int cols, std::vector<float>& positions, std::vector<{index}>& \
         indices) {{
            for (int r = 0; r < rows; r++)
                for (int c = 0; c < cols; c++)
                    positions.insert(positions.end(), {{ float(c), 0.1f * (r * c % 3), float(r) }});
            for (int r = 0; r + 1 < rows; r++)
                for (int c = 0; c + 1 < cols; c++) {{
                    int a = {corner};
                    indices.insert(indices.end(), {{ a, a + cols, a + 1 }});
                    indices.insert(indices.end(), {{ a + 1, a + cols, a + cols + 1 }});
                }}
        }}"
    )
}

fn ran(text: &str, language: Language, settings: &str) -> Ran {
    let listing =
        Listing { settings: Settings::parse(settings).unwrap(), ..Listing::new(text, language) };
    Ran::new(listing, &Progress::default()).unwrap()
}

impl Ran {
    fn problem_codes(&self) -> Vec<Code> {
        self.problems(&Census::new(&self.outcome.mesh)).iter().map(|finding| finding.code).collect()
    }
}

fn advised(ran: &Ran) -> (Vec<Finding>, Advice) {
    let findings = ran.problems(&Census::new(&ran.outcome.mesh));
    let advice = ran.advise(&findings, &Progress::default()).unwrap();
    (findings, advice)
}

#[test]
fn a_sound_listing_gets_no_advice() {
    let (findings, advice) = advised(&ran(&grid("int", "r * cols + c"), Language::Cpp, ""));
    assert!(findings.is_empty() && advice.edit.is_none() && advice.strikes.is_empty());
}

#[test]
fn a_wrong_name_strikes_only_when_the_two_differ() {
    let (findings, advice) =
        advised(&ran(&grid("int", "r * rows + c"), Language::Cpp, "rows=5,cols=7"));
    assert!(findings[0].lines.contains(&Line(7)), "{:?}", findings[0].lines);
    assert_eq!(advice.strikes[0].as_deref(), Some("It strikes only when rows and cols differ."));
    let edit = advice.edit.unwrap();
    assert_eq!((edit.line, edit.after.as_str()), (Line(7), "int a = r * cols + c;"));
}

#[test]
fn a_row_step_that_is_wrong_in_several_places_is_mended_in_all() {
    let terrain = |top: &str, bottom: &str, last: &str| {
        format!(
            "positions, indices = [], []
for z in range(depth + 1):
    for x in range(width + 1):
        positions += [x, 0.1 * (x * z % 3), z]
for z in range(depth):
    for x in range(width):
        a = {top}
        b = {bottom}
        indices += [a, b, a + 1, a + 1, b, {last}]"
        )
    };
    let by_rows = terrain("z * (width + 1) + x", "(z + 1) * (width + 1) + x", "b + 1");
    let by_steps = terrain("z * (width + 1) + x", "a + width + 1", "a + width + 2");
    for (broken, mended, lines) in [
        (terrain("z * width + x", "(z + 1) * width + x", "b + 1"), by_rows, &[7, 8][..]),
        (terrain("z * width + x", "a + width", "a + width + 1"), by_steps, &[7, 8, 9]),
    ] {
        let edit = advised(&ran(&broken, Language::Python, "width=6,depth=8")).1.edit.unwrap();
        assert_eq!(*edit.text, *mended);
        assert!(edit.lines.iter().map(|line| line.0).eq(lines.iter().copied()));
    }
}

#[test]
fn a_narrow_index_strikes_from_a_size_on_and_is_widened() {
    let (_, advice) =
        advised(&ran(&grid("uint8_t", "r * cols + c"), Language::Cpp, "rows=50,cols=50"));
    assert_eq!(advice.strikes[0].as_deref(), Some("It strikes from 17 x 17 on (rows x cols)."));
    assert!(advice.edit.unwrap().after.contains("std::vector<uint16_t>"));
}

#[test]
fn a_halved_count_strikes_for_odd_values() {
    let text = "import math
vertices = [(i // 2, i % 2, 0) for i in range(4 * (posts // 2))]
faces = []
for i in range(0, 2 * posts - 2, 2):
    faces += [(i, i + 2, i + 1), (i + 1, i + 2, i + 3)]";
    let (_, advice) = advised(&ran(text, Language::Python, "posts=7"));
    assert_eq!(advice.strikes[0].as_deref(), Some("It strikes for odd posts."));
}

/// A ball of `sides` columns that wrap, `step` radians apart.
fn ball(step: &str, sides: u8) -> Ran {
    let text = format!(
        "const step = {step}, positions = [], indices = [];
        for (let ring = 0; ring <= 4; ring++) for (let s = 0; s < sides; s++) {{
            const r = Math.sin(Math.PI * ring / 4), y = Math.cos(Math.PI * ring / 4);
            positions.push(r * Math.sin(s * step), y, r * Math.cos(s * step));
            const a = ring * sides + s, b = ring * sides + (s + 1) % sides;
            if (ring < 4) indices.push(a, a + sides, b, b, a + sides, b + sides);
        }}"
    );
    ran(&text, Language::JavaScript, &format!("sides={sides}"))
}

#[test]
fn a_ring_that_closes_early_has_flat_cells_and_a_pole_has_none() {
    assert!(!ball("2 * Math.PI / sides", 7).codes().contains(&Code::FlatCells));
    for (step, when) in [
        ("Math.PI / (sides >> 1)", "It strikes for odd sides."),
        ("2 * Math.PI / (sides - 1)", "It strikes for every sides tried."),
    ] {
        let ran = ball(step, 7);
        let findings = ran.findings(&Census::new(&ran.outcome.mesh));
        let advice = ran.advise(&findings, &Progress::default()).unwrap();
        assert_eq!((findings[0].code, findings[0].count), (Code::FlatCells, 4));
        assert!(findings[0].lines.contains(&Line(1)), "{:?}", findings[0].lines);
        assert_eq!(advice.strikes[0].as_deref(), Some(when));
        assert!(advice.edit.is_none());
    }
}

#[test]
fn each_broken_example_is_mended_by_its_change() {
    for (text, language, code, mended) in [
        (
            include_str!("../../../assets/listings/island.cs"),
            Language::CSharp,
            Code::WrongStep,
            "int near = row * (columns + 1) + column;",
        ),
        (
            include_str!("../../../assets/listings/awning.c"),
            Language::C,
            Code::StorePastEnd,
            "for (int edge = 0; edge < panels; edge++) {",
        ),
        (
            include_str!("../../../assets/listings/parasol.js"),
            Language::JavaScript,
            Code::NeverWritten,
            "const indices = new Uint16Array(3 * ribs);",
        ),
    ] {
        let (findings, advice) = advised(&ran(text, language, ""));
        let edit = advice.edit.unwrap_or_else(|| panic!("no change for {code}"));
        assert_eq!((findings[0].code, edit.after.as_str()), (code, mended));
        assert_eq!(ran(&edit.text, language, "").problem_codes(), []);
    }
}

#[test]
fn a_wrong_topology_is_mended_in_the_draw_call() {
    let text = format!(
        "{}\nvoid draw() {{ glDrawElements(GL_TRIANGLE_STRIP, count, GL_UNSIGNED_INT, 0); }}",
        grid("int", "r * cols + c")
    );
    let edit = advised(&ran(&text, Language::Cpp, "")).1.edit.unwrap();
    assert!(edit.after.contains("glDrawElements(GL_TRIANGLES, count"), "{}", edit.after);
}

#[test]
fn a_zero_that_is_left_on_purpose_is_no_finding() {
    let text = "var vertices = new Vector3[n + 1];
        var triangles = new int[3 * n];
        for (int i = 0; i < n; i++) {
            vertices[i + 1] = new Vector3(Mathf.Cos(6.2832f * i / n), Mathf.Sin(6.2832f * i / n), \
            0);
            triangles[3 * i + 1] = i + 1;
            triangles[3 * i + 2] = (i + 1) % n + 1;
        }";
    assert_eq!(ran(text, Language::CSharp, "").problem_codes(), []);
}

#[test]
fn a_division_of_whole_numbers_that_collapses_a_grid_is_made_real() {
    let text = grid("int", "r * cols + c")
        .replace("float(c), 0.1f * (r * c % 3), float(r)", "c / cols, 0, r / rows");
    let (findings, advice) = advised(&ran(&text, Language::Cpp, "columns=xyz"));
    assert_eq!((findings[0].code, findings[0].lines[0]), (Code::Collapsed, Line(4)));
    assert!(advice.edit.unwrap().after.contains("c / (float)cols, 0, r / (float)rows"));
}

#[test]
fn a_fan_s_rim_is_wrapped_from_one() {
    for (corners, mended) in [("i, i + 1", "i, i % n + 1"), ("i, i % n", "i, i % n + 1")] {
        let text = format!(
            "const positions = [0, 0, 0], indices = [];
            for (let i = 0; i < n; i++) positions.push(Math.cos(6.28 * i / n), Math.sin(6.28 * i \
            / n), 0);
            for (let i = 1; i <= n; i++) indices.push(0, {corners});"
        );
        let edit = advised(&ran(&text, Language::JavaScript, "")).1.edit;
        assert!(edit.as_ref().is_some_and(|edit| edit.after.contains(mended)), "{edit:?}");
    }
}
