//! Parts of a page that other modules supply. Paths are relative to the page's folder, with `/` between names.

use std::path::Path;

use miette::Result;
use serde::Serialize;

use super::figure::Figure;
use super::text_table::{self, TextTable};
use super::viewer::Picture;
use super::{gallery, html};

/// Where a page's own tables are saved. One that a later page lacks is removed, since its numbers are stale.
pub const TABLES_FOLDER: &str = "tables";

#[derive(Clone, Debug, Serialize)]
pub struct Section {
    pub heading: String,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", content = "content", rename_all = "snake_case")]
pub enum Block {
    /// A paragraph.
    Text(String),
    /// A paragraph that the reader must not miss.
    Warning(String),
    /// Labels and their texts, such as a run's provenance.
    Facts(Vec<(String, String)>),
    Links(Vec<Link>),
    Table(#[serde(serialize_with = "html::paged")] TextTable),
    /// A table, with links to the files that [`TextTable::write`] made of it: `path` lacks their extension.
    SavedTable {
        #[serde(serialize_with = "html::paged")]
        table: TextTable,
        path: String,
    },
    /// Images with their captions, in rows of `columns`.
    Pictures {
        columns: usize,
        pictures: Vec<Link>,
    },
    /// Charts that [`super::gallery::write`] drew: each `path` lacks the extension.
    Charts(Vec<Link>),
    /// At most one on a page.
    Viewer(#[serde(serialize_with = "html::as_script")] Vec<Picture>),
}

#[derive(Clone, Debug, Serialize)]
pub struct Link {
    pub path: String,
    pub text: String,
}

impl Section {
    pub fn new(heading: impl Into<String>, blocks: impl IntoIterator<Item = Block>) -> Self {
        Self { heading: heading.into(), blocks: blocks.into_iter().collect() }
    }
}

impl Block {
    /// Links to the CSV and Parquet files of these tables.
    pub fn downloads(names: &[&str]) -> Self {
        let files = names.iter().flat_map(|name| [format!("{name}.csv"), format!("{name}.parquet")]);
        Self::Links(files.map(|path| Link { text: path.clone(), path }).collect())
    }

    /// Writes the table's files, at `path` in the page's `folder`.
    pub fn saved_table(table: TextTable, folder: &Path, path: &str) -> Result<Self> {
        table.write(folder, path)?;
        Ok(Self::SavedTable { table, path: path.to_owned() })
    }

    /// `folder` is where the figures were drawn, such as `charts`.
    pub(crate) fn charts<'a>(folder: &str, figures: impl IntoIterator<Item = &'a Figure>) -> Self {
        let link =
            |figure: &Figure| Link { path: format!("{folder}/{}", figure.name), text: figure.title.clone() };
        Self::Charts(figures.into_iter().map(link).collect())
    }
}

/// Writes a page, such as a report or an index of runs. A section without blocks is left out.
pub fn write_page(path: &Path, title: &str, sections: &[Section]) -> Result<()> {
    #[derive(Serialize)]
    struct Page<'a> {
        title: &'a str,
        sections: Vec<&'a Section>,
    }
    let saved = sections.iter().flat_map(|section| &section.blocks).filter_map(|block| match block {
        Block::SavedTable { path, .. } => path.strip_prefix(TABLES_FOLDER)?.strip_prefix('/'),
        _ => None,
    });
    let tables = path.with_file_name(TABLES_FOLDER);
    if tables.is_dir() {
        gallery::keep_only(&saved.collect::<Vec<_>>(), &text_table::EXTENSIONS, &tables)?;
    }
    let sections = sections.iter().filter(|section| !section.blocks.is_empty()).collect();
    html::write(path, &Page { title, sections })
}
