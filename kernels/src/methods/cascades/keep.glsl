// Puts the probes that live on back in the table, at their old places, and lists the other places as vacant.

#include "methods/cascades/table.glsl"

// Of the group's kept and vacant places: their number, and then their first rank.
shared uint tallies[2];

void keep(uint pool, uint place, uint lane) {
    Probe probe = probes[pool].at[place];
    bool lives = probe.expires > frame;
    if (lane < 2) tallies[lane] = 0;
    barrier();
    uint rank = atomicAdd(tallies[uint(!lives)], 1);
    barrier();
    if (lane == 0) tallies[0] = atomicAdd(census.at[pool].kept, tallies[0]);
    if (lane == 1) tallies[1] = atomicAdd(census.at[pool].vacant, tallies[1]);

    if (lives) {
        uint slot;
        uvec4 unused;
        if (claim_slot(probe.cell, probe.kind, slot, unused)) set_place(slot, place);
        probes[pool].at[place].slot = slot;
    }
    barrier();
    rosters[pool].at[lives ? tallies[0] + rank : capacities[pool] - 1 - tallies[1] - rank] = place;
}

// Capacities are multiples of the group's size, so a group lies within one pool and counts for it at once.
void run(uint group, uint lane) {
    uint first = group * GROUP_SIZE;
    [[unroll]] for (uint pool = 0; pool <= CELLS; first -= capacities[pool++]) {
        if (first < capacities[pool]) keep(pool, first + lane, lane);
    }
}
