//! Devices that lack a feature, or whose subgroups have another size.

use gibench_kernels::gpu::{Feature, Pass};
use gibench_kernels::spmv::{Format, Precision, Product, Settings};
use gibench_kernels::{Gpu, METHODS, View, World};
use gibench_scenes::Scene;
use gibench_scenes::matrix::{Matrix, load};
use glam::UVec2;

use crate::spmv::{EXACT, checked};
use crate::stage::{self, assert_near, block_difference, furnace, gpu_with, render, say_skipped, values};

/// With validation on, a kernel that uses one of these features is an error.
fn view_without(features: &[Feature]) -> View {
    view_of(&furnace(), [16, 12], features)
}

fn view_of(scene: &Scene, [width, height]: [u32; 2], without: &[Feature]) -> View {
    let world = World::new(&Gpu::open_without(None, without).unwrap(), scene).unwrap();
    View::new(&world, &scene.cameras[0], width, height).unwrap()
}

fn assert_multiplies(gpu: &Gpu, matrix: &Matrix, settings: &Settings) {
    let (_, error) = checked(gpu, matrix, settings).unwrap_or_else(|error| panic!("{settings:?}: {error}"));
    assert!(error < 1e-5, "{settings:?}");
}

#[test]
fn without_any_feature_the_methods_run_that_the_message_names() {
    let view = view_without(&[Feature::Atomics64, Feature::FloatAtomics, Feature::Float64, Feature::Float16]);
    let promise = Feature::Atomics64.to_string();
    for method in METHODS {
        if promise.contains(&format!("`{}`", method.name)) {
            let mean = render(&view, method.name, "", 2).gi.mean();
            assert_eq!(mean > 0.0, method.name != "direct", "{}: {mean}", method.name);
        } else {
            let error = method.build(&view.world, &values(""), 1).err().expect(method.name);
            assert!(error.is_skip() && error.to_string().contains(&promise), "{error}");
        }
    }

    let matrix = load("stencil:side=6,points=7").unwrap();
    for format in EXACT {
        let settings = Settings { format, group_size: Some(64), ..Settings::default() };
        assert_multiplies(view.gpu(), &matrix, &settings);
    }
    let doubles = Settings { precision: Precision::F64, ..Settings::default() };
    let error = Product::new(view.gpu(), &matrix, &doubles).err().unwrap();
    assert!(error.is_skip() && error.to_string().contains("64-bit floats"), "{error}");
}

#[test]
fn methods_need_no_feature_but_wide_atomics() {
    let whole = view_without(&[]);
    let lesser = view_without(&[Feature::FloatAtomics, Feature::Float64, Feature::Float16]);
    let small = [("radiosity", "voxels=12 rays=32"), ("cascades", ""), ("hierarchical", "patch_budget=1024")];
    for (method, settings) in small {
        let [expected, found] = [&whole, &lesser].map(|view| render(view, method, settings, 4).gi.mean());
        assert_near(method, found, expected, 1e-3);
    }
}

#[test]
fn emulated_float_atomics_give_the_cascades_the_same_picture() {
    let scene = stage::load("box");
    let [whole, lesser] =
        [&[][..], &[Feature::FloatAtomics]].map(|without| view_of(&scene, [32, 24], without));
    if !whole.gpu().has(Feature::FloatAtomics) {
        return say_skipped("float atomics against their emulation, since this device has none");
    }
    let [native, emulated] = [&whole, &lesser].map(|view| render(view, "cascades", "", 3).gi);
    assert!(block_difference(&emulated, &native, 1) < 1e-3);
}

/// `scripts/test` also runs the tests with `subgroup` in their name at other sizes.
#[test]
fn subgroups_number_each_lane_of_a_group_once() {
    let number = "#define Sum uint\n#include \"spmv/row_lanes.glsl\"
        void run(uint group, uint) { lanes.at[group_lane()] += uvec2(sum_over_row(group_lane()), gl_SubgroupSize); }";
    let gpu = gpu_with(&[("number", number)]);
    let (lanes, row) = (gpu.buffer::<UVec2>("lanes", 128).unwrap(), gpu.min_subgroup_size());
    gpu.run(&[Pass::new("number", "number").define("LANES", row).output("lanes", &lanes).groups(1, 128)])
        .unwrap();
    let lanes = gpu.read(&lanes).unwrap();
    for (lane, found) in (0..).zip(&lanes) {
        assert_eq!(found.x, (lane / row * row..).take(row as usize).sum::<u32>(), "lane {lane}");
    }
    // A driver that ignored the variable would leave the other sizes untested.
    if let Some(bits) = std::env::var("LP_NATIVE_VECTOR_WIDTH").ok().filter(|_| gpu.info().is_cpu) {
        assert_eq!((32 * lanes[0].y).to_string(), bits);
    }
}

#[test]
fn subgroups_of_any_size_sum_the_rows_of_each_product() {
    let view = view_without(&[]);
    // Only `packed` shares a row among lanes.
    let [packed, rows] = ["packed", "rows"].map(|storage| {
        render(&view, "radiosity", &format!("voxels=12 rays=64 storage={storage}"), 4).gi.mean()
    });
    assert_near("radiosity", packed, rows, 2e-3);
    assert_near("hierarchical", render(&view, "hierarchical", "patch_budget=1024", 16).gi.mean(), 4.0, 0.03);
    let matrix = load("powerlaw:rows=500,per_row=40,skew=1,scatter=0").unwrap();
    let lanes = Some(view.gpu().min_subgroup_size());
    let settings = Settings { format: Format::Csr, lanes, group_size: Some(128), ..Settings::default() };
    assert_multiplies(view.gpu(), &matrix, &settings);
}
