//! Every link within the repository leads somewhere, and every page can be found.

use std::process::Command;

use super::pages::{self, Page, repository};

#[test]
fn every_relative_link_and_anchor_leads_somewhere() {
    let (mut broken, mut paths) = (Vec::new(), Vec::new());
    for page in pages::all().into_iter().chain([Page::read("CHANGELOG.md")]) {
        for target in page.targets().iter().filter(|target| !target.contains("://")) {
            let (file, anchor) = target.split_once('#').map_or((&**target, None), |(a, b)| (a, Some(b)));
            let path = if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            let has = |anchor| Page::read(&path).sections().iter().any(|section| section.anchor == anchor);
            if !(repository().join(&path).exists() && anchor.is_none_or(has)) {
                broken.push(format!("{}: {target}", page.path.display()));
            }
            paths.push(path);
        }
    }
    assert!(broken.is_empty() && !paths.is_empty(), "{broken:#?}");

    // A run leaves files in results/ that no clone has.
    let ignored =
        Command::new("git").current_dir(repository()).arg("check-ignore").args(paths).output().unwrap();
    assert_eq!(ignored.status.code(), Some(1), "git ignores what is linked, or has failed: {ignored:?}");
}

#[test]
fn the_readme_links_every_page() {
    let targets = Page::read("README.md").targets();
    for page in &pages::all()[1..] {
        assert!(targets.iter().any(|target| page.path == std::path::Path::new(target)), "{:?}", page.path);
    }
}
