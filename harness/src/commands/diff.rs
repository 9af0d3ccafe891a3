//! `gibench diff`.

use std::path::PathBuf;
use std::process::ExitCode;

use gibench_kernels::Gpu;
use gibench_kernels::metrics::Scorer;
use gibench_scenes::Image;
use miette::IntoDiagnostic;
use serde_json::{Value, json};

use super::{after_checks, print};
use crate::report::text::left_aligned;
use crate::scores::{check_comparable, named_scores};

#[derive(clap::Args)]
pub struct Arguments {
    /// An EXR or PNG file
    image: PathBuf,
    /// A file of the same format and size
    reference: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// An index or part of a name [default: the best]
    #[arg(long, value_name = "INDEX|NAME")]
    device: Option<String>,
}

pub fn run(arguments: Arguments) -> miette::Result<ExitCode> {
    let (image, reference) =
        rayon::join(|| Image::read(&arguments.image), || Image::read(&arguments.reference));
    let ((image, encoding), (reference, reference_encoding)) = (image?, reference?);
    check_comparable(
        (&arguments.image.display().to_string(), (image.width, image.height), encoding),
        (&arguments.reference.display().to_string(), (reference.width, reference.height), reference_encoding),
    )?;
    let gpu = Gpu::open(arguments.device.as_deref()).into_diagnostic()?;
    let scores = Scorer::with_cache(&gpu, &reference, encoding, 0).and_then(|scorer| scorer.score(&image));
    after_checks(scores.into_diagnostic().and_then(|scores| {
        let scores = named_scores(&scores).map(|(name, score)| (name, json!(score)));
        if arguments.json {
            print(&format!("{:#}", Value::from_iter(scores)))
        } else {
            print(&left_aligned("", &scores.map(|(name, score)| [name.to_owned(), score.to_string()])))
        }
    }))
}
