// Finds the eight probes of the next cascade around each probe, once for all its bins.

#include "maths/lattice.glsl"
#include "methods/cascades/table.glsl"

void run(uint index) {
    uint rank = index / 8, corner = index % 8, cascade = 0;
    while (rank >= living_probes(cascade)) rank -= living_probes(cascade++);
    uint place = rosters[cascade].at[rank];
    // The merge counts them again.
    if (corner == 0) probes[cascade].at[place].deposits = 0.0;
    if (cascade == CASCADES - 1) return;

    // Corner 0 contains the probe. The others lie on the sides that the probe is nearer to.
    ivec3 cell = probes[cascade].at[place].cell;
    ivec3 towards = (cell & 1) * 2 - 1;
    uint found = find_probe((cell >> 1) + towards * corner_offset(corner), probes[cascade].at[place].kind + 1);
    corners[cascade].at[8 * place + corner] = found;
    if (corner != 0) return;
    probes[cascade].at[place].parent = found;
    // A probe lives into the next frame if any child lives in this one.
    if (found != NO_PROBE) probes[cascade + 1].at[found].expires = frame + 2;
}
