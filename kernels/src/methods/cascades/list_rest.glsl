// Lists a second ray for each probe or cell of the cache whose first rays all lost.

#include "methods/cascades/ageing.glsl"
#include "methods/cascades/lottery.glsl"

void run(uint rank) {
    if (rank >= living_probes(CACHE_POOL)) return;
    Probe probe = probes[CACHE_POOL].at[rosters[CACHE_POOL].at[rank]];
    uint ticket = is_cache(probe) && probe.slot != NO_PROBE ? table.at[probe.slot].w : 0;
    if (ticket == 0 || wins_outright(ticket)) return;
    uint number = atomicAdd(census.at[0].second_rays, 1);
    if (number < second_ray_room) continued.at[number] = holder_of(ticket);
}
