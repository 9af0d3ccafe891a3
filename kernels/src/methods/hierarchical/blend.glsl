// The patches' light at a point of a surface: from the eight around it, on one side or two.

#include "methods/hierarchical/nodes.glsl"

// As the cascades' default.
const float SIDE_OVERLAP = 0.2;

// A corner in another base cell takes the patch of that cell's size, so sizes meet without a gap.
vec4 blend_side(vec3 place, uint side) {
    float size = float(1 << patch_level(place, side));
    vec3 scaled = place / size - 0.5;
    vec4 sum = vec4(0.0);
    for (uint corner = 0; corner < 8; corner++) {
        uint slot = find_node(patch_at((floor(scaled) + vec3(corner_offset(corner)) + 0.5) * size, side));
        if (slot != NO_SLOT) sum += trilinear_weight(corner, fract(scaled)) * unpack_premultiplied(blended.at[numbers.at[slot]]);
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
