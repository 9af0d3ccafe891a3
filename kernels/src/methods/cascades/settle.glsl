// Moves each cell's last round into its history, and empties the rounds.

#include "methods/cascades/ageing.glsl"
#include "methods/cascades/cells.glsl"

void run(uint rank) {
    if (rank >= living_probes(CELLS)) return;
    uint cell = rosters[CELLS].at[rank];
    Probe probe = probes[CELLS].at[cell];
    probe.expires = renewed_expiry(probe);
    probes[CELLS].at[cell].expires = probe.expires;

    vec4 sum = cell_sums.at[cell] + cell_sums.at[cell_sum_index(cache_rounds, cell)];
    cell_sums.at[cell] = sum.w < STALE_RAYS ? vec4(0.0) : sum * decay_of(probe);
    for (uint layer = 1; layer <= cache_rounds; layer++) cell_sums.at[cell_sum_index(layer, cell)] = vec4(0.0);
}
