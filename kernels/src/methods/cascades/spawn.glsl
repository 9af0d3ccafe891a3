// Adds a probe, if it is missing. Whoever adds one goes on to add the one above it.

#include "methods/cascades/locate.glsl"

void enrol(uint pool, ivec3 cell, uint kind, uint slot) {
    // The vacant follow the living in the roster, so taking the next one also enrols it.
    uint rank = census.at[pool].kept + atomicAdd(census.at[pool].spawned, 1);
    uint place = rank < capacities[pool] ? rosters[pool].at[rank] : NO_PROBE;
    set_place(slot, place);
    if (place != NO_PROBE) probes[pool].at[place] = Probe(cell, kind, frame + 1, 0.0, NO_PROBE, slot);
}

// `pool` is 0 or CELLS. Returns the probe's slot in the table, and its entry as it was.
uint spawn(uint pool, vec3 position, uint kind, out uvec4 entry) {
    ivec3 cell = cell_at(position, kind);
    uint first, slot;
    if (!claim_slot(cell, kind, first, entry)) return first;
    enrol(pool, cell, kind, first);
    [[unroll]] for (uint cascade = 1; cascade < CASCADES; cascade++) {
        uvec4 unused;
        if (pool == CELLS || !claim_slot(cell >> cascade, kind + cascade, slot, unused)) break;
        enrol(cascade, cell >> cascade, kind + cascade, slot);
    }
    return first;
}
