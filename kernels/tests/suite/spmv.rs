//! Every format's product against the host's, and what the formats promise about bytes and limits.

use gibench_kernels::bandwidth::{Ceilings, Probe};
use gibench_kernels::parameter::{Value, Values};
use gibench_kernels::spmv::{Format, Precision, Product, Settings, Vectors};
use gibench_kernels::{Cache, Gpu, Result, World, radiosity_matrix};
use gibench_scenes::matrix::{Matrix, load};
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;

use crate::stage::{for_all, furnace};

pub const EXACT: [Format; 6] =
    [Format::Rows, Format::Csr, Format::Balanced, Format::Sell, Format::Compressed, Format::Tiled];

fn gpu() -> Gpu {
    Gpu::open(None).unwrap()
}

fn with(format: Format) -> Settings {
    Settings { format, ..Settings::default() }
}

/// The matrix with these columns in its rows, and values of both signs.
fn matrix_of(cols: u32, rows: impl IntoIterator<Item = Vec<u32>>) -> Matrix {
    let mut matrix = Matrix { rows: 0, cols, row_starts: vec![0], columns: Vec::new(), values: Vec::new() };
    for row in rows {
        matrix.columns.extend(row);
        matrix.row_starts.push(matrix.columns.len() as u32);
        matrix.rows += 1;
    }
    matrix.values = (1..=matrix.columns.len()).map(|entry| (entry as f64).sin()).collect();
    matrix
}

pub fn checked(gpu: &Gpu, matrix: &Matrix, settings: &Settings) -> Result<(Product, f64)> {
    let mut product = Product::new(gpu, matrix, settings)?;
    product.time(Cache::Warm)?;
    let error = product.check(matrix)?;
    Ok((product, error))
}

fn refusal(gpu: &Gpu, matrix: &Matrix, settings: &Settings) -> String {
    let error = Product::new(gpu, matrix, settings).err().expect("a refusal");
    assert!(error.is_skip(), "{error}");
    error.to_string()
}

/// Wide and tall, of one row or many, with empty rows and hubs, and made of single entries or of blocks.
fn matrices() -> impl Strategy<Value = Matrix> {
    let shapes = (
        prop_oneof![1..40u32, 2_000..3_000u32, 600_000..700_000u32],
        prop_oneof![Just((1u32, 1usize)), Just((3, 3)), (1..5u32, 1..5usize)],
    );
    let rows = shapes.prop_flat_map(|(cols, block)| {
        let row = move |longest: u32| btree_set(0..cols, 0..=longest.min(cols.div_ceil(2)) as usize);
        let rows = prop_oneof![
            vec(row(1_000), 1),
            vec(prop_oneof![20 => row(0), 40 => row(12), 1 => row(1_000)], 2..200),
            vec(prop_oneof![9 => row(0), 1 => row(3)], 3_000..4_000),
        ];
        (Just(cols), Just(block), rows)
    });
    let expand =
        |(cols, (width, height), rows): (u32, (u32, usize), Vec<std::collections::BTreeSet<u32>>)| {
            let rows = rows.iter().flat_map(|row| {
                let columns = row.iter().flat_map(|column| column * width..(column + 1) * width);
                std::iter::repeat_n(columns.collect(), height)
            });
            matrix_of(cols * width, rows)
        };
    rows.prop_map(expand).prop_filter("it has an entry", |matrix| !matrix.values.is_empty())
}

#[test]
fn every_exact_format_agrees_with_the_host() {
    let gpu = gpu();
    let kinds = (
        prop_oneof![Just(Precision::F32), Just(Precision::F64)],
        prop_oneof![Just(Vectors::One), Just(Vectors::Rgb)],
    );
    let property = |(matrix, (precision, vectors), tiles): (Matrix, _, u32)| {
        for format in EXACT {
            // One tuning each: a trial would hide all but its winner.
            let settings = Settings {
                precision,
                vectors,
                lanes: [(Format::Csr, 4), (Format::Sell, 1), (Format::Compressed, 2)]
                    .into_iter()
                    .find_map(|(with, lanes)| (with == format).then_some(lanes)),
                group_size: Some(64),
                unroll: (format != Format::Rows).then_some(3),
                tiles: (format == Format::Tiled).then_some(tiles),
                ..with(format)
            };
            let error = checked(&gpu, &matrix, &settings).map(|(_, error)| error);
            let bound = if precision == Precision::F32 { 1e-4 } else { 1e-12 };
            prop_assert!(error.as_ref().is_ok_and(|&error| error < bound), "{settings:?}: {error:?}");
        }
        Ok(())
    };
    for_all(48, (matrices(), kinds, prop_oneof![Just(1), 2..40u32]), property);
}

#[test]
fn auto_keeps_the_fastest_exact_attempt() {
    let matrix = load("powerlaw:rows=2k,per_row=9,skew=1,scatter=0").unwrap();
    let (product, error) = checked(&gpu(), &matrix, &Settings::default()).unwrap();
    assert!(error > 0.0 && error < 1e-6, "{error}");
    let attempts = product.attempts();
    let fastest = attempts.iter().min_by(|a, b| a.ms.total_cmp(&b.ms)).unwrap();
    assert_eq!(product.description().tuning, fastest.tuning);
    let mut formats: Vec<_> = attempts.iter().map(|attempt| attempt.tuning.format).collect();
    formats.dedup();
    assert_eq!(formats, [Format::Compressed, Format::Csr, Format::Balanced, Format::Tiled]);
}

