//! `gibench list`, which also writes the manual's two references.

mod columns;
mod parameters;
mod section;

use std::process::ExitCode;

use gibench_scenes::BUILT_IN;

use self::section::{Listing, Section};
use super::print;

#[derive(clap::Args)]
pub struct Arguments {
    /// List the columns of the tables that runs and comparisons write
    #[arg(long)]
    columns: bool,
    /// Print Markdown, as in docs/parameters.md and docs/columns.md
    #[arg(long)]
    markdown: bool,
}

pub fn run(arguments: Arguments) -> miette::Result<ExitCode> {
    let (head, sections) = match (arguments.columns, arguments.markdown) {
        (true, true) => (columns::PAGE_HEAD, columns::sections()),
        (true, false) => (columns::HEAD, columns::sections()),
        (false, true) => (parameters::PAGE_HEAD, parameters::sections()),
        (false, false) => (parameters::HEAD, parameters::sections().into_iter().chain(built_ins()).collect()),
    };
    let show = if arguments.markdown { Section::markdown } else { Section::plain };
    print(&format!("{head}\n{}", String::from_iter(sections.iter().map(show))))
}

fn built_ins() -> [Section; 2] {
    let section =
        |title, rows: Vec<[&str; 2]>| Section::new(title, "", Listing::new(["Name", "Summary"], rows));
    [
        section("Scenes", BUILT_IN.iter().map(|scene| [scene.name, scene.summary]).collect()),
        section(
            "Experiments",
            gibench_experiments::all().map(|built_in| [built_in.name, built_in.summary()]).collect(),
        ),
    ]
}
