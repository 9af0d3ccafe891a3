//! What `run` and `diff` share about scoring an image.

use gibench_kernels::metrics::Scores;
use gibench_scenes::Encoding;

pub const SEES_NOTHING: &str = "the camera sees no surface: `gibench info` shows where it and the model are";

/// An image's name in messages, its width and height, and its encoding.
pub type Shape<'a> = (&'a str, (u32, u32), Encoding);

pub fn check_comparable(
    (name, size, encoding): Shape,
    (other, other_size, other_encoding): Shape,
) -> miette::Result<()> {
    let ((width, height), (other_width, other_height)) = (size, other_size);
    miette::ensure!(
        size == other_size,
        "{name} is {width}x{height}, but {other} is {other_width}x{other_height}"
    );
    let (linear, display) = if encoding == Encoding::Linear { (name, other) } else { (other, name) };
    miette::ensure!(
        encoding == other_encoding,
        help = "a PNG does not say how it was exposed and tone-mapped: use EXR files",
        "{linear} is linear radiance, and cannot be compared with the display values of {display}"
    );
    Ok(())
}

/// By column name. None where a score is undefined, as the PSNR of equal images is.
pub fn named_scores(scores: &Scores) -> [(&'static str, Option<f64>); 7] {
    let Scores { exposure, rmse, rel_mse, smape, psnr, ssim, flip } = *scores;
    [
        ("rmse", Some(rmse)),
        ("rel_mse", rel_mse),
        ("smape", smape),
        ("psnr", psnr),
        ("ssim", ssim),
        ("flip", flip),
        ("exposure", exposure),
    ]
}
