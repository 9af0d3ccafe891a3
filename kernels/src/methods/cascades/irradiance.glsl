// Reduces each cascade-0 probe to an octahedral tile of irradiance over pi. Texels lie on the tile's corners,
// edges and centre, so it needs no border and is exact for the six axes.

#include "maths/packing.glsl"
#include "methods/cascades/directions.glsl"

void run(uint index) {
    const uint texels = TILE_SIDE * TILE_SIDE;
    uint place = rosters[0].at[index / texels], texel = index % texels;
    vec3 normal = from_octahedron(vec2(texel % TILE_SIDE, texel / TILE_SIDE) * (2.0 / (TILE_SIDE - 1)) - 1.0);

    vec4 sum = vec4(0.0);
    float all_cosines = 0.0;
    [[unroll]] for (uint bin = 0; bin < BASE_BINS; bin++) {
        float cosine = max(dot(base_bin_direction(bin), normal), 0.0);
        sum += unpack_premultiplied(arriving.at[place * BASE_BINS + bin]) * cosine;
        all_cosines += cosine;
    }
    tiles.at[place * texels + texel] = pack_light(divide_by_weight(sum), sum.w / all_cosines);
}
