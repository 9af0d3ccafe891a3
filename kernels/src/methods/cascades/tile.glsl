// Reduces each cascade-0 probe to an octahedral tile of irradiance.

#include "methods/cascades/irradiance.glsl"

// A thread has one row of a tile.
void run(uint index) {
    uint rank = index / TILE_SIDE, row = index % TILE_SIDE;
    if (rank >= living_probes(0)) return;
    uint place = rosters[0].at[rank];
    vec3 normals[TILE_SIDE];
    vec4 sums[TILE_SIDE];
    [[unroll]] for (uint i = 0; i < TILE_SIDE; i++) {
        normals[i] = texel_direction(row * TILE_SIDE + i, TILE_SIDE);
        sums[i] = vec4(0.0);
    }
    [[unroll]] for (uint bin = 0; bin < BASE_BINS; bin++) {
        vec4 light = bin_share(place, bin);
        [[unroll]] for (uint i = 0; i < TILE_SIDE; i++) sums[i] += light * max(dot(base_bin_direction(bin), normals[i]), 0.0);
    }
    [[unroll]] for (uint i = 0; i < TILE_SIDE; i++) {
        tiles.at[(place * TILE_SIDE + row) * TILE_SIDE + i] = pack_light(divide_by_weight(sums[i]), min(sums[i].w, 1.0));
    }
}