#[test]
fn bytes_are_those_of_the_layout() {
    let gpu = gpu();
    // Rows of 8 entries, and a last one of 16.
    let matrix = matrix_of(100, (0..64).map(|row| (row..row + if row < 63 { 8 } else { 16 }).collect()));
    // Blocks of 8 by 1 make 16 slices, 17 steps and two different sets of indices.
    let compressed_bytes = 4 * 32 * 17 + 2 * 4 * 3 + 16 * 16;
    let vector_bytes = 4 * (100 + 64);
    for (format, stored_bytes, read_bytes) in [
        (Format::Csr, 8 * 520 + 4 * 65, 8 * 520 + 4 * 65),
        (Format::Rows, 8 * 16 * 64 + 4 * 64, 8 * 520 + 4 * 64),
        (Format::Sell, 8 * 32 * 24 + 2 * 16, 8 * 32 * 24 + 2 * 16),
        (Format::Compressed, compressed_bytes, compressed_bytes),
    ] {
        let (mut product, _) =
            checked(&gpu, &matrix, &Settings { group_size: Some(64), ..with(format) }).unwrap();
        assert_eq!(product.description().matrix_bytes, stored_bytes, "{format:?}");
        assert_eq!(product.time(Cache::Cold).unwrap().bytes, Some(read_bytes + vector_bytes), "{format:?}");
    }
}

#[test]
fn compressed_stencils_and_blocks_cost_little_more_than_their_values() {
    let gpu = gpu();
    for spec in ["stencil:side=32,points=7", "fem:nodes=600,block=6,couplings=12,band=40"] {
        let matrix = load(spec).unwrap();
        let settings = Settings { group_size: Some(64), unroll: Some(2), ..with(Format::Compressed) };
        let (product, _) = checked(&gpu, &matrix, &settings).unwrap();
        let entry_bytes = product.description().matrix_bytes as f64 / matrix.values.len() as f64;
        assert!(entry_bytes < 5.0, "{spec}: {entry_bytes}");
    }
}

#[test]
fn a_hub_row_is_summed_whole_or_refused() {
    let gpu = gpu();
    let hub = |row| if row == 7 { (0..600_000).collect() } else { vec![row] };
    let matrix = matrix_of(600_000, (0..100_000).map(hub));
    for format in [Format::Balanced, Format::Tiled] {
        checked(&gpu, &matrix, &Settings { group_size: Some(128), unroll: Some(1), ..with(format) }).unwrap();
    }
    assert!(refusal(&gpu, &matrix, &with(Format::Sell)).contains("padding"));
    assert!(refusal(&gpu, &matrix, &with(Format::Rows)).contains("does not fit"));
    if let Err(error) =
        checked(&gpu, &matrix, &Settings { lanes: Some(1), group_size: Some(64), ..with(Format::Csr) })
    {
        assert!(error.is_skip() && gpu.info().is_cpu, "{error}");
    }
}

#[test]
fn what_cannot_be_honoured_is_refused() {
    let (gpu, mut matrix) = (gpu(), matrix_of(2, [vec![0, 1], vec![1]]));
    assert!(refusal(&gpu, &matrix, &Settings { lanes: Some(4), ..with(Format::Tiled) }).contains("`lanes`"));
    assert!(
        refusal(
            &gpu,
            &matrix,
            &Settings { subgroup_size: Some(128), group_size: Some(64), ..with(Format::Csr) }
        )
        .contains("subgroup")
    );
    assert!(
        refusal(&gpu, &matrix, &Settings { vectors: Vectors::Rgb, ..with(Format::Packed) })
            .contains("count rays")
    );
    assert!(refusal(&gpu, &matrix_of(2, [vec![]]), &Settings::default()).contains("no entries"));
    matrix.values[2] = 1e300;
    assert!(refusal(&gpu, &matrix, &with(Format::Rows)).contains("row 1"));
    assert!(
        checked(&gpu, &matrix, &Settings { precision: Precision::F64, ..with(Format::Rows) }).unwrap().1
            < 1e-15
    );
}

#[test]
fn a_kernel_that_writes_nothing_fails_the_check() {
    let (gpu, matrix) = (gpu(), matrix_of(2, [vec![], vec![1]]));
    gpu.use_shaders([("spmv/rows_product.glsl".into(), "void run(uint row, uint lane) {}".into())].into());
    let error = checked(&gpu, &matrix, &with(Format::Rows)).err().unwrap();
    assert!(!error.is_skip() && error.to_string().contains("NaN"), "{error}");
}

#[test]
fn a_closed_room_exports_rows_of_shares_which_packed_multiplies() {
    let gpu = gpu();
    let values = Values::from([("voxels".into(), Value::Integer(12)), ("rays".into(), Value::Integer(96))]);
    let matrix = radiosity_matrix(&World::new(&gpu, &furnace()).unwrap(), &values, 1).unwrap();
    // No ray escapes, and few hit a back face.
    let mean_row_sum = matrix.values.iter().sum::<f64>() / f64::from(matrix.rows);
    assert!(mean_row_sum > 0.9 && mean_row_sum < 1.0 + 1e-9, "{mean_row_sum}");
    for row in matrix.row_starts.windows(2) {
        assert!(matrix.columns[row[0] as usize..row[1] as usize].is_sorted_by(|a, b| a < b));
    }
    let (_, error) =
        checked(&gpu, &matrix, &Settings { vectors: Vectors::Rgb, ..with(Format::Packed) }).unwrap();
    assert!(error > 1e-5 && error < 2e-3, "{error}");
}

#[test]
fn the_ceilings_cover_every_probe_and_size() {
    let ceilings = Ceilings::measure_up_to(&gpu(), 1 << 20).unwrap();
    for probe in Probe::ALL {
        let rates = ceilings.rates.iter().filter(|rate| rate.probe == probe && rate.gb_per_s.is_normal());
        assert_eq!(
            rates.map(|rate| rate.working_set_bytes >> 10).collect::<Vec<_>>(),
            [256, 384, 512, 768, 1024]
        );
    }
}
