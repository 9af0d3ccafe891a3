//! The Vulkan layer, driven by small kernels of its own.

use gibench_kernels::gpu::{Launch, Pass};
use gibench_kernels::{Error, gpu_struct};
use glam::{Vec3, Vec4};

use crate::stage::gpu_with;

gpu_struct! {
    struct Mixed { position: Vec3, flags: u32, wide: u64, pair: [f32; 2], color: Vec4 }
}

#[test]
fn host_and_shader_agree_on_every_field() {
    let copy = "void run(uint i) {
        Mixed m = list[i];
        result.at[i] = Mixed(m.position * scale, m.flags + 1, m.wide + 1, m.pair.yx, m.color.wzyx);
    }";
    let gpu = gpu_with(&[("copy", copy)]);
    let color = Vec4::new(8.0, 9.0, 10.0, 11.0);
    let mixed =
        Mixed { position: Vec3::new(1.0, 2.0, 3.0), flags: 4, wide: 5 << 40, pair: [6.0, 7.0], color };
    let result = gpu.buffer::<Mixed>("result", 2).unwrap();
    let pass = Pass::new("copy", "copy").value("scale", 2.0f32).values("list", &[Mixed::default(), mixed]);
    gpu.run(&[pass.output("result", &result).threads(2)]).unwrap();
    let got = gpu.read_one(&result, 1).unwrap();
    assert_eq!((got.position, got.flags, got.wide), (Vec3::new(2.0, 4.0, 6.0), 5, (5 << 40) + 1));
    assert_eq!((got.pair, got.color), ([7.0, 6.0], Vec4::new(11.0, 10.0, 9.0, 8.0)));
}

#[test]
fn dispatches_and_buffers_beyond_the_guaranteed_limits_visit_each_element_once() {
    let gpu = gpu_with(&[
        ("launch", "void run(uint i) { launches.at[1] = launch_threads(count); }"),
        ("add", "void run(uint i) { sums.at[i] += i; }"),
    ]);
    // Over 65,535 groups, over one staging transfer, and over the 128 MiB that a binding guarantees.
    let count = 35_000_001;
    let sums = gpu.upload("sums", &vec![7u32; count as usize + 99]).unwrap();
    let launches = gpu.buffer::<Launch>("launches", 2).unwrap();
    let add = Pass::new("add", "add").output("sums", &sums);
    let launch = Pass::new("launch", "launch").output("launches", &launches).value("count", count).threads(1);
    let times = gpu.run(&[add.clone().threads(count), launch, add.indirect(&launches, 1)]).unwrap();

    assert_eq!(times.iter().map(|time| time.name.as_str()).collect::<Vec<_>>(), ["add", "launch"]);
    assert!(times[0].ms > 0.0);
    let expected = (0..count + 99).map(|index| if index < count { 7 + 2 * index } else { 7 });
    assert!(gpu.read(&sums).unwrap().into_iter().eq(expected));
}

#[test]
fn more_passes_than_one_submission_holds_run_in_order() {
    let gpu = gpu_with(&[("step", "void run(uint i) { state.at[0] = state.at[0] * 3 + term; }")]);
    let state = gpu.buffer::<u32>("state", 1).unwrap();
    let step = |term: u32| Pass::new("step", "step").output("state", &state).value("term", term).threads(1);
    gpu.run(&(0..200).map(step).collect::<Vec<_>>()).unwrap();
    assert_eq!(
        gpu.read(&state).unwrap(),
        [(0..200).fold(0u32, |state, term| state.wrapping_mul(3).wrapping_add(term))]
    );
}

#[test]
fn memory_is_accounted_with_and_without_scratch() {
    let gpu = gpu_with(&[]);
    let before_bytes = gpu.held_bytes();
    let measured = gpu.measure(|| {
        let _scratch = gpu.buffer::<u64>("scratch", 1000)?;
        gpu.buffer::<u32>("kept", 100)
    });
    let measured = measured.unwrap();
    assert_eq!((Vec::from_iter(measured.buffers.iter()), measured.peak_bytes), (vec![("kept", 400)], 8400));
    drop(measured);
    assert_eq!(gpu.held_bytes(), before_bytes);
}

#[test]
fn a_buffer_too_big_for_the_device_is_a_skip_that_names_its_size() {
    let error = gpu_with(&[]).buffer::<u32>("huge", 1 << 40).map(drop).unwrap_err();
    assert!(error.is_skip());
    assert!(error.to_string().contains("`huge`") && error.to_string().contains("4398046511104"), "{error}");
}

#[test]
fn a_compile_error_names_file_and_line() {
    let gpu = gpu_with(&[("broken.glsl", "\nvoid run(uint i) {\n nonsense; }")]);
    let error = gpu.run(&[Pass::new("broken", "broken.glsl").threads(1)]).unwrap_err();
    assert!(matches!(&error, Error::Shader { log, .. } if log.contains("broken.glsl:3")), "{error}");
}
