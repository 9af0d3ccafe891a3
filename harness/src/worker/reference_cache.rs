//! References on disk, shared by all of a user's runs.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use gibench_kernels::View;
use gibench_kernels::reference::{self, Progress, Reference, Scored, Settings};
use gibench_scenes::Camera;

use super::protocol::{Event, Step};
use super::{Fault, announce, send};
use crate::{atomic, digest, program};

fn folder() -> Result<PathBuf, String> {
    let chosen = std::env::var_os("GIBENCH_CACHE").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let folder = chosen.or_else(|| Some(dirs::cache_dir()?.join("gibench")));
    folder.ok_or_else(|| "this user has no cache folder for references: set GIBENCH_CACHE".to_owned())
}

/// The cached reference, or else a new one. `subject` is a digest of the scene, the view and the settings.
pub fn get(view: &View, settings: &Settings, subject: u128) -> Result<Reference, Fault> {
    cached(view, (subject, "reference"), Reference::from_bytes, Reference::to_bytes, |folder| {
        send(Event::Notice(format!("Rendering a reference, to be kept in {}", folder.display())));
        Reference::render(view, settings, report)
    })
}

/// Likewise for the scored pixels alone, of one frame of a moving scene. Frames count from 1.
pub fn get_frame(
    view: &View,
    camera: &Camera,
    settings: &Settings,
    subject: u128,
    frame: u32,
) -> Result<Scored, Fault> {
    cached(view, (digest::of(&(subject, frame)), "frame"), Scored::from_bytes, Scored::to_bytes, |_| {
        let posed = View::at_frame(&view.world, camera, view.size.x, view.size.y, frame - 1)?;
        Scored::render(&posed, settings, report)
    })
}

fn report(progress: Progress) {
    match progress {
        Progress::WholeImage { samples, of } => {
            announce(Step::Reference, Some(f64::from(samples) / f64::from(of)))
        }
        Progress::ScoredPixels { .. } => announce(Step::Reference, None),
    }
}

fn cached<T>(
    view: &View,
    (subject, extension): (u128, &str),
    from_bytes: fn(&[u8]) -> Option<T>,
    to_bytes: fn(&T) -> Vec<u8>,
    render: impl FnOnce(&Path) -> gibench_kernels::Result<T>,
) -> Result<T, Fault> {
    // With device and tracer in the key, a run's numbers never depend on what filled the cache.
    let (device, tracer) = (view.gpu().info(), view.world.tracer().name());
    // The version stands for what the fingerprint lacks, such as how cameras and lights move between keys.
    let code = (reference::fingerprint(), program::VERSION);
    let key = digest::in_hex(&(subject, code, &device.name, &device.driver, tracer));
    let folder = folder()?;
    let path = folder.join(format!("{key}.{extension}"));

    // The lock only saves others from rendering the same reference, so any trouble with it can pass.
    let lock = fs::create_dir_all(&folder).and_then(|()| File::create(path.with_extension("lock")));
    while lock.as_ref().is_ok_and(|lock| matches!(lock.try_lock(), Err(TryLockError::WouldBlock))) {
        announce(Step::Reference, None);
        std::thread::sleep(Duration::from_millis(50));
    }
    if let Ok(bytes) = fs::read(&path) {
        match from_bytes(&bytes) {
            Some(reference) => return Ok(reference),
            None => send(Event::Notice(format!("{} is damaged, and will be replaced", path.display()))),
        }
    }

    let reference = render(&folder)?;
    if let Err(error) = atomic::write(&path, to_bytes(&reference)) {
        send(Event::Notice(format!("Warning: the reference is not cached: {error}: {}", error.root_cause())));
    }
    Ok(reference)
}
