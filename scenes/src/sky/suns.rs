//! Takes small bright spots out of a map, and turns them into suns.
//!
//! The real sun fills a 200,000th of the sphere and gives most of the light. A method that casts a few hundred
//! rays from a point would miss it almost always, and be blinded otherwise.

use std::f64::consts::{PI, TAU};

use glam::DVec3;

use super::SkyMap;
use crate::Light;

/// Wide enough for a photographed sun's glare.
const SPOT_RADIUS_DEGREES: f64 = 2.5;
/// In multiples of the map's mean. Light up to this stays in the map.
const BRIGHT: f64 = 20.0;
/// Of the map's light. Each sun costs a shadow ray from every pixel.
const LEAST_SHARE: f64 = 0.02;
const MAX_SUNS: usize = 8;
/// A large lamp has many peaks, none of which is a spot.
const MAX_PEAKS: usize = 64;

struct Bright {
    texel: usize,
    direction: DVec3,
    /// Summed over the channels.
    radiance: f64,
    solid_angle: f64,
}

/// Brightest first. The map loses the light that the suns get.
pub fn extract(map: &mut SkyMap) -> Vec<Light> {
    let mean = map.mean().element_sum();
    let bright = bright_texels(map, BRIGHT * mean);
    let texel_angle = (PI / f64::from(map.height)).max(TAU / f64::from(map.width));
    let radius = SPOT_RADIUS_DEGREES.to_radians().max(1.5 * texel_angle);
    let [spot_cosine, rim_cosine] = [radius, 2.0 * radius].map(|angle| angle.min(PI).cos());

    let mut peaks: Vec<&Bright> = bright.iter().collect();
    let mut suns = Vec::new();
    for _ in 0..MAX_PEAKS {
        let Some(peak) = peaks.first().map(|peak| peak.direction).filter(|_| suns.len() < MAX_SUNS) else {
            break;
        };
        peaks.retain(|other| other.direction.dot(peak) < rim_cosine);
        let near =
            |centre: DVec3| bright.iter().filter(move |other| other.direction.dot(centre) >= rim_cosine);
        // The peak of a clipped sun can lie on its edge.
        let pull = near(peak).map(|texel| texel.direction * texel.radiance * texel.solid_angle);
        let centre = pull.sum::<DVec3>().normalize_or(peak);
        let (spot, rim): (Vec<_>, Vec<_>) =
            near(centre).partition(|other| other.direction.dot(centre) >= spot_cosine);
        // Only what stands out from its surroundings is taken, so that a window or a soft box stays whole.
        let ceiling = rim.iter().map(|texel| texel.radiance).fold(BRIGHT * mean, f64::max);
        let is_left = |texel: &Bright| texel.radiance > ceiling && map.texels[texel.texel].w == 1.0;
        let spot: Vec<_> = spot.into_iter().filter(|texel| is_left(texel)).collect();
        let excess = |texel: &Bright| (texel.radiance - ceiling) * texel.solid_angle;
        if spot.iter().map(|texel| excess(texel)).sum::<f64>() < LEAST_SHARE * mean * 2.0 * TAU {
            continue;
        }
        let (mut towards, mut irradiance) = (DVec3::ZERO, DVec3::ZERO);
        for texel in spot {
            towards += texel.direction * excess(texel);
            irradiance += map.light(texel.texel).as_dvec3() / texel.radiance * excess(texel);
            map.texels[texel.texel].w = (ceiling / texel.radiance) as f32;
        }
        let direction = -towards.normalize_or(peak).as_vec3();
        suns.push(Light::Sun { direction, irradiance: irradiance.as_vec3() });
    }
    suns
}

/// Brightest first.
fn bright_texels(map: &SkyMap, least_radiance: f64) -> Vec<Bright> {
    let radiances = (0..map.texels.len()).map(|texel| (texel, f64::from(map.light(texel).element_sum())));
    let described = |(texel, radiance)| Bright {
        texel,
        direction: map.direction(texel),
        radiance,
        solid_angle: map.solid_angle(texel / map.width as usize),
    };
    let mut bright: Vec<_> =
        radiances.filter(|(_, radiance)| *radiance > least_radiance).map(described).collect();
    bright.sort_by(|a, b| b.radiance.total_cmp(&a.radiance));
    bright
}
