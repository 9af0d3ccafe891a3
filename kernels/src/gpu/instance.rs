//! The Vulkan loader, the instance and the validation layer.

use std::ffi::{CStr, c_void};
use std::sync::{Arc, Mutex};

use ash::{ext, khr, vk};

use crate::{Error, Result};

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

type Messages = Mutex<Vec<String>>;

pub struct Instance {
    pub raw: ash::Instance,
    /// Whether the validation layer or a profiler can show pass names.
    pub has_labels: bool,
    messenger: Option<(ext::debug_utils::Instance, vk::DebugUtilsMessengerEXT)>,
    messages: Arc<Messages>,
    /// Keeps the loader's library open.
    _entry: ash::Entry,
}

impl Instance {
    pub fn new() -> Result<Self> {
        // SAFETY: the system's Vulkan loader is trusted to initialise soundly.
        let entry = unsafe { ash::Entry::load() }.map_err(|error| Error::NoDriver(error.to_string()))?;
        // SAFETY: a query with no arguments.
        let available = unsafe { entry.enumerate_instance_extension_properties(None) }?;
        let has = |name| available.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name));
        let wanted = [ext::debug_utils::NAME, khr::portability_enumeration::NAME];
        let extensions: Vec<_> = wanted.into_iter().filter(|name| has(name)).map(CStr::as_ptr).collect();

        let validate = std::env::var_os("GIBENCH_VALIDATION").is_some_and(|value| value == "1");
        let layers = if validate { vec![VALIDATION_LAYER.as_ptr()] } else { Vec::new() };
        let application =
            vk::ApplicationInfo::default().application_name(c"gibench").api_version(vk::API_VERSION_1_3);
        let mut info = vk::InstanceCreateInfo::default()
            .application_info(&application)
            .enabled_extension_names(&extensions)
            .enabled_layer_names(&layers);
        if has(khr::portability_enumeration::NAME) {
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
        }
        // SAFETY: `info` and all that it points to outlive the call.
        let raw = unsafe { entry.create_instance(&info, None) }.map_err(|error| match error {
            vk::Result::ERROR_LAYER_NOT_PRESENT => Error::Invalid(
                "GIBENCH_VALIDATION=1 needs the Khronos validation layer, which is not installed".into(),
            ),
            error => Error::NoDriver(error.to_string()),
        })?;

        let has_labels = has(ext::debug_utils::NAME);
        let mut instance = Self { raw, has_labels, messenger: None, messages: Arc::default(), _entry: entry };
        if validate {
            instance.listen()?;
        }
        Ok(instance)
    }

    fn listen(&mut self) -> Result<()> {
        use vk::{DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Type};
        let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(Type::VALIDATION | Type::PERFORMANCE)
            .pfn_user_callback(Some(collect))
            .user_data(Arc::as_ptr(&self.messages).cast_mut().cast());
        let utils = ext::debug_utils::Instance::new(&self._entry, &self.raw);
        // SAFETY: `messages` outlives the messenger, which `drop` destroys first.
        let messenger = unsafe { utils.create_debug_utils_messenger(&info, None) }?;
        self.messenger = Some((utils, messenger));
        Ok(())
    }

    /// Fails if the validation layer has said anything since the last check.
    pub fn check(&self) -> Result<()> {
        let messages = std::mem::take(&mut *self.messages.lock().expect("no holder panics"));
        if messages.is_empty() { Ok(()) } else { Err(Error::Validation(messages.join("\n"))) }
    }
}

unsafe extern "system" fn collect(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT,
    messages: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data, and `messages` is the pointer given in `listen`.
    let (message, messages) = unsafe { ((*data).message_as_c_str(), &*messages.cast::<Messages>()) };
    if let Ok(mut messages) = messages.lock() {
        messages.push(message.unwrap_or_default().to_string_lossy().into_owned());
    }
    vk::FALSE
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: the device that owns this instance has been destroyed.
        unsafe {
            if let Some((utils, messenger)) = &self.messenger {
                utils.destroy_debug_utils_messenger(*messenger, None);
            }
            self.raw.destroy_instance(None);
        }
        // Leaks are reported only now, when there is no caller left to return an error to.
        if let (Err(error), false) = (self.check(), std::thread::panicking()) {
            panic!("{error}");
        }
    }
}
