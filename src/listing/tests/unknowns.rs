//! What becomes a parameter, and what does not.

use super::*;

fn parameters(language: Language, text: &str) -> Vec<(String, Sort, f64)> {
    let all = run(language, text, "").parameters.into_iter();
    all.map(|own| (own.name, own.sort, own.value)).collect()
}

#[test]
fn an_unknown_is_whole_or_real_by_its_declaration_its_use_or_its_name() {
    let text = "void f(int rows, float lift) {
            for (int i = 0; i < rows * m_nPart; i++) verts.push_back(glm::vec3(i * m_fRadius, \
            lift, 0));
        }";
    let expected = [
        ("rows", Sort::Whole, 8.0),
        ("lift", Sort::Real, 1.0),
        ("m_nPart", Sort::Whole, 6.0),
        ("m_fRadius", Sort::Real, 1.0),
    ];
    assert_eq!(
        parameters(Cpp, text),
        expected.map(|(name, sort, value)| (name.into(), sort, value))
    );
    let outcome = run(Cpp, text, "rows=2,m_nPart=2,m_fRadius=0.5,lift=-1");
    assert_eq!((outcome.positions().len(), outcome.positions()[3]), (4, [1.5, -1.0, 0.0]));
}

#[test]
fn a_default_in_the_text_is_a_first_value_of_its_declared_type() {
    let text = "Vector3[] Row(int count = 3, float gap = 1) {
            var vertices = new Vector3[count];
            for (int i = 0; i < count; i++) vertices[i] = new Vector3(i * gap, 0, 0);
            return vertices;
        }";
    assert_eq!(
        parameters(CSharp, text),
        [("count".into(), Sort::Whole, 3.0), ("gap".into(), Sort::Real, 1.0)]
    );
    assert_eq!(run(CSharp, text, "gap=1.5").positions()[2], [3.0, 0.0, 0.0]);
}

#[test]
fn options_with_fallbacks_are_parameters() {
    let text = "function row(options) {
            const count = options.count || 4, gap = defined(options.gap, 0.5), positions = [];
            for (let i = 0; i < count; i++) positions.push([i * gap, 0, 0]);
            return positions;
        }";
    assert_eq!(
        parameters(JavaScript, text),
        [("count".into(), Sort::Whole, 4.0), ("gap".into(), Sort::Real, 0.5)]
    );
}

#[test]
fn an_undeclared_vector_has_a_parameter_for_each_axis() {
    let text =
        "QVector3D at(QVector3D from, int i) { return QVector3D(from.x() + i, from.y(), 0); }
        void build() { for (int i = 0; i < 3; i++) vertices.append(at(centre, i)); }";
    assert_eq!(run(Cpp, text, "centre.x=5,centre.y=2").positions()[2], [7.0, 2.0, 0.0]);
}

#[test]
fn a_value_that_is_cut_or_unused_is_said() {
    let text = "void f(int n) { for (int i = 0; i < n; i++) indices.push_back(i); }";
    let notes = run(Cpp, text, "n=3.5,i=2").notes.join(" ");
    assert!(
        notes.contains("`n` cannot hold 3.5, and is 3.") && notes.contains("`i` has no effect"),
        "{notes}"
    );
    let mistyped = Settings::parse("N=3").unwrap().check_names(text, Cpp).unwrap_err();
    assert_eq!(mistyped.to_string(), "the code has no `N`. Did you mean `n`?");
}

#[test]
fn an_unknown_colour_is_left_out_and_said() {
    let text =
        "for (let i = 0; i < 3; i++) { positions.push(i, i * i, 0); colors.push(shade(i), 0, 0); }";
    let notes = run(JavaScript, text, "").notes.join(" ");
    assert!(notes.contains("Each colour is left out. It depends on `shade` on line 1"), "{notes}");
}

#[test]
fn a_computed_default_takes_a_given_value() {
    let text = "function arc({ count = 1 + 2, end = Math.PI * 2 } = {}) {
            return Array.from({ length: count }, (_, i) => [i * end, i * i, 0.5]);
        }
        const positions = arc();";
    assert_eq!(run(JavaScript, text, "count=4,end=2").positions()[3], [6.0, 9.0, 0.5]);
}

#[test]
fn a_call_outside_the_text_gives_the_number_that_the_user_sets() {
    let text = "float[] positions = { 0,0,0, 1,0,0, 0, Mathf.PerlinNoise(1, 2) * 4f, 1 };";
    let refusal = Listing::new(text, CSharp).run_within(MOST_STEPS, &Progress::default());
    assert_eq!(refusal.unwrap_err().unknown_call.as_deref(), Some("PerlinNoise"));
    let outcome = run(CSharp, text, "PerlinNoise=0.5");
    assert_eq!(outcome.positions()[2][1], 2.0);
    assert_eq!(outcome.notes[0], "`PerlinNoise` is not run, and always gives 0.5.");
}
