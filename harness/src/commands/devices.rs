//! `gibench devices`, and the choice of a run's devices.

use std::process::ExitCode;

use gibench_kernels::gpu::{self, DeviceInfo};
use indicatif::HumanBytes;
use miette::IntoDiagnostic;

use super::print;
use crate::report::text::left_aligned;

pub fn run() -> miette::Result<ExitCode> {
    let devices = gpu::devices().into_diagnostic()?;
    let default = gpu::choose(&devices, None).ok();
    let mut rows = vec![["index", "name", "driver", "memory", "notes"].map(str::to_owned)];
    for device in &devices {
        let marks =
            [(Some(device) == default, "default"), (device.is_cpu, "CPU"), (!device.usable, "unusable")];
        let marks = marks.into_iter().filter(|(applies, _)| *applies).map(|(_, mark)| mark.to_owned());
        let notes: Vec<_> = marks.chain(device.lacks.iter().map(|lack| format!("lacks {lack}"))).collect();
        let memory = HumanBytes(device.memory_bytes).to_string();
        rows.push([
            device.index.to_string(),
            device.name.clone(),
            device.driver.clone(),
            memory,
            notes.join("; "),
        ]);
    }
    print(&left_aligned("", &rows))
}

/// The devices that the arguments of `--device` name: at least one, and all of one model.
pub fn select(selectors: &[String]) -> miette::Result<Vec<DeviceInfo>> {
    let is_array_task = std::env::var_os("SLURM_ARRAY_TASK_ID").is_some();
    select_among(&gpu::devices().into_diagnostic()?, selectors, is_array_task)
}

fn select_among(
    devices: &[DeviceInfo],
    selectors: &[String],
    is_array_task: bool,
) -> miette::Result<Vec<DeviceInfo>> {
    let is_alike = |a: &DeviceInfo, b: &DeviceInfo| a.name == b.name && a.driver == b.driver;
    let best = || gpu::choose(devices, None).into_diagnostic();
    let mut chosen = Vec::new();
    for selector in selectors {
        if selector == "all" {
            let best = best()?;
            chosen.extend(devices.iter().filter(|device| is_alike(device, best)));
        } else {
            chosen.push(gpu::choose(devices, Some(selector)).into_diagnostic()?);
        }
    }
    if selectors.is_empty() {
        miette::ensure!(
            !is_array_task || devices.iter().filter(|device| device.usable && !device.is_cpu).count() < 2,
            help = "name one with --device, or take whole nodes: gibench submit EXPERIMENT --device all -- --exclusive",
            "this array task sees several GPUs. Vulkan ignores CUDA_VISIBLE_DEVICES, so tasks could share one and \
             spoil each other's times"
        );
        chosen.push(best()?);
    }
    // Two workers on one card would slow each other down.
    chosen.sort_by_key(|device| device.index);
    chosen.dedup();
    if let Some(other) = chosen.iter().find(|device| !is_alike(device, chosen[0])) {
        miette::bail!(
            help = "run each into a folder of its own, then use `gibench compare`",
            "{} and {} cannot share a sweep: their times would be mixed",
            chosen[0].name,
            other.name
        );
    }
    Ok(chosen.into_iter().cloned().collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn indices(selectors: &[&str], is_array_task: bool) -> Result<Vec<usize>, String> {
        let device = |(index, name): (usize, &str)| DeviceInfo {
            index,
            name: name.to_owned(),
            driver: "1.0".to_owned(),
            uuid: index.to_string(),
            is_cpu: index == 0,
            is_discrete: index > 0,
            memory_bytes: 1 << 30,
            usable: true,
            lacks: Vec::new(),
        };
        let devices: Vec<_> =
            ["llvmpipe", "Big", "Big", "Small"].into_iter().enumerate().map(device).collect();
        let selectors: Vec<_> = selectors.iter().map(ToString::to_string).collect();
        let chosen = select_among(&devices, &selectors, is_array_task).map_err(|error| error.to_string())?;
        Ok(chosen.iter().map(|device| device.index).collect())
    }

    #[test]
    fn only_cards_of_one_model_share_a_sweep() {
        assert_eq!(indices(&["all"], false), Ok(vec![1, 2]));
        assert_eq!(indices(&["2", "big", "2"], false), Ok(vec![1, 2]));
        assert!(indices(&["1", "3"], false).unwrap_err().contains("Big and Small"));
    }

    #[test]
    fn an_array_task_does_not_guess_its_card() {
        assert_eq!(indices(&[], false), Ok(vec![1]));
        assert!(indices(&[], true).unwrap_err().contains("several GPUs"));
        assert_eq!(indices(&["2"], true), Ok(vec![2]));
    }
}
