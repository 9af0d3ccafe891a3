//! Matrix Market files in, and both export formats out.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use gibench_scenes::matrix::{Matrix, load, market};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::matrix_generators::assert_sound;
use crate::sample_data::sample_folder;

const BANNER: &str = "%%MatrixMarket matrix";

fn read(text: &str) -> Result<Matrix, String> {
    market::read(format!("{BANNER} {text}").as_bytes())
}

fn entries(matrix: &Matrix) -> BTreeMap<(u32, u32), f64> {
    assert_sound(matrix);
    let row = |row| {
        matrix.row(row).0.iter().zip(matrix.row(row).1).map(move |(column, value)| ((row, *column), *value))
    };
    (0..matrix.rows).flat_map(row).collect()
}

fn as_text(matrix: &Matrix) -> Vec<u8> {
    let mut text = Vec::new();
    matrix.write_market(&mut text).unwrap();
    text
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn read_named(name: &str, bytes: &[u8]) -> Result<Matrix, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    load(folder.path().join(name).to_str().unwrap()).map_err(|error| error.to_string())
}

#[test]
fn public_samples_read_as_scipy_reads_them() {
    let Some(folder) = sample_folder("matrices") else { return };
    let table = std::fs::read_to_string(folder.join("expected.csv")).unwrap();
    assert!(table.lines().count() > 1);
    for row in table.lines().skip(1) {
        let cells: Vec<_> = row.splitn(9, ',').collect();
        let matrix = market::read_file(&folder.join(cells[0])).map_err(|error| error.to_string());
        if let Some(refusal) = cells[8].strip_prefix("scipy rejects: ") {
            let line = refusal.split_inclusive(':').next().unwrap().to_lowercase();
            assert!(matrix.as_ref().is_err_and(|error| error.contains(&line)), "{row}: {matrix:?}");
        } else if cells[7] == "complex" {
            assert!(matrix.is_err_and(|error| error.contains("is complex")), "{row}");
        } else {
            let matrix = matrix.unwrap();
            assert_sound(&matrix);
            let values = || matrix.values.iter().copied();
            let counts = [
                matrix.rows as usize,
                matrix.cols as usize,
                values().count(),
                values().filter(|value| *value != 0.0).count(),
            ];
            assert_eq!(counts.map(|count| count.to_string()), cells[1..5], "{row}");
            let [sum, sum_abs] = [5, 6].map(|cell| cells[cell].parse::<f64>().unwrap());
            let errors = [values().sum::<f64>() - sum, values().map(f64::abs).sum::<f64>() - sum_abs];
            assert!(errors.iter().all(|error| error.abs() <= 1e-12 * sum_abs), "{row}: {errors:?}");
        }
    }
}

#[test]
fn arrays_go_down_each_column() {
    let values = |text| read(text).unwrap().values;
    assert_eq!(values("array real general\n2 3\n1\n2\n3\n4\n5\n6\n"), [1.0, 3.0, 5.0, 2.0, 4.0, 6.0]);
    assert_eq!(values("array integer symmetric\n2 2\n1\n2\n3\n"), [1.0, 2.0, 2.0, 3.0]);
    assert_eq!(values("array real skew-symmetric\n3 3\n1\n2\n3\n"), [-1.0, -2.0, 1.0, -3.0, 2.0, 3.0]);
}

#[test]
fn a_file_as_editors_and_fortran_save_it_is_the_same_matrix() {
    let saved = "\u{feff}\r\n%%matrixmarket MATRIX Coordinate Real General \r\n% é\r\n\r\n\t2 2\t2\r\n\
                 02 1 +.15D+01 % note\r\n% more\r\n\r\n 1\t2 -2.";
    assert_eq!(market::read(saved.as_bytes()), read("coordinate real general\n2 2 2\n1 2 -2\n2 1 1.5\n"));
}

