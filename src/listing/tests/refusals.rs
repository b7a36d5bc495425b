//! What cannot be run is named with its line, and no number is guessed.

use super::*;

#[test]
fn what_cannot_be_run_is_named_with_its_line() {
    for (language, text, line, words) in [
        (
            Cpp,
            "for (int i = 0; i < 9; i++) {\n float h = noise(i);\n verts.push_back({i, h, 0});\n}",
            3,
            "`noise` on line 2",
        ),
        (
            Cpp,
            "int n = image.width();\nfor (int i = 0; i < n; i++) indices.push_back(i);",
            2,
            "`width` on line 1",
        ),
        (
            Cpp,
            "for (int i = 0; i < 9; i++)\n verts.push_back(model * glm::vec4(i, 0, 0, 1) * \
             glm::rotate(m, i));",
            2,
            "`rotate`",
        ),
        (
            C,
            "float verts[] = {0,0,0, 1,0,0, 0,1,0};\nglDrawElements(GL_TRIANGLES, 3, \
             GL_UNSIGNED_INT, 0);",
            2,
            "indices that the text does not make",
        ),
        (Cpp, "QVector<int> indices;\nif (noise(1) > 0) indices << 0 << 1 << 2;", 2, "`noise`"),
        (C, "int zero = 0;\nint indices[] = { 0, 1, 2 / zero };", 2, "zero"),
        (C, "int a = 1;\nint b = a +* ;\nint c = 2;", 2, "does not parse as C"),
        (
            CSharp,
            "for (int i = 0; i < 3; i++) vertices.Add(Vector3.up * i);\nAddQuad(0, 1, 2, 3);",
            2,
            "`AddQuad` is not in the text",
        ),
        (
            JavaScript,
            "const positions = [];\nfor (let i = 0; i < 9; i++) positions.push(Math.random());",
            2,
            "`random`",
        ),
        (
            JavaScript,
            "const positions = require('fs').readFileSync('a');\nconst indices = [0, 1, 2];",
            1,
            "`readFileSync`",
        ),
        (Python, "t = np.linspace(0, 1, 9)\nvertices = np.einsum('i,j', t, t)", 2, "`einsum`"),
        (
            Python,
            "verts = []\nfor i in range(3):\n    verts.append((i, open('a').read(), 0))",
            3,
            "`read`",
        ),
        (Python, "faces = [0, 1, 2]\nfaces[3] += 1\nprint(faces[7])", 3, "element 7 of `faces`"),
    ] {
        let Err(refusal) = attempt(language, text, "") else { panic!("it ran: {text}") };
        assert!(
            refusal.line == Some(Line(line)) && refusal.message.contains(words),
            "{refusal}\n{text}"
        );
    }
}

#[test]
fn an_endless_or_greedy_listing_is_stopped_at_its_line() {
    for (language, text, words) in [
        (C, "int n = 0;\nfor (unsigned i = 3; i >= 0; i--) n++;", "still running"),
        (JavaScript, "const a = [];\nconst positions = new Float32Array(2e9);", "needs room"),
        (Python, "import numpy as np\na = np.zeros((2 ** 62, 0))", "needs room"),
        (Python, "a = [1]\nwhile True: a += a", "limit"),
        (Python, "a = 1\ndef f(n): return f(n + 1)\nverts = f(0)", "calls nest"),
    ] {
        let refusal = attempt(language, text, "").unwrap_err();
        assert_eq!((refusal.kind, refusal.line), (ErrorKind::TooLarge, Some(Line(2))), "{refusal}");
        assert!(refusal.message.contains(words), "{refusal}");
    }
}

#[test]
fn a_text_past_the_limits_is_refused() {
    let deep = format!("int a = {}1{};", "(".repeat(5_000), ")".repeat(5_000));
    for text in [deep, " ".repeat(MOST_BYTES + 1)] {
        assert_eq!(attempt(C, &text, "").unwrap_err().kind, ErrorKind::TooLarge);
    }
}

#[test]
fn a_run_can_be_cancelled() {
    let progress = Progress::default();
    progress.cancel();
    let refusal = listing(C, "for (;;) {}", "").run_within(MOST_STEPS, &progress).unwrap_err();
    assert_eq!(refusal.kind, ErrorKind::Cancelled);
}
