//! Finds the stored points whose images are gone or damaged, so that they are rendered again.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use gibench_kernels::parameter::Parameters;
use gibench_scenes::Image;
use miette::{IntoDiagnostic, WrapErr};
use rayon::prelude::*;

use super::Runner;
use crate::experiment::keys::{Images, Measuring};
use crate::plan::Point;
use crate::program::{say, warn};
use crate::report::text;
use crate::schedule::Ticket;
use crate::store;

/// A damaged file is removed, so that it is written again as a missing one is.
fn is_lost(path: &Path) -> miette::Result<bool> {
    if !path.exists() {
        return Ok(true);
    }
    let is_exr = path.extension().is_some_and(|extension| extension == "exr");
    let is_damaged = if is_exr { Image::read(path).is_err() } else { image::open(path).is_err() };
    if is_damaged {
        warn([format!("{} is damaged, and will be replaced", path.display())]);
        std::fs::remove_file(path)
            .into_diagnostic()
            .wrap_err_with(|| format!("cannot replace {}", path.display()))?;
    }
    Ok(is_damaged)
}

impl Runner<'_> {
    /// The files in `images/` and `pictures/` that a stored point should have.
    fn image_files(&self, point: &Point) -> Vec<PathBuf> {
        let views = self.pictures.get(&point.number).into_iter().flatten();
        let mut files: Vec<PathBuf> = views.map(|view| self.picture_path(point, view)).collect();
        if let Some(trial) = store::read_trial(&self.store.folder, &self.manifest.trial_key(point, 0)) {
            // Only linear radiance has an exposure, and an EXR file.
            let with_exr = Measuring::read(&point.sweep.measuring).images == Images::Exr
                && trial.facts.contains_key("exposure");
            for name in trial.image.iter().chain(&trial.reference_image) {
                let png = self.store.image_path(name);
                files.extend(with_exr.then(|| png.with_extension("exr")));
                files.push(png);
            }
        }
        files
    }

    /// The fewest of the `stored` tickets that bring back every lost file: points share their references.
    pub(super) fn lacking_images(&self, stored: &BTreeSet<Ticket>) -> miette::Result<BTreeSet<Ticket>> {
        let firsts = stored.par_iter().filter(|ticket| ticket.repeat == 0);
        let files: Vec<_> =
            firsts.map(|&ticket| (ticket, self.image_files(&self.plan.point(ticket.point)))).collect();
        let mut makers: BTreeMap<&PathBuf, Vec<Ticket>> = BTreeMap::new();
        for (ticket, paths) in &files {
            paths.iter().for_each(|path| makers.entry(path).or_default().push(*ticket));
        }
        let lost = makers.into_par_iter().map(|(path, makers)| Ok(is_lost(path)?.then_some(makers)));
        let mut lost: Vec<Vec<Ticket>> = lost.filter_map(Result::transpose).collect::<miette::Result<_>>()?;
        lost.sort_by_key(Vec::len);
        let mut chosen = BTreeSet::new();
        for makers in &lost {
            if !makers.iter().any(|ticket| chosen.contains(ticket)) {
                chosen.insert(makers[0]);
            }
        }
        if !lost.is_empty() {
            say(format!(
                "{} to render for stored points, which keep their numbers",
                text::counted(lost.len(), "image")
            ));
        }
        Ok(chosen)
    }
}
