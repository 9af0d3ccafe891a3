//! Everything that can go wrong on the way to a device or on it.

use ash::vk;

pub type Result<T> = std::result::Result<T, Error>;

const WHAT_TO_INSTALL: &str = if cfg!(target_os = "macos") {
    "Install the Vulkan SDK, which has the loader and MoltenVK"
} else if cfg!(windows) {
    "Install your GPU's driver, which has the loader"
} else {
    "Install the Vulkan loader and your GPU's driver, or Mesa's lavapipe to run on the CPU \
     (Debian and Ubuntu: libvulkan1 and mesa-vulkan-drivers)"
};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("Vulkan is not available ({0}). {WHAT_TO_INSTALL}")]
    NoDriver(String),
    #[error("{0}")]
    NoSuchDevice(String),
    #[error("{device} lacks {feature}")]
    Unsupported { device: String, feature: String },
    #[error("{what} does not fit: that takes {needed_bytes} bytes, and {limit} is {limit_bytes} bytes")]
    DoesNotFit { what: String, needed_bytes: u64, limit: &'static str, limit_bytes: u64 },
    /// The settings ask for something that the method cannot represent on this scene.
    #[error("{0}")]
    BeyondLimit(String),
    #[error("the device was lost: a kernel faulted or ran too long")]
    DeviceLost,
    #[error("{shader} does not compile:\n{log}")]
    Shader { shader: String, log: String },
    #[error(
        "the driver's timestamps are wrong: they say {device_ms} ms where {host_ms} ms passed. Update it"
    )]
    Timestamps { device_ms: f64, host_ms: f64 },
    #[error("the validation layer reports:\n{0}")]
    Validation(String),
    #[error("{0}")]
    Invalid(String),
    #[error("Vulkan failed: {0}")]
    Vulkan(vk::Result),
}

impl Error {
    /// Whether the work is beyond this device or the method's limits, as opposed to having gone wrong.
    pub fn is_skip(&self) -> bool {
        matches!(self, Self::Unsupported { .. } | Self::DoesNotFit { .. } | Self::BeyondLimit(_))
    }
}

impl From<vk::Result> for Error {
    fn from(result: vk::Result) -> Self {
        if result == vk::Result::ERROR_DEVICE_LOST { Self::DeviceLost } else { Self::Vulkan(result) }
    }
}
