//! The bytes behind a document's URIs and buffer views.

use std::ops::Range;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use gltf::Document;
use gltf::buffer::{Source, View};
use rayon::prelude::*;

use super::{Checked, meshopt};
use crate::files::Inputs;

pub struct Buffers<'a> {
    pub document: &'a Document,
    file: &'a Path,
    inputs: &'a Inputs,
    buffers: Vec<Vec<u8>>,
    /// By view, for those that were compressed.
    decompressed: Vec<Option<Vec<u8>>>,
}

impl<'a> Buffers<'a> {
    /// `blob` is the binary chunk of `file`, if that is a .glb.
    pub fn read(
        document: &'a Document,
        mut blob: Option<Vec<u8>>,
        file: &'a Path,
        inputs: &'a Inputs,
    ) -> Checked<Self> {
        let mut this = Self { document, file, inputs, buffers: Vec::new(), decompressed: Vec::new() };
        for buffer in document.buffers() {
            let (bytes, name) = match buffer.source() {
                _ if meshopt::is_fallback(&buffer) => {
                    this.buffers.push(Vec::new());
                    continue;
                }
                Source::Bin => (blob.take().unwrap_or_default(), "the binary chunk"),
                Source::Uri(uri) => (this.fetch(uri)?, short_uri(uri)),
            };
            if bytes.len() < buffer.length() {
                return Err(format!(
                    "{name} is truncated: it has {} of {} bytes",
                    bytes.len(),
                    buffer.length()
                ));
            }
            this.buffers.push(bytes);
        }
        let views: Vec<_> = document.views().collect();
        let decompress = |view: &View| {
            meshopt::decompress(view, &this.buffers)
                .map_err(|fault| format!("buffer view {}: {fault}", view.index()))
        };
        this.decompressed = views.par_iter().map(decompress).collect::<Checked<_>>()?;
        Ok(this)
    }

    pub fn view(&self, index: usize) -> Checked<&[u8]> {
        let view =
            self.document.views().nth(index).ok_or_else(|| format!("there is no buffer view {index}"))?;
        (self.decompressed[index].as_deref())
            .or_else(|| self.buffers[view.buffer().index()].get(span(view.offset(), view.length())))
            .ok_or_else(|| format!("buffer view {index} runs past the end of its buffer"))
    }

    /// Reads a base64 `data:` URI or a path relative to the glTF file. Nothing else is followed.
    pub fn fetch(&self, uri: &str) -> Checked<Vec<u8>> {
        if uri.starts_with("data:") {
            let (_, encoded) = uri.split_once(";base64,").ok_or("a data URI must be in base64")?;
            return STANDARD_NO_PAD
                .decode(encoded.trim_end_matches('='))
                .map_err(|error| format!("a data URI: {error}"));
        }
        let relative = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
        // On Windows, a path that starts with two slashes names another machine.
        if relative.contains("://") || relative.starts_with(['/', '\\']) {
            return Err(format!("{uri} is not read: only relative paths and data URIs are"));
        }
        let path = self.file.with_file_name(&*relative);
        self.inputs.read(&path).map_err(|error| format!("cannot read {}: {error}", path.display()))
    }
}

/// A URI as a message shows it.
pub fn short_uri(uri: &str) -> &str {
    if uri.starts_with("data:") { "a data URI" } else { uri }
}

/// A range from numbers in the file. If their sum overflows, no slice contains it.
pub fn span(offset: usize, length: usize) -> Range<usize> {
    offset..offset.saturating_add(length)
}
