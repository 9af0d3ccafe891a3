//! Arrays as bytes with a checksum, for a cache.

pub fn seal(parts: &[&[u8]]) -> Vec<u8> {
    let mut bytes = parts.concat();
    bytes.extend(blake3::hash(&bytes).as_bytes());
    bytes
}

/// None if the bytes are damaged.
pub fn unseal(sealed: &[u8]) -> Option<&[u8]> {
    let (bytes, checksum) = sealed.split_last_chunk()?;
    (blake3::hash(bytes).as_bytes() == checksum).then_some(bytes)
}

/// Removes an array from the front.
pub fn take<T: bytemuck::Pod>(bytes: &mut &[u8], count: u32) -> Option<Vec<T>> {
    bytes.split_off(..count as usize * size_of::<T>()).map(bytemuck::pod_collect_to_vec)
}
