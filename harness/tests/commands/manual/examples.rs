//! The generated page is current, and the TOML in the others loads.

use super::pages::{self, Page};
use super::stand_ins;
use crate::sandbox::{Sandbox, assert_says};

#[test]
fn the_generated_references_are_current() {
    for (command, page) in
        [("list --markdown", "docs/parameters.md"), ("list --columns --markdown", "docs/columns.md")]
    {
        let generated = Sandbox::new().run_without_gpu(command, 0).stdout;
        assert!(generated == Page::read(page).text, "run: cargo run -- {command} > {page}");
    }
}

#[test]
fn every_toml_example_loads() {
    let (sandbox, mut plans) = (stand_ins::sandbox(), Vec::new());
    for page in pages::all() {
        for example in page.blocks("toml") {
            let keys: toml::Table = example.parse().unwrap();
            if keys.contains_key("gltf") || keys.contains_key("light") {
                let model = if keys.contains_key("gltf") { "" } else { "gltf = 'room.glb'\n" };
                sandbox.write("shown.toml", &format!("{model}{example}"));
                sandbox.run_without_gpu("info shown.toml", 0);
            } else {
                sandbox.write("shown.toml", &example);
                let plan = sandbox.run_without_gpu("run shown.toml --dry-run", 0).stdout;
                plans.extend(page.path.ends_with("experiments.md").then_some(plan));
            }
        }
    }
    assert_eq!(plans.len(), 3);
    for (plan, points) in plans.iter().zip(["\n26 points", "\n4 points", "\n1 point"]) {
        assert_says(plan, points);
    }
}
