//! Generated matrices have the size, shape and content that their specs promise.

use gibench_scenes::matrix::{Generator, Matrix, ladder, load};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[track_caller]
pub fn assert_sound(matrix: &Matrix) {
    assert_eq!((matrix.row_starts.len(), matrix.row_starts[0]), (matrix.rows as usize + 1, 0));
    assert_eq!(
        [matrix.columns.len(), matrix.values.len()],
        [matrix.row_starts[matrix.rows as usize] as usize; 2]
    );
    for (columns, values) in (0..matrix.rows).map(|row| matrix.row(row)) {
        assert!(columns.is_sorted_by(|a, b| a < b) && columns.iter().all(|&column| column < matrix.cols));
        assert!(values.iter().all(|value| value.is_finite()));
    }
}

fn longest_row(matrix: &Matrix) -> usize {
    (0..matrix.rows).map(|row| matrix.row(row).0.len()).max().unwrap()
}

fn column_counts(matrix: &Matrix) -> Vec<usize> {
    let mut counts = vec![0; matrix.cols as usize];
    matrix.columns.iter().for_each(|&column| counts[column as usize] += 1);
    counts
}

#[test]
fn the_ladder_never_changes_within_a_version_or_with_the_thread_count() {
    let hashes = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            ladder::SMALL.map(|spec| load(spec).unwrap().content_hash()[..8].to_owned()).join(" ")
        })
    };
    let expected = "d93ede11 ad53d849 6b3479b6 71939738 bd4800d7 c06ead7a d0febf6f 85a7fb96";
    assert_eq!((ladder::VERSION, hashes(1).as_str(), hashes(5).as_str()), (1, expected, expected));
}

#[test]
fn the_full_ladder_is_beyond_a_cache_of_60_mebibytes() {
    for spec in ladder::FULL {
        let generator: Generator = spec.parse().unwrap();
        assert_eq!(generator.to_string(), spec);
        assert!(4 * generator.size().entries > 4 * (60 << 20), "{spec}");
    }
}

#[test]
fn a_stencil_couples_neighbours() {
    let [seven, all] = [7, 27].map(|points| load(&format!("stencil:side=3,points={points}")).unwrap());
    assert_eq!((seven.row(13).0, seven.row(0).0), (&[4, 10, 12, 13, 14, 16, 22][..], &[0, 1, 3, 9][..]));
    assert_eq!((all.row(13).0.len(), all.row(0).0), (27, &[0, 1, 3, 4, 9, 10, 12, 13][..]));
}

#[test]
fn fem_rows_come_in_dense_blocks_near_the_diagonal() {
    let matrix = load("fem:nodes=2k,block=3,couplings=12,band=100").unwrap();
    for row in 0..matrix.rows {
        let columns = matrix.row(row).0;
        assert!(columns == matrix.row(row / 3 * 3).0 && columns.contains(&row));
        assert!(columns.chunks(3).all(|block| block[0] % 3 == 0 && block[2] == block[0] + 2));
        assert!(columns.iter().all(|column| column.abs_diff(row) < 3 * 125));
    }
    assert!(longest_row(&matrix) > 3 * 16);
}

#[test]
fn only_a_power_law_has_hubs() {
    let [graph, ordered, uniform] = ["powerlaw:rows=20k", "powerlaw:rows=20k,scatter=0", "uniform:rows=20k"]
        .map(|spec| load(spec).unwrap());
    let most_cited = |matrix| column_counts(matrix).into_iter().zip(0..).max().unwrap();
    assert!(longest_row(&graph) > 40 * 16 && most_cited(&graph).0 > 40 * 16);
    assert!(most_cited(&ordered).1 < 10 && most_cited(&graph).1 > 10);
    assert!(longest_row(&uniform) < 2 * 16 && most_cited(&uniform).0 < 3 * 16);
}

#[test]
fn specs_have_one_spelling_and_bad_ones_say_why() {
    let spelt =
        |spec: &str| spec.parse::<Generator>().map_or_else(|error| error.to_string(), |it| it.to_string());
    assert_eq!(spelt("uniform: per_row = 8, rows=2000, seed=1"), "uniform:rows=2k,per_row=8");
    assert_eq!(spelt("stencil:seed=2"), "stencil:side=100,points=7,seed=2");
    assert_ne!(load("stencil:side=2,seed=2").unwrap().values, load("stencil:side=2").unwrap().values);
    for (spec, words) in [
        ("stencl:side=3", "did you mean `stencil`"),
        ("stencil:sides=3", "did you mean `side`"),
        ("stencil:side=3,side=4", "twice"),
        ("stencil:side=1.5", "whole number"),
        ("stencil:points=9", "7 or 27"),
        ("stencil:side=4000M", "the limit is"),
        ("uniform:rows=200M,per_row=16", "the limit is"),
        ("uniform:rows=10", "a quarter"),
        ("powerlaw:rows=10", "half full"),
        ("fem:nodes=10", "at least"),
    ] {
        assert!(spelt(spec).contains(words), "{}", spelt(spec));
    }
}

fn any_spec() -> impl Strategy<Value = String> {
    prop_oneof![
        (1..8, prop_oneof![Just(7), Just(27)])
            .prop_map(|(side, points)| format!("stencil:side={side},points={points}")),
        (1..200, 1..4, 1..20, 1..300).prop_map(|(nodes, block, couplings, band)| {
            format!("fem:nodes={nodes},block={block},couplings={couplings},band={band}")
        }),
        (1..400, 1..20, 1..4, 0..2).prop_map(|(rows, per_row, skew, scatter)| {
            format!("powerlaw:rows={rows},per_row={per_row},skew={skew},scatter={scatter}")
        }),
        (1..200, 1..20).prop_map(|(rows, per_row)| format!("uniform:rows={rows},per_row={per_row}")),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_accepted_spec_has_the_size_that_it_announces(spec in any_spec(), seed: u32) {
        let generator = format!("{spec},seed={seed}").parse::<Generator>();
        prop_assume!(generator.is_ok());
        let generator = generator.unwrap();
        let matrix = generator.generate();
        assert_sound(&matrix);
        prop_assert_eq!(matrix.size(), generator.size());
        prop_assert!(matrix.values.iter().all(|value| *value != 0.0 && value.abs() < 1.0));
    }
}
