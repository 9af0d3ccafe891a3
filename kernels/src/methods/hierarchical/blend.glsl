// The patches' light at a point of a surface: from the eight around it, on one side or two.

#include "methods/hierarchical/nodes.glsl"

// As the cascades' default.
const float SIDE_OVERLAP = 0.2;

// A corner in another base cell takes the patch of that cell's size, so sizes meet without a gap.
vec4 blend_side(vec3 place, uint side) {
    float size = float(1 << patch_level(place, side));
    vec3 scaled = place / size - 0.5;

    // Each step is taken for all corners before the next, so that their waits overlap.
    Search searches[8];
    uint found[8];
    [[unroll]] for (uint corner = 0; corner < 8; corner++) {
        searches[corner] = start_search(patch_at((floor(scaled) + vec3(corner_offset(corner)) + 0.5) * size, side));
    }
    [[unroll]] for (uint corner = 0; corner < 8; corner++) found[corner] = finish_search(searches[corner]);
    [[unroll]] for (uint corner = 0; corner < 8; corner++) found[corner] = found[corner] == NO_SLOT ? NO_SLOT : numbers.at[found[corner]];
    vec4 sum = vec4(0.0);
    [[unroll]] for (uint corner = 0; corner < 8; corner++) {
        uvec2 light = found[corner] == NO_SLOT ? uvec2(0) : blended.at[found[corner]];
        sum += trilinear_weight(corner, fract(scaled)) * unpack_premultiplied(light);
    }
    return sum;
}

vec3 blended_light(vec3 position, vec3 normal) {
    float weight;
    uint other = nearest_face(second_side(normal, SIDE_OVERLAP, weight));
    vec3 place = fine_place(position);
    vec4 sum = blend_side(place, nearest_face(normal));
    if (weight > 0.0 || sum.w == 0.0) sum += max(weight, 1e-3) * blend_side(place, other);
    return divide_by_weight(sum);
}
