// Splits each ray: its light goes to the cascade in whose interval it ended, and each cascade below counts
// it as having gone through.

#include "maths/atomics.glsl"
#include "methods/cascades/rays.glsl"
#include "methods/cascades/targets.glsl"

// Cascade 0's interval in spacings: sqrt(bins / 4 pi), the distance at which a bin is one spacing wide.
const float FIRST_INTERVAL = 1.596;

// Rays hit a cache probe only now and then, so it waits longer for the next.
const uint CACHE_LIFETIME_FRAMES = 10;

void visit(uint index, Target target) {
    uint probe = find_probe(target.cell, target.kind);
    if (probe == NO_PROBE) return;
    // Most rays find it done, and a read is cheaper than one more write to a busy address.
    uint expires = frame + 1 + (target.bounce == 0 ? 1 : CACHE_LIFETIME_FRAMES);
    if (probes[0].at[probe].expires != expires) probes[0].at[probe].expires = expires;

    uint bin = top_bin(ray_point(index, target.bounce, target.normal));
    float interval_end = FIRST_INTERVAL * spacing_of(target.kind);
    [[unroll]] for (uint cascade = 0; cascade < CASCADES; cascade++) {
        uint slot = probe * bins_of(cascade) + (bin >> 2 * (CASCADES - 1 - cascade));
        if (target.distance <= interval_end || cascade == CASCADES - 1) {
            uint64_t sums = uint64_t(hits[cascade]) + 16 * uint64_t(slot);
            vec4 deposit = vec4(unpack_light(target.light), 1.0);
            [[unroll]] for (uint i = 0; i < 4; i++) add_float(sums + 4 * i, deposit[i]);
            return;
        }
        add_float(uint64_t(passages[cascade]) + 4 * uint64_t(slot), 1.0);
        probe = probes[cascade].at[probe].parent;
        if (probe == NO_PROBE) return;
        interval_end *= 4.0;
    }
}
