// Each pixel blends the eight probes around it, at one or two levels, and divides once.

#include "maths/lattice.glsl"
#include "methods/cascades/locate.glsl"
#include "view/pixels.glsl"

void run(uint index) {
    uint pixel;
    if (!locate_pixel(index, pixel)) return;
    Pixel seen = gbuffer.at[pixel];
    if (!sees_surface(seen)) {
        gi.at[pixel] = vec3(0.0);
        return;
    }

    float next_weight;
    uint level = level_at(seen.position, next_weight);
    vec3 normal = unpack_normal(seen.normal);
    vec4 sum = vec4(0.0);
    for (uint i = 0; i <= uint(next_weight > 0.0); i++) {
        uint kind = kind_at(level + i, normal);
        float level_weight = i == 0 ? 1.0 - next_weight : next_weight;
        vec3 place = seen.position / spacing_of(kind) - 0.5;
        for (uint corner = 0; corner < 8; corner++) {
            uint probe = find_probe(ivec3(floor(place)) + corner_offset(corner), kind);
            if (probe == NO_PROBE) continue;
            float weight = level_weight * trilinear_weight(corner, fract(place)) * probes[0].at[probe].deposits;
            sum += weight * tile_irradiance(probe, normal);
        }
    }
    // Probes hold no reflections, so a specular lobe reflects as if it were rough.
    gi.at[pixel] = total_albedo(pixel_bsdf(pixel)) * divide_by_weight(sum);
}
