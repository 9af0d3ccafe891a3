//! Figures, from the command to the page, and layouts that change afterwards.

use crate::sandbox::{Sandbox, assert_says};

const TINY: &str = "--scale small --set resolution=32x18 --set frames=2 --set reference.samples=4 \
                    --set reference.noise=1 --out out";

#[test]
fn figures_are_made_once_and_redrawn_without_a_gpu() {
    let sandbox = Sandbox::new();
    let own = "base = 'figure'\nmethod = 'radiosity'\n[[grid]]\nname = 'view'\nview = 'gi'\n\
               [[claim]]\nsays = '<b>Small</b>'\nquantity = 'MiB'\nmeasure = 'gi_bytes'\nat_most = 1000\n";
    sandbox.write("own.toml", own);
    let command = format!("reproduce radiosity-voxel-maps own.toml {TINY} --set voxels=8");
    let said = sandbox.run(&command, 0);
    // The two figures share the point of the scene that stands in for Sponza.
    assert_says(&said.stderr, "2 to run");
    assert_says(&said.stderr, "put it at DIR/sponza/Sponza.gltf");
    assert_says(&said.stdout, "holds  <b>Small</b>");
    let page = sandbox.read("out/index.html");
    assert_says(&page, "`atrium` stands in for `sponza`");
    assert_says(&page, "&lt;b&gt;Small");
    for ending in ["csv", "md", "tex"] {
        assert_says(&sandbox.read(&format!("out/claims.{ending}")), "On atrium.");
    }
    assert_says(&sandbox.read("out/claims.md"), "The scene atrium stands in for sponza.");
    assert_says(&sandbox.read("out/claims.md"), "with voxels=8.");
    // The maps' first row shows the box, whose left wall is red in its albedo.
    let grid =
        image::open(sandbox.path("out/figures/radiosity-voxel-maps-pictures.png")).unwrap().into_rgb8();
    let [red, green, _] = grid.get_pixel(70, 200).0;
    assert!(grid.width() > 1790 && red / 2 > green, "{red} {green}");

    // Another view takes a picture more, and leaves the numbers as they are.
    let points = sandbox.read("out/points.csv");
    sandbox.write("own.toml", &own.replace("'gi'", "'direct'"));
    assert_says(&sandbox.run(&command, 0).stderr, "1 to run");
    assert_eq!(sandbox.read("out/points.csv"), points);
    sandbox.write("own.toml", &own.replace("view = 'gi'", "view = 'gi'\ngain = 2"));
    assert_says(&sandbox.run(&command, 0).stderr, "0 to run");

    sandbox.write("out/layouts/own.toml", &own.replace("1000", "0").replace("'view'", "'renamed'"));
    sandbox.write("out/layouts/added.toml", "[[table]]\ncolumns = ['scene', 'result.grid']");
    assert_says(&sandbox.run_without_gpu("report out", 0).stdout, "does not hold");
    assert!(
        sandbox.path("out/figures/own-renamed.png").exists()
            && !sandbox.path("out/figures/own-view.png").exists()
    );
    assert_eq!(sandbox.read("out/figures/added-table-1.csv").lines().count(), 3);

    let grids = sandbox.files("out/figures", "jpg");
    std::fs::remove_dir_all(sandbox.path("out/pictures")).unwrap();
    sandbox.run_without_gpu("report out", 0);
    assert_eq!(sandbox.files("out/figures", "jpg"), grids);

    sandbox.write("out/layouts/own.toml", &own.replace("gi_bytes", "bytes"));
    assert_says(&sandbox.run_without_gpu("report out", 2).stderr, "own.toml:9: unknown result `bytes`");
    assert_says(&sandbox.run_without_gpu("reproduce split-merg", 2).stderr, "did you mean `split-merge`?");
}
