// Octahedral tiles of `side` x `side` texels. Texels lie on a tile's edges too, so that filtering needs no
// border, and odd sides are exact for the six axes.

#include "maths/packing.glsl"

vec3 texel_direction(uint texel, uint side) {
    return from_octahedron(vec2(texel % side, texel / side) * (2.0 / float(side - 1)) - 1.0);
}

// The first of the four texels around a direction, and the weights of the second column and row.
uint first_texel(vec3 direction, uint side, out vec2 fraction) {
    vec2 place = (to_octahedron(direction) * 0.5 + 0.5) * float(side - 1), first = min(floor(place), float(side - 2));
    fraction = place - first;
    return uint(first.y) * side + uint(first.x);
}