#[test]
fn errors_name_the_line_and_the_cause() {
    for (text, expected) in [
        ("coordinate real general\r1 1 0\r", "line 1: lines end in CR"),
        ("coordinate real general\n2 2 1\n1 1 --1\n", "line 3: expected a finite number"),
        ("coordinate complex general\n1 1 1\n1 1 1 0\n", "line 1: the matrix is complex"),
        ("coordinate real general\n2 2 1\n0 1 1\n", "line 3: expected a row from 1 to 2, not `0`"),
        ("coordinate real general\n2 2 1\n1 18446744073709551617 1\n", "line 3: expected a column"),
        ("coordinate real general\n2 2 1\n1 1 1,5\n", "line 3: expected a finite number"),
        ("coordinate real general\n2 2 1\n1 1 nan\n", "line 3: expected a finite number"),
        ("coordinate real general\n2 2 1\n1 1 1 0\n", "line 3: unexpected `0`"),
        ("coordinate pattern general\n2 2 1\n1 1 7\n", "line 3: unexpected `7`"),
        ("coordinate real general\n2 2 1\n1 1 1\n\n2 2 1\nx\n", "line 5: more entries"),
        ("coordinate real general\n9 9 2000000000\n1 1 1\n", "line 3: the file ends after 1 entries"),
        ("array real general\n40000 40000\n1\n", "line 3: the file ends after 1 entries"),
        (
            "coordinate real general\n9 9 3000000000\n",
            "line 2: the matrix has 3000000000 entries, and the limit",
        ),
        ("coordinate real general\n300000000 1 0\n", "line 2: the matrix is 300000000 by 1, and the limit"),
        ("coordinate real symmetric\n2 3 0\n", "line 2: a symmetric matrix is square"),
        ("coordinate real symmetric\n2 2 2\n1 2 5\n2 1 5\n", "lists both triangles"),
        ("coordinate real general\n1 1 2\n1 1 1e308\n1 1 1e308\n", "row 1, column 1 overflow"),
    ] {
        assert!(read(text).is_err_and(|error| error.contains(expected)), "{text}: {:?}", read(text));
    }
    let start = format!("{BANNER} coordinate real general\n1 1 1\n");
    let endless = market::read(start.as_bytes().chain(std::io::repeat(b'1')));
    assert!(endless.unwrap_err().contains("longer than the limit"));
}

#[test]
fn a_file_of_many_blocks_keeps_every_bit_and_its_line_numbers() {
    let matrix = load("powerlaw:rows=25k").unwrap();
    let mut text = as_text(&matrix);
    // One thread takes fewer blocks at a time than the file has.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    assert!(pool.install(|| market::read(&text[..])).unwrap() == matrix);
    text.extend(b"1 1 1\n");
    assert!(market::read(&text[..]).unwrap_err().starts_with("line 400003: more entries"));
}

#[test]
fn archives_give_their_matrix_and_damaged_ones_an_error() {
    let [matrix, other] = ["stencil:side=4", "stencil:side=2"].map(|spec| load(spec).unwrap());
    let archive = |members: &[(&str, &Matrix)]| {
        let mut builder = tar::Builder::new(Vec::new());
        for (name, matrix) in members {
            let (mut header, text) = (tar::Header::new_gnu(), as_text(matrix));
            header.set_size(text.len() as u64);
            builder.append_data(&mut header, name, &text[..]).unwrap();
        }
        gzipped(&builder.into_inner().unwrap())
    };
    let whole =
        archive(&[("cube/cube_b.mtx", &other), ("cube/cube.mtx", &matrix), ("cube/cube_x.mtx", &other)]);
    for (name, mut bytes) in [("cube (1).tar.gz", whole), ("CUBE.MTX.GZ", gzipped(&as_text(&matrix)))] {
        assert_eq!(read_named(name, &bytes).as_ref(), Ok(&matrix));
        assert!(read_named(name, &bytes[..bytes.len() / 2]).is_err());
        let checksum = bytes.len() - 8;
        bytes[checksum] ^= 1;
        assert!(read_named(name, &bytes).is_err());
    }
    assert!(
        read_named("b.tgz", &archive(&[("cube/cube_b.mtx", &other)]))
            .unwrap_err()
            .contains("no NAME/NAME.mtx")
    );
}

