//! Imports point up the list of docs/architecture.md, so no two modules depend on each other.

use std::path::{Path, PathBuf};

/// Each row may use those before it. Modules of one row do not use each other.
const ORDER: [&[&str]; 18] = [
    &["named", "words"],
    &["error"],
    &["crash", "progress"],
    &["mesh"],
    &["assembly"],
    &["shapes"],
    &["formats"],
    &["listing"],
    &["scan"],
    &["analysis"],
    &["layout"],
    &["document"],
    &["inspection"],
    &["examples"],
    &["model"],
    &["render"],
    &["cli", "gui"],
    &["run"],
];

fn sources(path: PathBuf) -> Vec<PathBuf> {
    match std::fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| sources(entry.unwrap().path())).collect(),
        Err(_) => vec![path],
    }
}

#[test]
fn imports_point_one_way() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let row_of = |module: &str| ORDER.iter().position(|row| row.contains(&module));
    for path in sources(root.clone()) {
        let relative = path.strip_prefix(&root).unwrap().with_extension("");
        let module = relative.iter().next().unwrap().to_str().unwrap();
        if ["lib", "main", "testing"].contains(&module)
            || relative.iter().any(|part| part == "tests")
        {
            continue;
        }
        let own = row_of(module).unwrap_or_else(|| panic!("{module} has no place in the order"));
        let text = std::fs::read_to_string(&path).unwrap();
        let without_tests = text.split("mod tests {").next().unwrap();
        for rest in without_tests.split("crate::").skip(1) {
            let used = rest.split(|c: char| !c.is_alphanumeric()).next().unwrap();
            assert!(
                used == module || row_of(used).is_some_and(|row| row < own),
                "{relative:?} uses crate::{used}"
            );
        }
    }
}
