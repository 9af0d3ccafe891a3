// Hierarchical R2: gives every probe a run of the sequence within its parent's. A slot's entry in `runs`
// has its rays (x) and where they start in the parent's run (y).

#include "methods/cascades/table.glsl"

uint slot_above(Probe probe, uint cascades_up) {
    return find_slot(probe.cell >> cascades_up, probe.kind + cascades_up);
}

void run(uint rank) {
    if (rank >= living_probes(cascade)) return;
    Probe probe = probes[cascade].at[rosters[cascade].at[rank]];
    if (probe.slot == NO_PROBE) return;
#if UPWARDS
    uint parent = slot_above(probe, 1);
    if (parent != NO_PROBE) runs.at[probe.slot].y = atomicAdd(runs.at[parent].x, runs.at[probe.slot].x);
#else
    // Cascade 0 needs its count no more, and keeps its run's start there. Each top probe starts anywhere.
    uint start = hash_of(probe.cell >> CASCADES - 1, probe.kind);
    for (uint up = 0; up + 1 < CASCADES; up++) {
        uint slot = slot_above(probe, up);
        if (slot != NO_PROBE) start += runs.at[slot].y;
    }
    runs.at[probe.slot].x = start;
#endif
}
