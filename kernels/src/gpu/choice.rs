//! Which of the machine's devices to use.

use super::DeviceInfo;
use crate::{Error, Result};

/// The device with this index or part of a name; by default the best GPU, else a CPU driver.
pub fn choose<'a>(devices: &'a [DeviceInfo], selector: Option<&str>) -> Result<&'a DeviceInfo> {
    let selected = |device: &&DeviceInfo| match selector {
        None => true,
        Some(text) => match text.parse::<usize>() {
            Ok(index) if index < devices.len() => device.index == index,
            // One digit is a mistyped index, and more are a model number such as 4090.
            Ok(0..10) => false,
            _ => {
                let name = device.name.to_lowercase().replace("llvmpipe", "llvmpipe lavapipe");
                name.contains(&text.to_lowercase()) || device.name == text
            }
        },
    };
    let rank =
        |device: &&DeviceInfo| (device.usable, !device.is_cpu, device.is_discrete, device.memory_bytes);
    // Reversed, so that the first of equal devices wins.
    let Some(device) = devices.iter().rev().filter(selected).max_by_key(rank) else {
        let names: Vec<_> =
            devices.iter().map(|device| format!("{}: {}", device.index, device.name)).collect();
        let selector = selector.unwrap_or_default();
        return Err(Error::NoSuchDevice(format!(
            "no device matches `{selector}`; there are {}",
            names.join(", ")
        )));
    };
    if !device.usable {
        let feature = format!(
            "{}, which every method needs. Update its driver, or use another device: Mesa's lavapipe runs on any CPU",
            device.lacks.join(" and ")
        );
        return Err(Error::Unsupported { device: device.name.clone(), feature });
    }
    Ok(device)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn machine() -> Vec<DeviceInfo> {
        let devices =
            [("llvmpipe (LLVM 15)", 64), ("Integrated 1", 32), ("Card 4090", 24), ("Card 4090", 24)];
        let info = |(index, (name, memory_bytes)): (usize, (&str, u64))| DeviceInfo {
            index,
            name: name.to_owned(),
            driver: String::new(),
            uuid: String::new(),
            is_cpu: index == 0,
            is_discrete: index > 1,
            memory_bytes,
            usable: true,
            lacks: Vec::new(),
        };
        devices.into_iter().enumerate().map(info).collect()
    }

    #[test]
    fn the_first_usable_discrete_card_is_the_default() {
        let mut devices = machine();
        assert_eq!(choose(&devices, None).unwrap().index, 2);
        devices[1..].iter_mut().for_each(|device| device.usable = false);
        assert_eq!(choose(&devices, None).unwrap().index, 0);
        assert!(choose(&devices, Some("2")).unwrap_err().is_skip());
    }

    #[test]
    fn an_unusable_device_is_refused_with_a_way_out() {
        let lacks = vec!["timestamps on a compute queue".to_owned()];
        let devices = [DeviceInfo { usable: false, lacks, ..machine().remove(2) }];
        let said = choose(&devices, None).unwrap_err().to_string();
        assert!(
            said.starts_with("Card 4090 lacks timestamps") && said.contains("Update its driver"),
            "{said}"
        );
    }

    #[test]
    fn a_selector_is_an_index_or_part_of_a_name() {
        let devices = machine();
        for (selector, index) in [("3", 3), ("4090", 2), ("INTEGRATED", 1), ("lavapipe", 0)] {
            assert_eq!(choose(&devices, Some(selector)).unwrap().index, index);
        }
        assert!(choose(&devices, Some("4")).unwrap_err().to_string().contains("3: Card 4090"));
    }
}
