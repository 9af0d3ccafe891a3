//! Matrices as files that other tools read. Both formats keep every value exactly.

use std::io::{self, Seek, Write};

use bytemuck::cast_slice;
use rayon::prelude::*;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::Matrix;

const ENTRIES_PER_PIECE: usize = 1 << 16;
const PIECES_PER_BATCH: usize = 64;
/// NumPy pads an array's header to this, magic string and length included.
const NPY_HEADER_BYTES: usize = 128;

impl Matrix {
    pub fn write_market(&self, mut file: impl Write) -> io::Result<()> {
        let entries = self.columns.len();
        writeln!(
            file,
            "%%MatrixMarket matrix coordinate real general\n{} {} {entries}",
            self.rows, self.cols
        )?;
        let firsts: Vec<usize> = (0..entries).step_by(ENTRIES_PER_PIECE).collect();
        for batch in firsts.chunks(PIECES_PER_BATCH) {
            let pieces: Vec<String> = batch.par_iter().map(|&first| self.market_lines(first)).collect();
            pieces.iter().try_for_each(|piece| file.write_all(piece.as_bytes()))?;
        }
        file.flush()
    }

    fn market_lines(&self, first: usize) -> String {
        let (mut text, mut integer, mut float) = (String::new(), itoa::Buffer::new(), zmij::Buffer::new());
        // Counted from 1, as the file does.
        let mut row = self.row_starts.partition_point(|&start| start as usize <= first);
        for entry in first..(first + ENTRIES_PER_PIECE).min(self.columns.len()) {
            while self.row_starts[row] as usize <= entry {
                row += 1;
            }
            text.extend([integer.format(row), " "]);
            text.extend([
                integer.format(self.columns[entry] + 1),
                " ",
                float.format(self.values[entry]),
                "\n",
            ]);
        }
        text
    }

    /// What `scipy.sparse.save_npz` writes without compression, and the content hash as `matrix_hash`.
    pub fn write_npz(&self, file: impl Write + Seek) -> io::Result<()> {
        let (shape, hash) = ([i64::from(self.rows), i64::from(self.cols)], self.content_hash());
        // Indices are below 2^31, so their bytes are also those of signed integers.
        let arrays: [(&str, &str, Option<usize>, &[u8]); 6] = [
            ("format", "|S3", None, b"csr"),
            ("shape", "<i8", Some(2), cast_slice(&shape)),
            ("indptr", "<i4", Some(self.row_starts.len()), cast_slice(&self.row_starts)),
            ("indices", "<i4", Some(self.columns.len()), cast_slice(&self.columns)),
            ("data", "<f8", Some(self.values.len()), cast_slice(&self.values)),
            ("matrix_hash", "|S64", None, hash.as_bytes()),
        ];
        let options =
            SimpleFileOptions::default().compression_method(CompressionMethod::Stored).large_file(true);
        let mut archive = ZipWriter::new(file);
        for (name, element, length, bytes) in arrays {
            let shape = length.map(|length| format!("{length},")).unwrap_or_default();
            let header = format!("{{'descr': '{element}', 'fortran_order': False, 'shape': ({shape}), }}");
            let (magic, header_bytes) = (b"\x93NUMPY\x01\x00", NPY_HEADER_BYTES - 10);
            archive.start_file(format!("{name}.npy"), options)?;
            archive.write_all(magic)?;
            archive.write_all(&(header_bytes as u16).to_le_bytes())?;
            writeln!(archive, "{header:0$}", header_bytes - 1)?;
            archive.write_all(bytes)?;
        }
        archive.finish()?.flush()
    }
}
