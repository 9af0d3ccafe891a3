//! The pixels on which `gi` is scored: one from each block of the image.

use glam::UVec2;

/// At most `limit` pixels, the same for every call. Each stands for an equal share of the image.
pub fn spread_pixels(size: UVec2, limit: u32) -> Vec<u32> {
    if size.element_product() <= limit {
        return (0..size.element_product()).collect();
    }
    let side = (f64::from(size.element_product()) / f64::from(limit)).sqrt();
    let rows = ((f64::from(size.y) / side) as u32).clamp(1, limit);
    let columns = (limit / rows).min(size.x);

    let mut random = blake3::Hasher::new().update(b"scored pixels").finalize_xof();
    // Blocks have fractional edges, so that all are equal and every pixel is equally likely.
    let mut within = |block: u32, blocks: u32, pixels: u32| {
        let mut bytes = [0; 4];
        random.fill(&mut bytes);
        let place =
            (f64::from(block) + f64::from(u32::from_le_bytes(bytes)) / 2f64.powi(32)) / f64::from(blocks);
        ((place * f64::from(pixels)) as u32).min(pixels - 1)
    };
    let blocks = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
    blocks.map(|(row, column)| within(row, rows, size.y) * size.x + within(column, columns, size.x)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_image_is_scored_whole() {
        assert_eq!(spread_pixels(UVec2::new(3, 2), 6), [0, 1, 2, 3, 4, 5]);
    }

    #[test]
    fn a_large_image_is_covered_evenly_within_the_limit() {
        for (width, height) in [(1920, 1080), (257, 129), (40_000, 1), (1, 40_000)] {
            let pixels = spread_pixels(UVec2::new(width, height), 32_768);
            assert!((32_000..=32_768).contains(&pixels.len()), "{}", pixels.len());
            let mean = pixels.iter().map(|&pixel| f64::from(pixel)).sum::<f64>() / pixels.len() as f64;
            assert!((mean / f64::from(width * height) - 0.5).abs() < 0.002, "{mean}");
        }
    }
}
