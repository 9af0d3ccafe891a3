//! The pictures that grids show. They are stored beside the results, and are no part of a point's identity.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use gibench_kernels::parameter::{Parameters, Values};
use gibench_scenes::toml_file::{Error, Place};
use image::RgbImage;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use miette::IntoDiagnostic;

use crate::atomic;
use crate::experiment::keys::{Shot, scored_frame};
use crate::plan::Point;
use crate::store::Manifest;
use crate::subject::Subject;

pub const FOLDER: &str = "pictures";
pub const FINAL: &str = "final";
pub const DIRECT: &str = "direct";
pub const GI: &str = "gi";
pub const REFERENCE: &str = "reference";
pub const REFERENCE_GI: &str = "reference_gi";

/// A larger picture is a JPEG, at a tenth of the size: a grid shrinks it anyway.
const MAX_LOSSLESS_PIXELS: u32 = 640 * 360;
pub const JPEG_QUALITY: u8 = 85;

/// The views that are wanted of each point, by its number.
pub type Wishes = BTreeMap<usize, BTreeSet<String>>;

pub fn is_reference(view: &str) -> bool {
    [REFERENCE, REFERENCE_GI].contains(&view)
}

pub fn check_view(view: &str, values: &Values, place: &Place) -> Result<(), Error> {
    let method = values["method"].to_string();
    let mut views = vec![FINAL, REFERENCE, REFERENCE_GI];
    match Subject::named(&method) {
        Some(Subject::Rendered(method)) => {
            views.extend([DIRECT, GI].into_iter().chain(method.views.iter().map(|view| view.name)));
        }
        Some(Subject::Spmv) => return Err(place.error("an SpMV point has no picture")),
        _ => {}
    }
    if views.contains(&view) { Ok(()) } else { Err(place.unknown(&format!("{method} view"), view, &views)) }
}

/// Where a view of a point is kept. `root` is the folder with the run's store.
pub fn path(root: &Path, manifest: &Manifest, point: &Point, view: &str) -> PathBuf {
    let key = if is_reference(view) {
        manifest.reference_key(point, scored_frame(&point.values))
    } else {
        manifest.trial_key(point, 0)
    };
    let (width, height) = Shot::read(&point.values).size();
    let extension = if width * height > MAX_LOSSLESS_PIXELS { "jpg" } else { "png" };
    root.join(FOLDER).join(format!("{key}-{view}.{extension}"))
}

/// As JPEG or PNG, by the path's ending.
pub fn save(image: &RgbImage, path: &Path, jpeg_quality: u8) -> miette::Result<()> {
    let mut bytes = Vec::new();
    let encoded = if path.extension().is_some_and(|extension| extension == "jpg") {
        image.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, jpeg_quality))
    } else {
        image.write_with_encoder(PngEncoder::new_with_quality(
            &mut bytes,
            CompressionType::Level(3),
            FilterType::Paeth,
        ))
    };
    encoded.into_diagnostic()?;
    atomic::write(path, bytes)
}
