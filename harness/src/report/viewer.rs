//! What the page's image viewer shows.

use std::path::Path;

use serde::Serialize;

use super::section::{Block, Section};
use super::{html, settings, summary};
use crate::outcome::{Outcome, Row};

#[derive(Clone, Debug, Serialize)]
pub struct Picture {
    point: String,
    settings: String,
    results: String,
    image: String,
    reference: Option<String>,
    /// Equal for pictures of one view at one exposure, which can be compared.
    shot: Option<usize>,
    /// Whether the PNG is tone-mapped radiance. One from another program does not say what it is.
    is_linear: bool,
}

/// Leaves out the images that are not in the folder, as in a run that was published without them.
pub fn section(outcome: &Outcome, folder: &Path) -> Section {
    let varying = &settings::naming(outcome);
    let link =
        |path: &Option<String>| path.as_deref().filter(|path| folder.join(path).is_file()).map(html::link);
    let pictured: Vec<&Row> = outcome.rows.iter().filter(|row| row.image.is_some()).collect();
    let mut pictures = Vec::new();
    for (shot, rows) in settings::grouped(&pictured, |row| &row.reference_image).iter().enumerate() {
        let reference = link(&rows[0].reference_image);
        for row in rows {
            let Some(image) = link(&row.image) else { continue };
            let result = |column| format!("{} {}", summary::heading(column), summary::cell(row, column));
            let picture = Picture {
                point: row.point.to_string(),
                settings: settings::shared(&[row], varying),
                results: summary::headline_columns(&[row])
                    .into_iter()
                    .map(result)
                    .collect::<Vec<_>>()
                    .join(", "),
                image,
                reference: reference.clone(),
                shot: row.reference_image.as_ref().map(|_| shot),
                is_linear: row.results.contains_key("exposure"),
            };
            pictures.push((row.point, picture));
        }
    }
    pictures.sort_by_key(|(point, _)| *point);

    let missing = pictured.len() - pictures.len();
    let note = format!("{missing} of the run's {} images are not in this folder.", pictured.len());
    let viewer =
        (!pictures.is_empty()).then(|| Block::Viewer(pictures.into_iter().map(|(_, each)| each).collect()));
    Section::new("Images", [(missing > 0).then_some(Block::Text(note)), viewer].into_iter().flatten())
}
