// Each pixel blends the eight probes around it, at one or two levels and sides, and divides once.

#include "methods/cascades/irradiance.glsl"
#include "view/pixels.glsl"
#if PIXEL_CASCADE
#include "methods/cascades/pixel_cascade.glsl"
#endif
#if PBR && ROUGH_SPECULAR
#include "methods/cascades/specular.glsl"
#endif

// Premultiplied.
struct Sums {
    vec4 irradiance;
    vec4 lobe;
};

void add_probes(uint pixel, vec3 position, Bsdf bsdf, uint kind, float weight, inout Sums sums) {
    vec3 place = place_at(position, kind) - 0.5;
    [[dont_unroll]] for (uint corner = 0; corner < 8; corner++) {
        uint probe = find_probe(ivec3(floor(place)) + corner_offset(corner), kind);
        if (probe == NO_PROBE) continue;
        vec4 light = weight * trilinear_weight(corner, fract(place)) * probe_irradiance(probe, bsdf.normal);
        sums.irradiance += light;
#if PBR && ROUGH_SPECULAR
        sums.lobe += light.w * lobe_sample(probe, bsdf, pixel, corner);
#endif
    }
}

void run(uint group, uint lane) {
    uint index = group * GROUP_SIZE + lane, pixel;
    if (!locate_pixel(index, pixel)) return;
    Pixel seen = gbuffer.at[pixel];
    if (!sees_surface(seen)) {
        gi.at[pixel] = vec3(0.0);
        return;
    }

    float next_weight, side_weight;
    uint level = level_at(seen.position, next_weight);
    Bsdf bsdf = pixel_bsdf(pixel);
    uint kind = kind_at(level, bsdf.normal), other_kind = kind_at(level, second_side(bsdf.normal, SIDED_PROBES != 0 ? side_overlap : 0.0, side_weight));
    Sums sums = Sums(vec4(0.0), vec4(0.0));
    // A bit for each pair of level and side that counts.
    uint parts = (next_weight > 0.0 ? 3 : 1) * (side_weight > 0.0 ? 5 : 1);
    for (; parts != 0; parts &= parts - 1) {
        uint part = findLSB(parts), levels_up = part & 1;
        float weight = (levels_up == 0 ? 1.0 - next_weight : next_weight) * (part < 2 ? 1.0 : side_weight);
        add_probes(pixel, seen.position, bsdf, (part < 2 ? kind : other_kind) + make_kind(levels_up, 0), weight, sums);
    }
    vec3 irradiance = divide_by_weight(sums.irradiance);
#if PIXEL_CASCADE
    irradiance = with_pixel_cascade(pixel_place(index), seen, kind, irradiance);
#endif
    // A lobe without light of its own reflects as if it were fully rough.
    gi.at[pixel] = bsdf.albedo * irradiance + bsdf.lobe.albedo * (sums.lobe.w > 0.0 ? divide_by_weight(sums.lobe) : irradiance);
}
