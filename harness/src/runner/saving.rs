//! Stores trials and their images, on threads of their own so that no device waits for an encoder.

use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::mpsc::Receiver;

use crate::atomic;
use crate::layout::pictures;
use crate::store::{Store, Trial};
use crate::worker::protocol::Picture;

/// Enough to keep up with a GPU, and few enough to bound the images in memory.
pub const THREADS: usize = 3;

pub struct Parcel {
    pub key: String,
    /// None leaves the stored one as it is.
    pub trial: Option<Trial>,
    pub picture: Option<Picture>,
    /// For layouts, each with its file.
    pub views: Vec<(PathBuf, Picture)>,
    pub with_exr: bool,
}

/// Saves parcels until there are no more. It goes on after a fault, so that no sender is left waiting.
pub fn save_all(store: &Store, parcels: &Mutex<Receiver<Parcel>>, on_fault: impl Fn(miette::Report)) {
    let next = || parcels.lock().expect("no holder panics").recv().ok();
    while let Some(Parcel { key, trial, picture, views, with_exr }) = next() {
        views.into_iter().try_for_each(save_view).unwrap_or_else(&on_fault);
        // The image comes first: a stored trial must not name one that is missing.
        let saved = picture.map(|picture| save_picture(store, &key, picture, with_exr)).transpose().and_then(
            |name| {
                let Some(mut trial) = trial else { return Ok(()) };
                trial.image = name.or(trial.image.take());
                store.save(&key, &trial)
            },
        );
        saved.unwrap_or_else(&on_fault);
    }
}

fn save_view((path, picture): (PathBuf, Picture)) -> miette::Result<()> {
    let (width, height, exposure) = (picture.width, picture.height, picture.exposure);
    let bytes = picture.into_image().screen_bytes(exposure);
    pictures::save(
        &image::RgbImage::from_raw(width, height, bytes).expect("a pixel has three bytes"),
        &path,
        pictures::JPEG_QUALITY,
    )
}

/// Returns the name of the PNG file.
pub fn save_picture(store: &Store, stem: &str, picture: Picture, with_exr: bool) -> miette::Result<String> {
    let (name, exposure) = (format!("{stem}.png"), picture.exposure);
    let image = picture.into_image();
    if with_exr && exposure.is_some() {
        atomic::write_with(&store.image_path(&format!("{stem}.exr")), |path| Ok(image.write_exr(path)?))?;
    }
    atomic::write_with(&store.image_path(&name), |path| match exposure {
        Some(exposure) => Ok(image.write_png(path, exposure)?),
        None => Ok(image.write_display_png(path)?),
    })?;
    Ok(name)
}
