// Directions picked in proportion to a sky map's light. `sample_sky` and `escaped_sky` add up to the sky's light.

#include "world/emitters.glsl"
#include "world/sky.glsl"

#if HAS_SKY_MAP
const uint SKY_CELL_COUNT = SKY_CELLS.x * SKY_CELLS.y;

// Per solid angle, of picking a direction in this cell.
float sky_cell_density(uint cell) {
    uint numbers = sky_cells.at[cell] - (cell == 0 ? 0 : sky_cells.at[cell - 1]);
    return float(numbers) * (float(SKY_CELL_COUNT) / (4294967296.0 * 4.0 * PI));
}
#endif

// Reflected radiance from one direction of a map, weighted against sampling the BSDF. `choice` is any 32 random bits.
vec3 sample_sky(vec3 position, Bsdf bsdf, uint choice, vec2 u) {
#if HAS_SKY_MAP
    uint cell = 0;
    [[unroll]] for (uint stride = SKY_CELL_COUNT / 2; stride > 0; stride /= 2) {
        if (sky_cells.at[cell + stride - 1] < choice) cell += stride;
    }
    vec2 place = (vec2(cell % SKY_CELLS.x, cell / SKY_CELLS.x) + u) / vec2(SKY_CELLS);
    vec3 direction = on_sphere(1.0 - 2.0 * place.y, fract(place.x + sky_turns)).xzy;
    float density = sky_cell_density(cell);
    if (density == 0.0 || !(dot(direction, bsdf.normal) > 0.0) || occluded(position, direction, FAR)) return vec3(0.0);
    return sky_along(direction) * reflectance(bsdf, direction) * (power_heuristic(bsdf_density(bsdf, direction) / density) / density);
#else
    return vec3(0.0);
#endif
}

// The sky along a ray that sampled the BSDF with this density and hit nothing, weighted against `sample_sky`.
vec3 escaped_sky(vec3 direction, float density) {
#if HAS_SKY_MAP
    vec2 place = vec2(sky_longitude(direction), max(0.5 - 0.5 * direction.y, 0.0));
    uvec2 cell = min(uvec2(place * vec2(SKY_CELLS)), SKY_CELLS - 1);
    return sky_along(direction) * power_heuristic(sky_cell_density(cell.y * SKY_CELLS.x + cell.x) / density);
#else
    return sky;
#endif
}
