// Gives each pixel its probe, and the next level's where the two overlap. The pixel that casts its block's
// ray hands them on to that ray.

#include "methods/cascades/rays.glsl"
#include "methods/cascades/spawn.glsl"

uvec2 spawn_for(uvec2 place, uint ray, bool casts) {
    uvec2 handles = uvec2(NO_PROBE);
    uint pixel;
    Pixel seen;
    if (!locate_surface(place, pixel, seen)) return handles;

    float next_weight;
    uint level = level_at(seen.position, next_weight);
    vec3 normal = unpack_normal(seen.normal);
    for (uint i = 0; i <= uint(next_weight > 0.0); i++) {
        uvec4 entry;
        uint slot = spawn(0, seen.position, kind_at(level + i, normal), entry);
        if (slot == NO_PROBE) continue;
        if (entry.w == 0) table.at[slot].w = 1;
        if (i == 0) handles.x = handle_of(slot, entry); else handles.y = handle_of(slot, entry);
        if (DIRECTIONS == DIRECTIONS_HIERARCHICAL && casts && i == 0) ranks.at[ray] = atomicAdd(runs.at[slot].x, 1);
    }
    return handles;
}

void run(uint group, uint lane) {
    uint index = group * GROUP_SIZE + lane, ray = index / BLOCK_PIXELS, turn = index % BLOCK_PIXELS;
    uvec2 place = ray_place(ray);
    bool casts = turn == casting_turn(place);
    uvec2 handles = spawn_for(block_pixel(place, turn), ray, casts);
    if (casts) own_handles.at[ray] = handles;
}
