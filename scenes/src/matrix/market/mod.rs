//! Matrix Market files, read as a stream: memory follows the entries that are there, never a stated count.

mod archive;
mod blocks;
mod entries;
mod header;
mod into_rows;

use std::io::{BufReader, Read};

use rayon::prelude::*;

pub use self::archive::{is_matrix_file, read_file};
use self::blocks::Blocks;
use self::entries::Entries;
use self::header::Header;
use super::{Matrix, Size};

/// Reads plain text. An error names its line.
pub fn read(text: impl Read) -> Result<Matrix, String> {
    let mut text = BufReader::new(text);
    let header = Header::read(&mut text)?;
    let mut blocks = Blocks::new(text);
    let (mut parts, mut listed, mut stored, mut line) = (Vec::new(), 0, 0, header.size_line);
    let mut batch = blocks.next_batch(Vec::new())?;
    let mut spare = Vec::new();
    let parse = |block: &Vec<u8>| Entries::parse(block, &header, u64::MAX);
    while !batch.is_empty() {
        let mut parsed = Vec::new();
        // This thread reads and decompresses the next batch while the others parse.
        let next = rayon::in_place_scope(|scope| {
            scope.spawn(|_| batch.par_iter().map(parse).collect_into_vec(&mut parsed));
            blocks.next_batch(spare)
        });
        for (block, entries) in batch.iter().zip(parsed) {
            // Only now is it known how many entries the block may hold. Parsing again finds the first bad line.
            let room = header.listed - listed;
            let entries = match entries {
                Ok(entries) if entries.listed <= room => entries,
                _ => Entries::parse(block, &header, room)
                    .map_err(|(lines, problem)| on_line(line + lines + 1, problem))?,
            };
            (listed, stored, line) =
                (listed + entries.listed, stored + entries.values.len(), line + entries.lines);
            Size::new(header.rows.into(), header.cols.into(), stored as u128)
                .map_err(|problem| on_line(line, format!("mirrored up to here, {problem}")))?;
            parts.push(entries);
        }
        (spare, batch) = (batch, next.map_err(|problem| format!("after line {line}: {problem}"))?);
    }
    if listed < header.listed {
        let promise = format!("line {} promises {}", header.size_line, header.listed);
        return Err(on_line(line, format!("the file ends after {listed} entries, but {promise}")));
    }
    into_rows::assemble(&header, parts)
}

fn on_line(line: u64, problem: impl std::fmt::Display) -> String {
    format!("line {line}: {problem}")
}

/// The start of a piece of the file, safe to print.
fn excerpt(bytes: &[u8]) -> String {
    const CHARACTERS: usize = 80;
    let text = String::from_utf8_lossy(bytes.trim_ascii());
    let ellipsis = if text.chars().count() > CHARACTERS { "..." } else { "" };
    let shown: String = text.chars().take(CHARACTERS).flat_map(char::escape_debug).collect();
    format!("`{shown}{ellipsis}`")
}
