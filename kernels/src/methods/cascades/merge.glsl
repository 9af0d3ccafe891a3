// Merges one cascade with the one above, and ages its bins. A thread has the four bins that make up one bin
// of the cascade below.

#include "maths/atomics.glsl"
#include "maths/lattice.glsl"
#include "maths/packing.glsl"
#include "methods/cascades/table.glsl"

// A bin with no more rays than this ages more slowly, so that it is not left empty between rare rays.
const float SPARSE_RAYS = 2.0;

// With fewer it is emptied, since its light is too old to trust.
const float STALE_RAYS = 0.01;

// The light beyond this cascade's interval in each of four bins, from the eight probes around, premultiplied.
mat4 light_above(uint place, uint first_bin) {
    mat4 sums = mat4(0.0);
    for (uint corner = 0; corner < 8; corner++) {
        uint above = corners[cascade].at[8 * place + corner];
        if (above == NO_PROBE) continue;
        float nearness = trilinear_weight(corner, vec3(0.25));
#if BY_PROBE
        nearness *= probes[cascade + 1].at[above].deposits;
#endif
        [[unroll]] for (uint i = 0; i < 4; i++) {
            vec4 light = merged[cascade + 1].at[above * bins_of(cascade) + first_bin + i];
            sums[i] += vec4(light.rgb, 1.0) * nearness * (BY_PROBE != 0 ? sign(light.w) : light.w);
        }
    }
    return sums;
}

void run(uint index) {
    uint quads = bins_of(cascade) / 4;
    uint place = rosters[cascade].at[index / quads], quad = index % quads;
    uint first_slot = 4 * (place * quads + quad);
    bool is_top = cascade == CASCADES - 1;

    mat4 ended;
    vec4 passed = vec4(0.0), ray_counts;
    [[unroll]] for (uint i = 0; i < 4; i++) {
        ended[i] = hits[cascade].at[first_slot + i];
        if (!is_top) passed[i] = passages[cascade].at[first_slot + i];
        ray_counts[i] = ended[i].w + passed[i];
    }
    mat4 above = passed == vec4(0.0) ? mat4(0.0) : light_above(place, 4 * quad);

    // A probe that dies leaves its bins empty for the next to take its place.
    Probe probe = probes[cascade].at[place];
    float decay = (probe.kind & CACHE_KIND) != 0 ? cache_history : history;
    bool forgets = probe.expires <= frame + 1 || decay == 0.0;

    // An empty bin is missing, not black.
    vec4 mean = vec4(0.0);
    [[unroll]] for (uint i = 0; i < 4; i++) {
        vec4 sum = ended[i] + passed[i] * vec4(divide_by_weight(above[i]), sign(above[i].w));
        mean += vec4(divide_by_weight(sum), sign(sum.w));
        if (cascade == 0) arriving.at[first_slot + i] = pack_light(divide_by_weight(sum), sign(sum.w));

        float kept = forgets || ray_counts[i] < STALE_RAYS ? 0.0 : ray_counts[i] > SPARSE_RAYS ? decay : sparse_history;
        if (kept == 1.0) continue;
        if (ended[i].w > 0.0) hits[cascade].at[first_slot + i] = ended[i] * kept;
        if (passed[i] > 0.0) passages[cascade].at[first_slot + i] = passed[i] * kept;
    }
    float deposits = dot(ray_counts, vec4(1.0));
    if (cascade > 0) merged[cascade].at[first_slot / 4] = vec4(divide_by_weight(mean), deposits);
    if (deposits > 0.0 && (cascade == 0 || BY_PROBE != 0)) add_float(uint64_t(probes[cascade]) + PROBE_BYTES * uint64_t(place) + DEPOSITS_OFFSET, deposits);
}
