// Adds the probes that this frame's rays need. Whoever adds one goes on to add the one above it.

#include "methods/cascades/targets.glsl"

void visit(uint, Target target) {
    for (uint cascade = 0; cascade < CASCADES; cascade++) {
        ivec3 cell = target.cell >> cascade;
        uint slot;
        if (!claim_slot(cell, target.kind + cascade, slot)) return;
        // The vacant follow the living in the roster, so taking the next one also enrols it.
        uint rank = census.at[cascade].kept + atomicAdd(census.at[cascade].spawned, 1);
        uint place = rank < capacities[cascade] ? rosters[cascade].at[rank] : NO_PROBE;
        places.at[slot] = place;
        if (place != NO_PROBE) probes[cascade].at[place] = Probe(cell, target.kind + cascade, frame + 1, 0.0, NO_PROBE, 0);
    }
}