#[test]
fn an_npz_file_holds_numpy_arrays() {
    let matrix = read("coordinate real general\n2 3 1\n2 3 0.5\n").unwrap();
    let mut file = Cursor::new(Vec::new());
    matrix.write_npz(&mut file).unwrap();
    let mut archive = zip::ZipArchive::new(file).unwrap();
    let hash = matrix.content_hash();
    for (name, element, shape, data) in [
        ("indptr", "<i4", "(3,)", &[0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0][..]),
        ("indices", "<i4", "(1,)", &[2, 0, 0, 0]),
        ("data", "<f8", "(1,)", &0.5f64.to_le_bytes()),
        ("shape", "<i8", "(2,)", &[2i64, 3].map(i64::to_le_bytes).concat()),
        ("format", "|S3", "()", b"csr"),
        ("matrix_hash", "|S64", "()", hash.as_bytes()),
    ] {
        let mut bytes = Vec::new();
        archive.by_name(&format!("{name}.npy")).unwrap().read_to_end(&mut bytes).unwrap();
        let (header, rest) = bytes[10..].split_at(u16::from_le_bytes([bytes[8], bytes[9]]).into());
        let header = str::from_utf8(header).unwrap();
        assert!(
            bytes.starts_with(b"\x93NUMPY") && header.contains(element) && header.contains(shape),
            "{header}"
        );
        assert_eq!(rest, data, "{name}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn entries_in_any_order_are_mirrored_and_summed(
        listed in prop::collection::vec((0..12u32, 0..12u32, -1e30..1e30), 0..80),
        spacing in prop::sample::select(&[1u32, 100][..]),
        (symmetry, sign) in prop::sample::select(&[("general", 0.0), ("symmetric", 1.0), ("skew-symmetric", -1.0)][..]),
    ) {
        let mut text = format!("coordinate real {symmetry}\n{0} {0} {1}\n", 12 * spacing, listed.len());
        let mut expected = BTreeMap::new();
        for (a, b, value) in listed {
            let (a, b) = (a * spacing, b * spacing);
            let (row, column) = if sign == 0.0 { (a, b) } else { (a.max(b), a.min(b)) };
            text += &format!("{} {} {value:e}\n", row + 1, column + 1);
            *expected.entry((row, column)).or_insert(0.0) += value;
            if sign != 0.0 && row != column {
                *expected.entry((column, row)).or_insert(0.0) += sign * value;
            }
        }
        let matrix = read(&text).unwrap();
        prop_assert_eq!(entries(&matrix), expected);
        prop_assert_eq!(market::read(&as_text(&matrix)[..]), Ok(matrix));
    }

    #[test]
    fn indices_of_any_length_are_read_exactly(bits in 0..1u32 << 28, shift in 0..28, zeros in 0..9usize) {
        let (column, zeros) = (bits >> shift, "0".repeat(zeros));
        let text = format!("coordinate real general\n1 268435456 1\n{zeros}1 {zeros}{} -.5\n", column + 1);
        prop_assert_eq!(entries(&read(&text).unwrap()), BTreeMap::from([((0, column), -0.5)]));
    }

    #[test]
    fn damage_gives_a_sound_matrix_or_a_line(edits in prop::collection::vec((any::<prop::sample::Index>(), "[0-9 .e%\n-]?|.?"), 1..4)) {
        let mut text = format!("{BANNER} coordinate real general\n3 4 3\n1 1 0.5\n3 4 -2e3\n2 1 7\n").into_bytes();
        for (place, replacement) in edits {
            let place = 40 + place.index(text.len() - 40);
            text.splice(place..=place, replacement.bytes());
        }
        match market::read(&text[..]) {
            Ok(matrix) => assert_sound(&matrix),
            Err(error) => prop_assert!(error.starts_with("line "), "{}", error),
        }
    }
}
