//! `[[grid]]`: which view of which point stands in each cell of an image grid.

use gibench_scenes::toml_file::{Error, Item, Node, Place};

use super::filter::{self, Filter};
use super::{Heading, column, each_of, optional_text, pictures, words};
use crate::plan::Point;
use crate::subject::describes_target;

/// More cannot be told apart on a page.
const MAX_TRACKS: usize = 12;
const LOOK_KEYS: [&str; 4] = ["view", "crop", "gain", "results"];

#[derive(Debug)]
pub struct Grid {
    pub heading: Heading,
    look: Look,
    rows: Vec<Track>,
    columns: Vec<Track>,
}

/// How a cell shows its point. A column's goes before a row's, and that before the grid's.
#[derive(Clone, Debug, Default)]
pub struct Look {
    view: Option<(String, Place)>,
    /// Left, top, width and height, as shares of the picture.
    pub crop: Option<[f64; 4]>,
    /// A factor on the exposure.
    pub gain: Option<f64>,
    /// Printed under the picture.
    pub results: Option<Vec<String>>,
}

/// A row or a column, or one for each combination of the settings `each`.
#[derive(Clone, Debug, Default)]
struct Track {
    each: Vec<String>,
    /// `{KEY}` stands for the value of a setting in `each`.
    label: Option<String>,
    filter: Filter,
    look: Look,
}

pub struct Arrangement<'a> {
    pub row_labels: Vec<String>,
    pub column_labels: Vec<String>,
    /// Row by row. None where a sweep has no such point.
    pub cells: Vec<Option<Cell<'a>>>,
}

pub struct Cell<'a> {
    pub point: &'a Point<'a>,
    pub view: String,
    pub look: Look,
}

impl Look {
    fn read(node: &Node) -> Result<Self, Error> {
        let crop = |node: &Node| {
            let crop @ [left, top, width, height] = node.numbers()?;
            let fits = |start: f64, length: f64| start >= 0.0 && length > 0.0 && start + length <= 1.0 + 1e-9;
            let help = "give left, top, width and height as shares of it, such as [0.25, 0.25, 0.5, 0.5]";
            let outside = || node.place.error("`crop` lies outside the picture").with_help(help);
            (fits(left, width) && fits(top, height)).then_some(crop).ok_or_else(outside)
        };
        let gain = |node: &Node| {
            Some(node.number()?).filter(|gain| *gain > 0.0).ok_or(node.expected("a factor above 0"))
        };
        let view = |node: &Node| Ok((node.text()?.to_lowercase(), node.place.clone()));
        Ok(Self {
            view: node.get("view").map(view).transpose()?,
            crop: node.get("crop").map(crop).transpose()?,
            gain: node.get("gain").map(gain).transpose()?,
            results: node
                .get("results")
                .map(|_| each_of(node, "results", column::read_result))
                .transpose()?,
        })
    }

    fn or(&self, other: &Self) -> Self {
        let (own, other) = (self.clone(), other.clone());
        Self {
            view: own.view.or(other.view),
            crop: own.crop.or(other.crop),
            gain: own.gain.or(other.gain),
            results: own.results.or(other.results),
        }
    }
}

impl Track {
    fn read(node: &Node) -> Result<Self, Error> {
        if let Item::Text(_) = node.item {
            return Ok(Self { each: vec![filter::setting(node)?], ..Self::default() });
        }
        node.allow_keys(&[&["each", "label", "filter"], &LOOK_KEYS[..]].concat())?;
        Ok(Self {
            each: each_of(node, "each", filter::setting)?,
            label: optional_text(node, "label")?,
            filter: Filter::under(node, "filter")?,
            look: Look::read(node)?,
        })
    }

    /// One track, with its label, for each combination of `each`.
    fn unfold(&self, points: &[&Point], place: &Place) -> Result<Vec<Self>, Error> {
        let points = self.filter.select(points.iter().copied(), place)?;
        filter::check_present(&points, &self.each, place)?;
        let unfolded = |alike: Vec<&Point>| {
            let values = &alike[0].values;
            let fill = |label: String, key: &String| {
                label.replace(&format!("{{{key}}}"), &values.get(key).map(words::shown).unwrap_or_default())
            };
            let label = match &self.label {
                Some(label) => self.each.iter().fold(label.clone(), fill),
                None if self.each.is_empty() => {
                    self.look.view.clone().map(|(name, _)| name).unwrap_or_default()
                }
                None => words::describe(values, &self.each),
            };
            Self {
                label: Some(label),
                filter: self.filter.and(&Filter::like(values, &self.each)),
                ..self.clone()
            }
        };
        Ok(filter::by_keys(&points, &self.each).into_iter().map(unfolded).collect())
    }
}

impl Grid {
    pub fn read((node, number): (&Node, u32)) -> Result<Self, Error> {
        let heading = Heading::read(node, "grid", number, &[&["rows", "columns"], &LOOK_KEYS[..]].concat())?;
        let [rows, columns] = ["rows", "columns"].map(|key| each_of(node, key, Track::read));
        Ok(Self { heading, look: Look::read(node)?, rows: rows?, columns: columns? })
    }

    pub fn arrange<'a>(&self, points: &'a [Point<'a>]) -> Result<Arrangement<'a>, Error> {
        let place = &self.heading.place;
        let points = self.heading.filter.select(points, place)?;
        let unfold = |tracks: &[Track]| {
            let all =
                tracks.iter().map(|track| track.unfold(&points, place)).collect::<Result<Vec<_>, _>>()?;
            match all.concat() {
                all if all.len() > MAX_TRACKS => {
                    Err(place.error(format!("{} rows or columns; the limit is {MAX_TRACKS}", all.len())))
                }
                all if all.is_empty() => Ok(vec![Track::default()]),
                all => Ok(all),
            }
        };
        let (rows, columns) = (unfold(&self.rows)?, unfold(&self.columns)?);
        let cell = |row: &Track, column: &Track| {
            let (filter, look) = (row.filter.and(&column.filter), column.look.or(&row.look).or(&self.look));
            let found: Vec<_> = points.iter().copied().filter(|point| filter.admits(&point.values)).collect();
            let Some(&point) = found.first() else { return Ok(None) };
            let (view, view_place) = look.view.clone().unwrap_or((pictures::FINAL.to_owned(), place.clone()));
            pictures::check_view(&view, &point.values, &view_place)?;
            // Many points have one reference.
            let counts = |key: &String| !pictures::is_reference(&view) || describes_target(key);
            if filter::differences(&found).iter().any(counts) {
                let help = "make those settings rows, columns or a filter";
                return Err(place.error(filter::crowding(&found, "one cell")).with_help(help));
            }
            Ok(Some(Cell { point, view, look }))
        };
        let cells = rows.iter().flat_map(|row| columns.iter().map(move |column| cell(row, column)));
        let cells: Vec<_> = cells.collect::<Result<_, _>>()?;
        if cells.iter().all(Option::is_none) {
            return Err(place.error("no point fits both a row and a column of this grid"));
        }
        let labels =
            |tracks: &[Track]| tracks.iter().map(|it| it.label.clone().unwrap_or_default()).collect();
        Ok(Arrangement { row_labels: labels(&rows), column_labels: labels(&columns), cells })
    }
}
