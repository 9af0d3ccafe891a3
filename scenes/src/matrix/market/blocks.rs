//! Cuts a stream into blocks of whole lines, which can be parsed side by side.

use std::io::Read;

use crate::limits::MAX_MATRIX_LINE_BYTES;

const BLOCKS_PER_THREAD: usize = 8;

pub struct Blocks<R> {
    text: R,
    /// The start of a line that the last block cut off.
    unfinished: Vec<u8>,
}

pub fn too_long() -> String {
    format!("a line is longer than the limit of {MAX_MATRIX_LINE_BYTES} bytes")
}

impl<R: Read> Blocks<R> {
    pub fn new(text: R) -> Self {
        Self { text, unfinished: Vec::new() }
    }

    /// Enough blocks to keep every thread busy, or none at the end. It reuses the memory of `spare`.
    pub fn next_batch(&mut self, mut spare: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>, String> {
        let mut batch = Vec::new();
        while batch.len() < BLOCKS_PER_THREAD * rayon::current_num_threads() {
            let mut block = spare.pop().unwrap_or_else(|| Vec::with_capacity(MAX_MATRIX_LINE_BYTES + 1));
            self.fill(&mut block)?;
            if block.is_empty() {
                break;
            }
            batch.push(block);
        }
        Ok(batch)
    }

    /// A block that is not empty ends in a line break.
    fn fill(&mut self, block: &mut Vec<u8>) -> Result<(), String> {
        block.clear();
        block.append(&mut self.unfinished);
        let room = MAX_MATRIX_LINE_BYTES - block.len();
        let read =
            (&mut self.text).take(room as u64).read_to_end(block).map_err(|error| error.to_string())?;
        if read == room {
            let end = memchr::memrchr(b'\n', block).ok_or_else(too_long)? + 1;
            self.unfinished.extend(block.drain(end..));
        } else if block.last().is_some_and(|last| *last != b'\n') {
            block.push(b'\n');
        }
        Ok(())
    }
}
