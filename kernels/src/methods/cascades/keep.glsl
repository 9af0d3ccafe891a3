// Puts the probes that live on back in the table, at their old places, and lists the other places as vacant.

#include "methods/cascades/table.glsl"

void run(uint place) {
    uint cascade = 0;
    while (place >= capacities[cascade]) place -= capacities[cascade++];

    Probe probe = probes[cascade].at[place];
    if (probe.expires > frame) {
        uint slot;
        if (claim_slot(probe.cell, probe.kind, slot)) places.at[slot] = place;
        rosters[cascade].at[atomicAdd(census.at[cascade].kept, 1)] = place;
    } else {
        rosters[cascade].at[capacities[cascade] - 1 - atomicAdd(census.at[cascade].vacant, 1)] = place;
    }
}
