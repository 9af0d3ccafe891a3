// Finds how much of the sky each patch sees, how brightly emitters and the first frame's
// lights shine on it, and whether its back faces lie inside a solid.

#include "methods/hierarchical/claim.glsl"
#include "methods/hierarchical/reach.glsl"
#include "methods/hierarchical/samples.glsl"
#include "world/emitters.glsl"
#include "world/lights.glsl"

void run(uint index) {
    Sample drawn;
    if (has_overflowed() || !sample_at(first_thread + index, drawn)) return;
    Node member = patch_of(drawn.origin);
    uint slot = find_node(member);
    if (slot == NO_SLOT || is_out_of_reach(slot, member, drawn.origin.position)) return;
    Hit hit = trace(drawn.origin.position, drawn.direction);
    uint behind = drawn.face % 2;
    atomicAdd(tallies.at[slot].scouts[behind], 1);
    if (hit.triangle == NO_TRIANGLE) atomicAdd(tallies.at[slot].scouts_escaped, 1);
    if (behind == 1 && meets_back(hit, drawn.direction)) atomicAdd(tallies.at[slot].scouts_buried, 1);

    Bsdf white = lambert(drawn.origin.bsdf.normal, vec3(1.0));
    vec3 direct = sampled_reflection(drawn.origin.position, white, to_unit(drawn.bits).x);
#if HAS_EMITTERS
    direct += sample_emitter(drawn.origin.position, white, drawn.bits.y, to_unit(drawn.bits.zw));
#endif
    uint brightness = floatBitsToUint(max_of(direct));
    if (tallies.at[slot].brightness < brightness) atomicMax(tallies.at[slot].brightness, brightness);
    if (brightest.at[0] < brightness) atomicMax(brightest.at[0], brightness);
}
