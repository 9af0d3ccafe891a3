// Finds the eight probes of the next cascade around each probe, once for all its bins, and renews lifetimes.

#include "maths/lattice.glsl"
#include "methods/cascades/ageing.glsl"

void link(uint cascade, uint rank, uint corner) {
    if (rank >= living_probes(cascade)) return;
    uint place = rosters[cascade].at[rank];
    Probe probe = probes[cascade].at[place];
    // The merge counts them again.
    if (corner == 0) probes[cascade].at[place].deposits = 0.0;
    if (corner == 0 && cascade == 0) probes[0].at[place].expires = renewed_expiry(probe);
    if (cascade == CASCADES - 1 || (MERGE == MERGE_NEAREST && corner != 0)) return;

    // Corner 0 contains the probe. The others lie on the sides that the probe is nearer to.
    ivec3 towards = (probe.cell & 1) * 2 - 1;
    uint found = find_probe((probe.cell >> 1) + towards * corner_offset(corner), probe.kind + 1);
    corners[cascade].at[8 * place + corner] = found;
    if (corner != 0) return;
    probes[cascade].at[place].parent = found;
    // A probe lives into the next frame if any child lives in this one.
    if (found != NO_PROBE) probes[cascade + 1].at[found].expires = frame + 2;
}

void run(uint index) {
    uint rank = index / 8;
    // Unrolled, since indexing the pools by a variable is far slower. A rank below a pool's wraps beyond the next.
    [[unroll]] for (uint cascade = 0; cascade < CASCADES; rank -= capacities[cascade++]) link(cascade, rank, index % 8);
}
