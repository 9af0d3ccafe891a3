// Merges one cascade with the one above, and ages its bins.

#include "maths/atomics.glsl"
#include "methods/cascades/ageing.glsl"
#include "methods/cascades/bins.glsl"

// With `sparse_bins = "keep"`, a bin with no more rays than this does not age.
const float SPARSE_RAYS = 2.0;

// With `empty_bins = "above"`, a bin has this share of the rays above it, which counts only if it has no other.
const float BORROWED_SHARE = 1e-5;

// The light beyond this cascade's interval in each bin of a quad, from the probes around, premultiplied.
mat4 light_above(uint place, uint quad) {
    const uint next = min(CASCADE + 1, TOP);
    mat4 sums = mat4(0.0);
    [[unroll]] for (uint corner = 0; corner < (MERGE == MERGE_NEAREST ? 1 : 8); corner++) {
        uint above = corners[CASCADE].at[8 * place + corner];
        if (above == NO_PROBE) continue;
        float nearness = trilinear_weight(corner, vec3(0.25));
#if MERGE_WEIGHT == MERGE_WEIGHT_PROBE
        nearness *= probes[next].at[above].deposits;
#endif
        [[unroll]] for (uint i = 0; i < 4; i++) {
            vec4 light = merged[next].at[bin_slot(CASCADE, above, 4 * quad + i)];
            sums[i] += vec4(light.rgb, 1.0) * (nearness * (MERGE_WEIGHT == MERGE_WEIGHT_DIRECTION ? light.w : sign(light.w)));
        }
    }
    return sums;
}

// Returns the quad's rays.
float merge_quad(uint place, Probe probe, uint quad) {
    const bool borrows = CASCADE < TOP && EMPTY_BINS == EMPTY_BINS_ABOVE;
    uint passage = quad_slot(CASCADE, place, 4 * quad);
    vec4 passed = CASCADE == TOP ? vec4(0.0) : passages[CASCADE].at[passage], kept_passed;
    mat4 ended, above = mat4(0.0);
    [[unroll]] for (uint i = 0; i < 4; i++) ended[i] = hits[CASCADE].at[bin_slot(CASCADE, place, 4 * quad + i)];
    if (borrows || passed != vec4(0.0)) above = light_above(place, quad);

    vec4 mean = vec4(0.0);
    float quad_rays = 0.0;
    [[unroll]] for (uint i = 0; i < 4; i++) {
        float rays = ended[i].w + passed[i], fresh = float(rays >= STALE_RAYS);
        float beyond = fresh * passed[i] + (borrows ? BORROWED_SHARE * above[i].w : 0.0);
        vec4 sum = fresh * ended[i] + beyond * vec4(divide_by_weight(above[i]), sign(above[i].w));
        quad_rays += sum.w;
        // An empty bin is missing, not black. Rays that follow the cosine already weigh their bin by it.
        mean += COSINE_RAYS != 0 ? sum : vec4(divide_by_weight(sum), sign(sum.w));
        if (CASCADE == 0) arriving.at[place * BASE_BINS + 4 * quad + i] = pack_bin(divide_by_weight(sum), sum.w);

        float decay = decay_of(probe);
        bool is_spared = SPARSE_BINS == SPARSE_BINS_KEEP && rays <= SPARSE_RAYS && decay > LEAST_DECAY;
        float kept = fresh * (is_spared ? 1.0 : decay);
        if (ended[i].w > 0.0 && kept != 1.0) hits[CASCADE].at[bin_slot(CASCADE, place, 4 * quad + i)] = ended[i] * kept;
        kept_passed[i] = passed[i] * kept;
    }
    if (kept_passed != passed) passages[CASCADE].at[passage] = kept_passed;
#if CASCADE > 0
    merged[CASCADE].at[bin_slot(CASCADE - 1, place, quad)] = vec4(divide_by_weight(mean), quad_rays);
#endif
    return quad_rays;
}

void run(uint index) {
    const bool is_shared = MERGE_THREADS == MERGE_THREADS_BINS;
    uint quads = bins_of(CASCADE) / 4, rank = is_shared ? index / quads : index;
    if (rank >= living_probes(CASCADE)) return;
    uint place = rosters[CASCADE].at[rank];
    Probe probe = probes[CASCADE].at[place];
    float deposits = 0.0;
    for (uint i = 0; i < (is_shared ? 1 : quads); i++) deposits += merge_quad(place, probe, is_shared ? index % quads : i);

    // A gradient's own pass counts them without atomics.
    const bool is_needed = CASCADE == 0 ? IRRADIANCE != IRRADIANCE_GRADIENT : MERGE_WEIGHT == MERGE_WEIGHT_PROBE;
    if (is_needed && deposits > 0.0) add_float(uint64_t(probes[CASCADE]) + PROBE_BYTES * uint64_t(place) + DEPOSITS_OFFSET, deposits);
}
