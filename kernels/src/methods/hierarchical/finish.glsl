// Scales each row to its exact sum, and turns each patch's tally into what frames need.

#include "methods/hierarchical/entries.glsl"
#include "methods/hierarchical/samples.glsl"

void run(uint slot) {
    if (node_keys.at[slot] == 0) return;
    uint node = numbers.at[slot];
    Tally tally = tallies.at[slot];
    float sum = 0.0, rays = float(max(tally.rays, 1)), share = node < patch_count ? float(tally.linked) / rays : 1.0;
    for (uint i = row_starts.at[node]; i < row_starts.at[node + 1]; i++) sum += entry_weight(entries.at[i]);
    row_scales.at[node] = sum > 0.0 ? share / sum : 0.0;
    if (node >= patch_count) return;

    // Pixels trust a patch by its rays, up to those of a whole one, and less if they meet back faces, or if the
    // cameras' paths miss it, as they do beyond a wall. None is left without a say.
    float exposure = 1.0 - float(tally.behind) / rays;
    float hits = float(reaches.at[slot].hits), reached = is_trimmed != 0 ? (hits + 0.125) / (hits + 4.0) : 1.0;
    float trust = tally.rays == 0 ? 0.0 : clamp(min(rays / rays_per_patch, 1.0) * exposure * exposure * reached, 1.0 / 255.0, 1.0);
    Patch result = Patch(vec3(0.0), 0, pack_light(fixed_sums.at[slot] / rays, trust), uvec2(0));
    uvec4 seen = uvec4(unpackUint2x32(tally.red_green), unpackUint2x32(tally.blue_hits));
    Sample drawn;
    if (seen.w > 0 && sample_at(uint(tally.witness), drawn)) {
        Hit hit = trace(drawn.origin.position, drawn.direction);
        vec3 albedo = vec3(seen.rgb) / (float(seen.w) * ALBEDO_UNIT);
        if (hit.triangle != NO_TRIANGLE) {
            Surface surface = surface_at(hit.triangle, hit.weights, drawn.direction);
            result = Patch(surface.position, pack_normal(surface.bsdf.normal), result.fixed_light, pack_light(albedo, 1.0));
        }
        // The cameras' paths, if there are any, outweigh the other rays.
        vec4 kept = vec4(share * albedo, 1.0) * (float(seen.w) + 1024.0 * hits) * ALBEDO_UNIT;
        for (uint i = 0; i < 4; i++) atomicAdd(reflectivity.at[i], uint64_t(kept[i]));
    }
    patches.at[node] = result;
}
