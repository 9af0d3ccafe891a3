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

    // Pixels trust a patch by its rays, up to those of a whole one, and less if they meet back faces. None is
    // left without a say.
    float exposure = 1.0 - float(tally.behind) / rays;
    float trust = tally.rays == 0 ? 0.0 : clamp(min(rays / rays_per_patch, 1.0) * exposure * exposure, 1.0 / 255.0, 1.0);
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
        atomicAdd(reflectivity.at[0], uint64_t(float(seen.w) * share * sum_of(albedo) / 3.0 * ALBEDO_UNIT));
        atomicAdd(reflectivity.at[1], uint64_t(float(seen.w) * ALBEDO_UNIT));
    }
    patches.at[node] = result;
}
