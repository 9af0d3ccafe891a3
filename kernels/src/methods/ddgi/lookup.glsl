// The light that probes give a surface point: irradiance over pi.

#include "maths/lattice.glsl"
#include "methods/ddgi/probes.glsl"

// Unfiltered, it takes the nearest texel: a quarter of the loads, for the hits, which are averaged anyway.
#define READ_TILE(type, unpack, texel_at, side) \
    vec2 f; \
    uint first = slot * (side * side) + first_texel(direction, side, f); \
    if (!filters) return unpack(texel_at(first + uint(f.x > 0.5) + uint(f.y > 0.5) * side)); \
    type upper = mix(unpack(texel_at(first)), unpack(texel_at(first + 1)), f.x); \
    return mix(upper, mix(unpack(texel_at(first + side)), unpack(texel_at(first + side + 1)), f.x), f.y);

vec3 tile_light(uint slot, vec3 direction, bool filters) { READ_TILE(vec3, unpack_light, irradiances_at, IRRADIANCE_SIDE) }
vec2 tile_moments(uint slot, vec3 direction, bool filters) { READ_TILE(vec2, unpackUnorm2x16, moments_at, DISTANCE_SIDE) }

// Chebyshev's bound on the chance that a probe sees a point, cubed for contrast. `offset` is in spacings.
float visibility(uint slot, vec3 offset, bool filters) {
    float distance = length(offset);
    if (VISIBILITY == 0 || distance < 1e-6) return 1.0;
    vec2 seen = tile_moments(slot, offset, filters);
    float beyond = max(min(distance / distance_limit, 1.0) - seen.x, 0.0), variance = seen.y * seen.y + 1e-6;
    float chance = variance / (variance + beyond * beyond);
    return chance * chance * chance;
}

// The weighted light of the eight probes around `biased`, and their weight.
vec4 volume_light(Volume volume, vec3 position, vec3 biased, vec3 normal, bool filters) {
    vec3 place = clamp(place_in(volume, biased), vec3(0.0), vec3(volume.size - 1));
    ivec3 cell = min(ivec3(place), volume.size - 2), first = (cell + volume.first_cell) % volume.size;
    vec4 sum = vec4(0.0);
    for (uint corner = 0; corner < 8; corner++) {
        ivec3 wrapped = first + corner_offset(corner);
        uint slot = slot_of(volume, mix(wrapped, ivec3(0), equal(wrapped, volume.size)));
        Probe probe = probes_at(slot);
        // Its survey may have missed a small object, or the bias may reach further than its cells.
        if (probe.state == ASLEEP) records.at[slot].is_wanted = 1;
        if (probe.state != LIT) continue;

        float weight = visibility(slot, (biased - probe.position) / volume.spacing, filters);
#if WRAP_WEIGHT
        vec3 towards = (probe.position - position) / volume.spacing;
        float facing = 0.5 + 0.5 * dot(towards, normal) * inversesqrt(dot(towards, towards) + 1e-12);
        weight *= facing * facing + 0.2;
#endif
        // Small weights are crushed, since a hidden probe can be thousands of times brighter than the rest.
        weight = max(weight, 1e-6);
        weight *= min(weight * weight / 0.04, 1.0) * max(trilinear_weight(corner, place - vec3(cell)), 1e-4);
        sum += vec4(tile_light(slot, normal, filters), 1.0) * weight;
    }
    return sum;
}

// 1 inside, falling to 0 over the outermost cell on the sides where the lattice goes on.
float coverage(Volume volume, vec3 position) {
    vec3 place = place_in(volume, position);
    vec3 low = mix(place, vec3(1.0), equal(volume.first_cell, ivec3(0)));
    vec3 high = mix(vec3(volume.size - 1) - place, vec3(1.0), equal(volume.first_cell, volume.travel));
    return clamp(min_of(min(low, high)), 0.0, 1.0);
}

vec3 probe_light(vec3 position, vec3 normal, vec3 to_viewer, float viewer_distance, bool filters) {
    vec4 sum = vec4(0.0);
    [[dont_unroll]] for (int level = VOLUMES - 1; level >= 0 && sum.w < 0.999; level--) {
        Volume volume = volumes[level];
        // Space is known to be free only as far as the viewer.
        vec3 biased = position + normal * (normal_bias * volume.spacing) + to_viewer * min(view_bias * volume.spacing, viewer_distance);
        float share = coverage(volume, biased) * (1.0 - sum.w);
        if (share == 0.0) continue;
        vec4 light = volume_light(volume, position, biased, normal, filters);
        if (light.w > 0.0) sum += vec4(light.rgb / light.w, 1.0) * share;
    }
    return divide_by_weight(sum);
}
