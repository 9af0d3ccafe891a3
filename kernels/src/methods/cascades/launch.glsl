// Sizes the passes over the living probes.

#include "methods/cascades/table.glsl"

void run(uint) {
    uint all_probes = 0;
    for (uint cascade = 0; cascade < CASCADES; cascade++) {
        all_probes += living_probes(cascade);
        launches.at[2 + cascade] = launch_threads(living_probes(cascade) * bins_of(cascade) / 4);
    }
    launches.at[0] = launch_threads(8 * all_probes);
    launches.at[1] = launch_threads(living_probes(0) * TILE_SIDE * TILE_SIDE);
}
