//! Each language's own arithmetic, as its specification has it.

use super::*;

fn value(language: Language, statements: &str, expression: &str) -> f32 {
    let positions = match language {
        C | Cpp => format!("float positions[] = {{ (float)({expression}),0,0, 0,1,0, 0,0,1 }};"),
        CSharp => format!("float[] positions = {{ (float)({expression}),0,0, 0,1,0, 0,0,1 }};"),
        JavaScript | TypeScript | Python => format!("positions = [{expression},0,0, 0,1,0, 0,0,1]"),
    };
    run(language, &format!("{statements}\n{positions}"), "columns=xyz").positions()[0][0]
}

#[test]
fn integers_divide_wrap_and_promote_as_their_language_says() {
    for (language, statements, expression, expected) in [
        (C, "", "7 / 2", 3.0),
        (C, "", "-7 % 3", -1.0),
        (C, "", "1 / 2 * 4.0", 0.0),
        (C, "unsigned short s = 65535; s++;", "s", 0.0),
        (C, "unsigned n = 0;", "n - 1 > 5", 1.0),
        (C, "unsigned char a = 200, b = 100;", "a + b", 300.0),
        (Cpp, "std::vector<int> v;", "v.size() - 1 > 5", 1.0),
        (Cpp, "int i = 2.9f;", "i", 2.0),
        (CSharp, "ushort s = 65535; s++;", "s", 0.0),
        (CSharp, "", "-7 / 2", -3.0),
        (CSharp, "", "Mathf.RoundToInt(2.5f)", 2.0),
        (JavaScript, "", "7 / 2", 3.5),
        (JavaScript, "", "-7 % 3", -1.0),
        (JavaScript, "", "(2 ** 32 + 5) | 0", 5.0),
        (JavaScript, "const a = new Uint8Array([257]);", "a[0]", 1.0),
        (Python, "", "-7 // 2", -4.0),
        (Python, "", "-7 % 3", 2.0),
        (Python, "", "round(2.5)", 2.0),
    ] {
        assert_eq!(value(language, statements, expression), expected, "{language}: {expression}");
    }
}

#[test]
fn a_float_counter_takes_as_many_turns_as_it_really_does() {
    let turns = |of: &str| format!("int n = 0; for ({of} t = 0; t < 1; t += ({of})0.1) n++;");
    assert_eq!([value(C, &turns("float"), "n"), value(C, &turns("double"), "n")], [10.0, 11.0]);
}

#[test]
fn values_are_copied_or_shared_as_their_language_says() {
    for (language, statements, expected) in [
        (Cpp, "glm::vec3 a(1, 2, 3); auto b = a; b.x = 9;", 1.0),
        (Cpp, "glm::vec3 a(1, 2, 3); auto& b = a; b.x = 9;", 9.0),
        (C, "struct P { float x; } a = {1}; struct P *p = &a; p->x += 4;", 5.0),
        (CSharp, "var a = new Vector3(1, 2, 3); var b = a; b.x = 9;", 1.0),
        (JavaScript, "const a = new THREE.Vector3(1, 2, 3), b = a; b.multiplyScalar(2);", 2.0),
        (Python, "a = Vector((3, 0, 4)).normalized() * 5", 3.0),
    ] {
        assert_eq!(value(language, statements, "a.x"), expected, "{statements}");
    }
}

#[test]
fn vectors_compute_as_their_library_does() {
    let blend = |name: &str| format!("Vector3.{name}(Vector3.zero, Vector3.right, 2f).x");
    let unity = "var mesh = new Mesh();";
    assert_eq!(value(CSharp, unity, &blend("Lerp")), 1.0);
    assert_eq!(value(CSharp, unity, &blend("LerpUnclamped")), 2.0);
    let diagonal = "const v = new THREE.Vector3(1, 1, 0);";
    assert_eq!(value(JavaScript, diagonal, "v.lengthSq() - 2"), 0.0);
}

#[test]
fn memset_stops_after_its_bytes() {
    let statements = "int a[] = {1, 2, 4, 8}; memset(a + 1, 0, 2 * sizeof(int));";
    assert_eq!(value(C, statements, "a[0] + a[1] + a[2] + a[3]"), 9.0);
}

#[test]
fn a_try_runs_all_but_its_handlers() {
    let braced = "var n = 1; try { n += 2; } catch { n += 4; } finally { n += 8; }";
    assert_eq!(value(JavaScript, braced, "n"), 11.0);
    assert_eq!(value(CSharp, braced, "n"), 11.0);
    let indented = "n = 1\ntry: n += 2\nexcept: n += 4\nelse: n *= 3\nfinally: n += 8";
    assert_eq!(value(Python, indented, "n"), 17.0);
}

#[test]
fn a_map_forgets_what_is_deleted() {
    let statements = "const m = new Map(); m.set(4, 1); m.set(5, 2); m.delete(4);";
    assert_eq!(value(JavaScript, statements, "(m.has(4) ? 10 : 0) + m.size + m.get(5)"), 3.0);
    assert_eq!(value(Python, "d = {4: 1}\nd.pop(4)", "5 if d else 7"), 7.0);
}

#[test]
fn macros_expand_as_text() {
    let macros =
        "#define TWICE(a) a + a\n#ifdef OTHER\n#define K 1\n#else\n#define K (2 + 1)\n#endif";
    assert_eq!(value(C, macros, "TWICE(K) * 2"), 9.0);
    let again = "#define N 4\nint a = N;\n#undef N\n#ifndef N\n#define N 2\n#endif";
    assert_eq!(value(C, again, "10 * a + N"), 42.0);
}
