// Each ray joins the two nodes at its ends, which are the larger the longer it is. No ray is kept.

#include "maths/atomics.glsl"
#include "methods/hierarchical/claim.glsl"
#include "methods/hierarchical/reach.glsl"
#include "methods/hierarchical/samples.glsl"
#include "world/sky_sampling.glsl"

// A point with a surface this near, in patch sides, is covered: it is never seen, and must not darken its patch.
const float COVERED = 0.03;

// Beyond this, a cluster's row would be too long for the few threads that sum it.
const uint MAX_SOURCE_LEVELS = 4;

// Sky and emitters never change but by a factor, so their light is summed once, and no cluster blurs it.
vec3 fixed_light(Sample drawn, Hit hit, Surface seen) {
    Bsdf white = lambert(drawn.origin.bsdf.normal, vec3(1.0));
    float density = max(bsdf_density(white, drawn.direction), 1e-9);
    vec3 light = sample_sky(drawn.origin.position, white, drawn.bits.x, to_unit(drawn.bits.yz));
    if (hit.triangle == NO_TRIANGLE) light += escaped_sky(drawn.direction, density);
#if HAS_EMITTERS
    light += sample_emitter(drawn.origin.position, white, drawn.bits.x, to_unit(drawn.bits.yz));
    if (hit.triangle != NO_TRIANGLE) light += seen.emission * power_heuristic(emitter_density(seen, drawn.direction, hit.distance) / density);
#endif
    return light;
}

// A patch is what rays see of it: its hidden parts have no say in its albedo, or in where it is lit.
void note_hit(uint slot, Surface seen, uint priority, uint ray) {
    uvec3 albedo = uvec3(min(total_albedo(seen.bsdf), 1.0) * ALBEDO_UNIT + 0.5);
    atomicAdd(tallies.at[slot].red_green, packUint2x32(albedo.rg));
    atomicAdd(tallies.at[slot].blue_hits, packUint2x32(uvec2(albedo.b, 1)));
    uint64_t witness = packUint2x32(uvec2(ray, priority | 1));
    if (tallies.at[slot].witness < witness) atomicMax(tallies.at[slot].witness, witness);
}

void run(uint index) {
    uint ray = first_thread + index;
    Sample drawn;
    if (has_overflowed() || !sample_at(ray, drawn)) return;
    Node receiver = patch_of(drawn.origin), source;
    uint to = find_node(receiver), from = NO_SLOT;
    // A patch that is thicker than its wall also holds the inside of the wall's far face, which nobody sees.
    if (to == NO_SLOT || (drawn.face % 2 == 1 && tallies.at[to].scouts.x > 0 && has_buried_backs(to))) return;
    // Nor may what lies behind a board, or runs on beyond a wall, lend its light to what is seen.
    if (is_out_of_reach(to, receiver, drawn.origin.position)) return;
    Hit hit = trace(drawn.origin.position, drawn.direction);
    if (hit.distance < COVERED * side_of_level(receiver.level)) return;

    Surface seen;
    if (hit.triangle != NO_TRIANGLE) {
        seen = surface_at(hit.triangle, hit.weights, drawn.direction);
        source = patch_of(seen);
        from = find_node(source);
    }
    atomicAdd(tallies.at[to].rays, 1);
    if (meets_back(hit, drawn.direction)) atomicAdd(tallies.at[to].behind, 1);
    vec3 light = fixed_light(drawn, hit, seen);
    uint64_t sums = uint64_t(fixed_sums) + 12 * uint64_t(to);
    for (uint i = 0; i < 3 && light != vec3(0.0); i++) add_float(sums + 4 * i, light[i]);
    if (from == NO_SLOT) return;
    if (!is_out_of_reach(from, source, seen.position)) note_hit(from, seen, drawn.bits.w, ray);
    atomicAdd(tallies.at[to].linked, 1);

    // A cluster sends the mean light of the points at which rays met it.
    float levels_up = min(floor(log2(hit.distance / (source_reach * side_of_level(source.level)))), float(MAX_SOURCE_LEVELS));
    if (levels_up >= 1.0) {
        uint cluster = claim_node(cluster_of(source, from, SOURCE, source.level + uint(levels_up)));
        add_link(cluster, from, RAY_WEIGHT);
        from = cluster;
    }
    if (hit.distance >= receiver_reach * side_of_level(receiver.level + receiver_levels)) {
        atomicAdd(tallies.at[to].far, 1);
        to = claim_node(cluster_of(receiver, to, RECEIVER, receiver.level + receiver_levels));
        if (to != NO_SLOT) atomicAdd(tallies.at[to].rays, 1);
    }
    add_link(to, from, RAY_WEIGHT);
}
