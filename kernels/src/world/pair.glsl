// A ray against a leaf's two triangles. It is watertight, after Woop, Benthin and Wald (2013): two triangles get
// exactly opposite areas for a shared edge. `frame` is a basis whose third column is the ray's direction.

#include "world/surface.glsl"

const uint MASKED_BIT = 1u << 31;

uvec4[4] rows_of(uint record) {
    uint first = 4 * record;
    return uvec4[](bvh_rows.at[first], bvh_rows.at[first + 1], bvh_rows.at[first + 2], bvh_rows.at[first + 3]);
}

vec3 seen_from(vec3 origin, vec3 corner) {
    precise vec3 offset = corner - origin;
    return offset;
}

// A corner's place in the plane across the ray. Every triangle that shares it must get the same bits.
vec2 project_corner(vec3 corner, vec3 origin, mat3 frame) {
    vec3 offset = seen_from(origin, corner);
    precise float x = fma(offset.x, frame[0].x, fma(offset.y, frame[0].y, offset.z * frame[0].z));
    precise float y = fma(offset.x, frame[1].x, fma(offset.y, frame[1].y, offset.z * frame[1].z));
    return vec2(x, y);
}

// Twice the signed area between the ray and the edge that faces each corner.
vec3 areas_around_ray(vec2 a, vec2 b, vec2 c) {
    precise vec3 areas = vec3(b.x * c.y - b.y * c.x, c.x * a.y - c.y * a.x, a.x * b.y - a.y * b.x);
    return areas;
}

// False if all are zero, as they are for a triangle that is seen edge-on.
bool have_one_sign(vec3 areas) {
    return (min_of(areas) >= 0.0) != (max_of(areas) <= 0.0);
}

vec3 weights_on(mat3 corners, vec3 origin, mat3 frame) {
    vec3 areas = areas_around_ray(project_corner(corners[0], origin, frame), project_corner(corners[1], origin, frame),
                            project_corner(corners[2], origin, frame));
    return areas / sum_of(areas);
}

// Leaves `hit.weights` alone: most hits are replaced by nearer ones, and few lanes have one at a time.
void meet_pair(uint record, vec3 origin, mat3 frame, inout Hit hit) {
    uvec4 rows[4] = rows_of(record);
    vec2 seen[4];
    [[unroll]] for (uint row = 0; row < 4; row++) {
        seen[row] = project_corner(uintBitsToFloat(rows[row].xyz), origin, frame);
    }
    // A byte for each triangle that the ray's line crosses.
    uint places = have_one_sign(areas_around_ray(seen[3], seen[1], seen[2])) ? rows[1].w >> 8 : 0;
    if (have_one_sign(areas_around_ray(seen[0], seen[1], seen[2]))) places = places << 8 | rows[2].w & 0xFFu;

    for (; places != 0; places >>= 8) {
        // The corners again, in the scene's order, so that rounding does not depend on how triangles were paired.
        mat3 corners;
        uint tag = 0;
        [[unroll]] for (uint corner = 0; corner < 3; corner++) {
            uvec4 row = bvh_rows.at[4 * record + (places >> 2 * corner & 3)];
            corners[corner] = uintBitsToFloat(row.xyz);
            // The middle rows' words are equal, and cancel.
            tag ^= row.w;
        }
        vec3 normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
        float distance = dot(seen_from(origin, corners[0]), normal) / dot(frame[2], normal);
        uint triangle = tag & ~MASKED_BIT;
        // Ties go to the lower index, so that the picture does not depend on the tree's shape.
        bool is_nearer = distance > 0.0 && (distance < hit.distance || (distance == hit.distance && triangle < hit.triangle));
#if HAS_MASKS
        if (is_nearer && tag != triangle) is_nearer = !is_cut_out(triangle, weights_on(corners, origin, frame));
#endif
        if (is_nearer) hit = Hit(triangle, distance, hit.weights);
    }
}
