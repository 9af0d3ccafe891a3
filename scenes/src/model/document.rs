//! Parsing and validation. The `gltf` crate's getters panic on an index that was not validated.

use gltf::json::validation::{Checked as Known, Error as Fault, Validate};
use gltf::json::{Path, Root};
use gltf::{Document, Glb, Semantic};
use serde_json::Value;

use super::{Checked, ignored};

const GLB_HEADER_BYTES: u32 = 12;

/// The document, and the binary chunk of a .glb file.
pub fn parse(bytes: &[u8]) -> Checked<(Document, Option<Vec<u8>>)> {
    let (json, blob) = if bytes.starts_with(b"glTF") {
        let glb = split_glb(bytes).map_err(|error| format!("damaged or truncated GLB: {error}"))?;
        (parse_json(&glb.json)?, glb.bin.map(Into::into))
    } else {
        (parse_json(bytes)?, None)
    };
    Ok((validated(json)?, blob))
}

fn split_glb(bytes: &[u8]) -> Checked<Glb<'_>> {
    // The crate subtracts the header from this length without a check.
    let length = bytes.as_chunks().0.get(2).map(|&word| u32::from_le_bytes(word));
    if length.is_none_or(|length| length < GLB_HEADER_BYTES) {
        return Err("its header is incomplete".to_owned());
    }
    Glb::from_slice(bytes).map_err(|error| error.to_string())
}

fn parse_json(bytes: &[u8]) -> Checked<Root> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let mut json: Value = serde_json::from_slice(bytes).map_err(|error| format!("not glTF: {error}"))?;
    if !json["asset"]["version"].as_str().is_some_and(|version| version.starts_with("2.")) {
        return Err(format!("only glTF 2 is read, and asset.version is {}", json["asset"]["version"]));
    }
    // glTF allows a scene without this list, and the crate does not.
    let scenes = json.get_mut("scenes").and_then(Value::as_array_mut).into_iter().flatten();
    for scene in scenes.filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
    serde_path_to_error::deserialize(json).map_err(|error| format!("invalid glTF: {error}"))
}

fn validated(mut root: Root) -> Checked<Document> {
    if let Some(name) = root.extensions_required.iter().find(|name| !ignored::can_load(name)) {
        return Err(format!("it requires the extension {name}, which is not supported; export without it"));
    }
    for primitive in root.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
        // Exporters add attributes of their own, such as _BATCHID.
        primitive.attributes.retain(|semantic, _| *semantic != Known::Invalid);
        // Validation itself panics on this one index.
        let positions = primitive.attributes.get(&Known::Valid(Semantic::Positions));
        if let Some(index) = positions.filter(|index| index.value() >= root.accessors.len()) {
            return Err(format!("invalid glTF: POSITION names accessor {index}, which does not exist"));
        }
    }
    let mut first_fault = None;
    root.validate(&root, Path::new, &mut |path, fault| {
        let path = path();
        if matters(path.as_str(), fault) {
            first_fault.get_or_insert_with(|| format!("invalid glTF: {path}: {fault}"));
        }
    });
    first_fault.map_or_else(|| Ok(Document::from_json_without_validation(root)), Err)
}

/// False for parts that are never read, and for what the crate demands though glTF lets a file leave it out.
fn matters(path: &str, fault: Fault) -> bool {
    let unread = ["animations", "skins", "extensionsRequired"].iter().any(|part| path.starts_with(part))
        || path.ends_with(".min")
        || path.ends_with(".max");
    let is_optional =
        (path.starts_with("accessors") && path.ends_with("bufferView")) || path.ends_with(r#"["POSITION"]"#);
    !(unread || (fault == Fault::Missing && is_optional))
}
