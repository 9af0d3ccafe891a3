// How long probes live, and how their light fades.

#include "methods/cascades/table.glsl"

// With fewer rays a bin counts as empty, since its light is too old to trust.
const float STALE_RAYS = 0.01;

// Even with no history a trace stays, far below STALE_RAYS, so that this frame's later passes can read the ratios.
const float LEAST_DECAY = 1e-9;

bool is_cache(Probe probe) {
    return (probe.kind & CACHE_KIND) != 0;
}

// For a probe that pixels or rays use themselves.
uint renewed_expiry(Probe probe) {
    bool is_used = probe.slot != NO_PROBE && table.at[probe.slot].w != 0;
    return is_used ? frame + 1 + (is_cache(probe) ? cache_lifetime : lifetime) : probe.expires;
}

// A probe that dies leaves its sums empty for the next to take its place.
bool is_dying(Probe probe) {
    return probe.expires <= frame + 1;
}

float decay_of(Probe probe) {
    return is_dying(probe) ? 0.0 : max(is_cache(probe) ? cache_history : history, LEAST_DECAY);
}
