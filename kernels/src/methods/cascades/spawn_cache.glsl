// Gives each first ray's hit its probe or cell of the cache, and lists the rays that win outright.

#include "methods/cascades/lottery.glsl"
#include "methods/cascades/rays.glsl"
#include "methods/cascades/spawn.glsl"

// The group's rays that go on: their number, and then the first one's place in the list.
shared uint tally;

bool goes_on(uint ray) {
    RayEnd end = ends.at[ray];
    uvec4 entry = uvec4(0);
    uint slot = end.normal == NO_END ? NO_PROBE : spawn(CACHE_POOL, end.position, cache_kind_at(end.position, unpack_normal(end.normal)), entry);
    cache_handles.at[ray] = handle_of(slot, entry);
    if (slot == NO_PROBE) return false;

    // Most rays find a higher ticket there, and a read is cheaper than one more write to a busy address.
    uint ticket = ticket_of(ray);
    if (entry.w < ticket) atomicMax(table.at[slot].w, ticket);
    return wins_outright(ticket);
}

void run(uint group, uint lane) {
    if (lane == 0) tally = 0;
    barrier();
    uint ray = group * GROUP_SIZE + lane;
    bool is_listed = goes_on(ray);
    uint number = is_listed ? atomicAdd(tally, 1) : 0;
    barrier();
    if (lane == 0) tally = atomicAdd(census.at[0].second_rays, tally);
    barrier();
    if (is_listed && tally + number < second_ray_room) continued.at[tally + number] = ray;
}
