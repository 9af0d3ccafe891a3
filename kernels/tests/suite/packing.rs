//! Properties of what kernels pack into few bits: normals, light, and the rows of radiosity's matrix.

use std::collections::BTreeMap;

use gibench_kernels::Gpu;
use gibench_kernels::gpu::{Data, Pass};
use gibench_kernels::spmv::{self, Format, MAX_SAMPLES, Samples, Settings, Storage, Vectors};
use gibench_scenes::matrix::Matrix;
use glam::{Vec3, Vec4};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::stage::{for_all, gpu_with};

/// Applies the shader `map` to each element.
fn mapped<T: Data>(gpu: &Gpu, elements: &[T]) -> Vec<T> {
    let buffer = gpu.upload("elements", elements).unwrap();
    gpu.run(&[Pass::new("map", "map").output("elements", &buffer).threads(elements.len() as u32)]).unwrap();
    gpu.read(&buffer).unwrap()
}

/// A device on which `map` replaces each element, `it`, by this expression.
fn gpu_mapping(kind: &str, expression: &str) -> Gpu {
    let body = format!("{kind} it = elements.at[i]; elements.at[i] = {expression};");
    gpu_with(&[("map", &format!("#include \"maths/packing.glsl\"\nvoid run(uint i) {{ {body} }}"))])
}

/// Black, of any magnitude, or just under a power of two, where rounding carries into the exponent.
fn channel() -> impl Strategy<Value = f32> {
    let near_carry =
        (-20..20, 0..600_u32).prop_map(|(power, ulps)| f32::from_bits(2_f32.powi(power).to_bits() - ulps));
    prop_oneof![Just(0.0), 0.0..1_f32, (-100.0..100_f32).prop_map(f32::exp2), near_carry]
}

#[test]
fn a_normal_keeps_its_direction_even_on_the_seams() {
    let gpu = gpu_mapping("vec3", "unpack_normal(pack_normal(it))");
    let component =
        || prop_oneof![Just(0.0), Just(-0.0), Just(1.0), Just(-1.0), -1e-6..1e-6_f32, -1.0..1_f32];
    let normal = [component(), component(), component()]
        .prop_filter_map("it has a direction", |components| Vec3::from(components).try_normalize());
    for_all(16, vec(normal, 1..500), |normals| {
        for (normal, found) in normals.iter().zip(mapped(&gpu, &normals)) {
            prop_assert!(normal.distance(found) < 1e-4, "{normal} became {found}");
        }
        Ok(())
    });
}

#[test]
fn light_keeps_sixteen_bits_of_its_brightest_channel_and_eight_of_its_weight() {
    let packed = "pack_light(it.rgb, it.a)";
    let gpu = gpu_mapping("vec4", &format!("vec4(unpack_light({packed}), unpack_premultiplied({packed}).a)"));
    let weight = prop_oneof![Just(0.0), Just(1.0), 0.0..1_f32];
    for_all(16, vec((channel(), channel(), channel(), weight).prop_map(Vec4::from), 1..500), |lights| {
        for (light, found) in lights.iter().zip(mapped(&gpu, &lights)) {
            let error = (*light - found).abs();
            // Half a unit, and a unit is at most 2^-15 of the brightest channel, but for the margin.
            let bound = 1.001 * light.truncate().max_element() / 65_536.0;
            prop_assert!(
                error.truncate().max_element() <= bound && error.w < 0.501 / 255.0,
                "{light} became {found}"
            );
        }
        Ok(())
    });
}

#[test]
fn rounding_at_any_threshold_never_overflows_eight_bits() {
    let gpu = gpu_mapping("vec4", "vec4(share_exponent(it.rgb, 8, it.aaa))");
    let threshold = prop_oneof![Just(0.0), Just(0.9999), 0.0..0.9999_f32];
    for_all(16, vec((channel(), channel(), channel(), threshold).prop_map(Vec4::from), 1..500), |lights| {
        for (light, parts) in lights.iter().zip(mapped(&gpu, &lights)) {
            let unit = (parts.w - 127.0).exp2();
            let error = (light.truncate() - parts.truncate() * unit).abs().max_element();
            let is_precise = parts.truncate().max_element() >= 127.0 || light.truncate() == Vec3::ZERO;
            prop_assert!(
                parts.max_element() <= 255.0 && error <= unit && is_precise,
                "{light} became {parts}"
            );
        }
        Ok(())
    });
}

/// Square matrices whose entries are shares of a row's samples. Few columns make counts that overflow a byte.
fn counted_matrices() -> impl Strategy<Value = Matrix> {
    let shapes = (prop_oneof![1..4_u32, 30..200_u32], prop::sample::select(&[1_usize, 7, 64, 700][..]));
    let samples = shapes.prop_flat_map(|(side, per_row)| {
        let row = prop_oneof![vec(0..side, 0..=per_row), vec(0..side, per_row)];
        (Just(per_row), vec(row, side as usize))
    });
    let matrices = samples.prop_map(|(per_row, rows)| {
        let side = rows.len() as u32;
        let mut matrix =
            Matrix { rows: side, cols: side, row_starts: vec![0], columns: vec![], values: vec![] };
        for row in rows {
            let mut counts = BTreeMap::new();
            row.into_iter().for_each(|column| *counts.entry(column).or_insert(0.0) += 1.0);
            matrix.columns.extend(counts.keys());
            matrix.values.extend(counts.values().map(|count| count / per_row as f64));
            matrix.row_starts.push(matrix.columns.len() as u32);
        }
        matrix
    });
    matrices.prop_filter("it has an entry", |matrix| !matrix.values.is_empty())
}

#[test]
fn packed_rows_lose_no_sample_in_any_subgroup() {
    let gpu = gpu_with(&[]);
    let settings = Settings { format: Format::Packed, vectors: Vectors::Rgb, ..Settings::default() };
    for_all(24, counted_matrices(), |matrix| {
        // It fails if any row is further from the host's sum than the rounding of `x` allows.
        prop_assert!(crate::spmv::checked(&gpu, &matrix, &settings)?.1 < 1.0 / 128.0);
        Ok(())
    });
}

/// A CPU sorts a row of up to 1,024 in one thread, and a longer one in a group, as a GPU does all.
#[test]
fn rows_in_any_order_are_sorted_and_merged_in_any_subgroup() {
    let (gpu, rows, band) = (gpu_with(&[]), 41, Samples::BAND);
    let column = |row: u32, number: u32| (number + 7 * row).wrapping_mul(0x9E37_79B9) % rows;
    for per_row in [3, 256, 1024, 1025, MAX_SAMPLES] {
        let stored = spmv::Matrix::build(&gpu, Storage::Packed, rows, per_row, |samples| {
            let at = |slot| column(slot / (band * per_row) * band + slot % band, slot / band % per_row);
            gpu.write(&samples.columns, &Vec::from_iter((0..samples.columns.count() as u32).map(at)))
        });
        let (stored, mut entries) = (stored.unwrap(), 0);
        let matrix = stored.read(&gpu).unwrap();
        for row in 0..rows {
            let mut counts = BTreeMap::new();
            (0..per_row).for_each(|number| *counts.entry(column(row, number)).or_insert(0.0) += 1.0);
            let (columns, shares) = matrix.row(row);
            assert!(columns.iter().eq(counts.keys()), "row {row} of {per_row}");
            assert!(shares.iter().copied().eq(counts.values().map(|count| count / f64::from(per_row))));
            entries += counts.len() as u64;
        }
        assert_eq!(stored.entries(), entries, "equal columns are apart in a row of {per_row}");
    }
}
