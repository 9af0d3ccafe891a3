//! The results that every `points` table has.

pub struct Standard {
    pub name: &'static str,
    /// What a chart calls it.
    pub title: &'static str,
    pub meaning: &'static str,
}

const fn result(name: &'static str, title: &'static str, meaning: &'static str) -> Standard {
    Standard { name, title, meaning }
}

/// In the table's order.
pub const STANDARD: &[Standard] = &[
    result("init_ms", "Set-up time", "GPU time of the method's one-off passes"),
    result(
        "gi_ms",
        "GI time per frame",
        "Median GPU time of its passes in one frame, without G-buffer and direct light",
    ),
    result("trace_ms", "Trace time", "The part of `gi_ms` in rays and their hit shading"),
    result("solve_ms", "Time per bounce", "The part of `gi_ms` in one radiosity bounce"),
    result("frame_ms", "Frame time", "The whole frame"),
    result("gi_bytes", "GI memory", "GPU memory that the method holds between frames"),
    result("peak_bytes", "Peak memory", "The same with build scratch"),
    result(
        "response_frames",
        "Frames to settle",
        "Frames to [settle](measuring.md#flicker-and-response) after a step in the lighting. Null if it does not settle",
    ),
    result("response_ms", "Time to settle", "That many frames at `gi_ms`. It has no interval"),
    result(
        "flicker",
        "Flicker",
        "Mean change of `gi` between frames, over mean `gi`, in the second half of the frames",
    ),
    result("gi_error", "Relative GI error", "mean abs(gi - reference gi) / mean reference gi"),
    result("gi_energy", "GI energy / reference", "mean gi / mean reference gi"),
    result("reference_noise", "Reference noise", "The `gi_error` that the reference's own noise would cause"),
    result(
        "rmse",
        "RMSE",
        "Root mean squared error of the final image. [Metrics](metrics.md) defines it and the next five",
    ),
    result("rel_mse", "Relative MSE", "Its relative mean squared error"),
    result("smape", "SMAPE", "Its symmetric mean absolute percentage error"),
    result("psnr", "PSNR", "Its peak signal-to-noise ratio, in dB. Null for equal images"),
    result("ssim", "SSIM", "Its structural similarity"),
    result("flip", "Mean FLIP", "Its mean FLIP error"),
    result("spmv_ms", "Time per product", "The time of one sparse product"),
    result("gb_per_s", "Bandwidth", "Its bandwidth: `moved_bytes` over `spmv_ms`"),
    result("peak_share", "Share of peak bandwidth", "Its share of the card's read bandwidth"),
    result("matrix_bytes", "Matrix memory", "The stored size of its matrix, or of a radiosity method's"),
    result("rel_error", "Relative error of the product", "Its relative error"),
];

pub fn find(name: &str) -> Option<&'static Standard> {
    STANDARD.iter().find(|standard| standard.name == name)
}
