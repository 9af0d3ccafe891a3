// Gives each first ray's hit its probe or cell of the cache, and lists the rays that go on.

#include "methods/cascades/rays.glsl"
#include "methods/cascades/spawn.glsl"

// The group's rays that go on: their number, and then the first one's place in the list.
shared uint tally;

bool goes_on(uint ray) {
    RayEnd end = ends.at[ray];
    uvec4 entry = uvec4(0);
    const uint pool = CACHE_CELLS != 0 ? CELLS : 0;
    uint slot = end.normal == NO_END ? NO_PROBE : spawn(pool, end.position, cache_kind_at(end.position, unpack_normal(end.normal)), entry);
    cache_handles.at[ray] = handle_of(slot, entry);
    if (slot == NO_PROBE) return false;

    // The first to arrive always goes on, so that no hit finds the cache empty.
    if (entry.w == 0 && atomicExchange(table.at[slot].w, 1) == 0) return true;
    return is_among(ray, second_ray_share, hash(uvec4(frame, seed, 0, 6)).x);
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
