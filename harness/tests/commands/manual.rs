//! The docs agree with the program.

use gibench_scenes::Image;

use crate::sandbox::{Sandbox, assert_says};

fn page(name: &str) -> String {
    let path = format!("{}/../docs/{name}", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}

#[test]
fn the_parameter_reference_is_current() {
    let generated = Sandbox::new().run_without_gpu("list --markdown", 0).stdout;
    assert!(generated == page("parameters.md"), "run: cargo run -- list --markdown > docs/parameters.md");
}

#[test]
fn the_example_experiments_are_valid() {
    let sandbox = Sandbox::new();
    let black = Image { width: 320, height: 180, pixels: vec![[0.0; 3]; 320 * 180] };
    ["other.exr", "other-direct.exr"].iter().for_each(|name| black.write_exr(sandbox.path(name)).unwrap());
    let page = page("experiments.md");
    let examples: Vec<&str> =
        page.split("```toml\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert_eq!(examples.len(), 3);
    for (example, points) in examples.into_iter().zip(["\n26 points", "\n4 points", "\n1 point"]) {
        sandbox.write("example.toml", example);
        assert_says(&sandbox.run_without_gpu("run example.toml --dry-run", 0).stdout, points);
    }
}
