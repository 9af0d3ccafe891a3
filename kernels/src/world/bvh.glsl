// Traversal of a BVH with four children to a node, nearest first. `scenes/src/bvh/records.rs` gives the layout.

#include "maths/sampling.glsl"
#include "world/surface.glsl"

// Distances to boxes are in units so long that all are under 1: clamping to 0..1 is free, and `max` is not.
const float BOX_UNITS = exp2(-40.0);

// Covers the rounding of distances to boxes.
const float BOX_SLACK = 1.000002;

// A key is the distance at which a ray enters a child, with the child's slot in its two lowest bits, so that keys
// sort as integers. A child that is missed has the top bit set.
const uint SLOT_BITS = 3, MISSED_BIT = 1u << 31;

// The link at the bottom of the stack. It passes for a leaf's.
const uint LAST_LINK = 0xFFFFFFFFu;

// On a GPU, a lane takes up to so many nodes in a row, while others that have reached a leaf wait for it.
const int NODES_PER_LEAF = 4;

// Marks the index of a triangle that has an alpha mask.
const uint MASKED_BIT = 1u << 31;

// Negative numbers and NaNs have greater bits.
const uint INFINITY_BITS = 0x7F800000u;

struct Child {
    uint key;
    // Its parent's.
    uint link;
};

bool is_leaf(Child child) {
    return int(child.link << (child.key & SLOT_BITS)) < 0;
}

uint record_of(Child child) {
    return (child.link & 0x0FFFFFFFu) + (child.key & SLOT_BITS);
}

// The largest key of a child that can hold a hit within this distance.
uint last_key(float distance) {
    return floatBitsToUint(distance * (BOX_UNITS * BOX_SLACK)) | SLOT_BITS;
}

uvec4[4] rows_of(uint record) {
    uint first = 4 * record;
    return uvec4[](bvh_rows_at(first), bvh_rows_at(first + 1), bvh_rows_at(first + 2), bvh_rows_at(first + 3));
}

uvec4 pick_row(uvec4 rows[4], uint place) {
    bvec4 is_odd = bvec4(place % 2 == 1);
    return mix(mix(rows[0], rows[1], is_odd), mix(rows[2], rows[3], is_odd), bvec4(place >= 2));
}

vec3 seen_from(vec3 origin, vec3 corner) {
    precise vec3 offset = corner - origin;
    return offset;
}

// A corner's place in the plane across the ray, whose direction is the third column of `frame`. Every triangle that
// shares the corner must get the same bits.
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

// A byte for each of a leaf's two triangles that the ray's line crosses. Watertight, after Woop, Benthin and Wald
// (2013): two triangles get exactly opposite areas for a shared edge.
uint crossed_places(uvec4 rows[4], vec3 origin, mat3 frame) {
    vec2 seen[4];
    [[unroll]] for (uint row = 0; row < 4; row++) {
        seen[row] = project_corner(uintBitsToFloat(rows[row].xyz), origin, frame);
    }
    uint places = have_one_sign(areas_around_ray(seen[3], seen[1], seen[2])) ? rows[1].w >> 8 : 0;
    if (have_one_sign(areas_around_ray(seen[0], seen[1], seen[2]))) places = places << 8 | rows[2].w & 0xFFu;
    return places;
}

// Where the ray's line crosses a triangle.
struct Crossing {
    mat3 corners;
    uint triangle;
    float distance;
    bool is_masked;
};

// Of the triangle in the lowest byte of `places`.
Crossing cross_triangle(uint record, uvec4 rows[4], uint places, vec3 origin, mat3 frame) {
    // The corners again, in the scene's order, so that rounding does not depend on how triangles were paired.
    mat3 corners;
    uint tag = 0;
    [[unroll]] for (uint corner = 0; corner < 3; corner++) {
        uint place = places >> 2 * corner & 3;
        // A GPU is short of registers, and a CPU gathers slowly.
        uvec4 row = BVH_ON_CPU != 0 ? pick_row(rows, place) : bvh_rows.at[4 * record + place];
        corners[corner] = uintBitsToFloat(row.xyz);
        // The middle rows' words are equal, and cancel.
        tag ^= row.w;
    }
    vec3 normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
    float distance = dot(seen_from(origin, corners[0]), normal) / dot(frame[2], normal);
    uint triangle = tag & ~MASKED_BIT;
    return Crossing(corners, triangle, distance, tag != triangle);
}

// Ties go to the lower index, so that the picture does not depend on the tree's shape.
bool is_nearer(Crossing it, Hit hit) {
    return it.distance > 0.0 && (it.distance < hit.distance || (it.distance == hit.distance && it.triangle < hit.triangle));
}

// Where a ray enters and leaves four spans. Without `precise`, NVIDIA's compiler rearranges this into more operations.
void cross_spans(uvec4 spans, float to_centre, float per_length, out vec4 enter, out vec4 leave) {
    precise vec4 middle = fma(uintBitsToFloat(spans), vec4(per_length), vec4(to_centre));
    vec4 radius = uintBitsToFloat(spans << 16);
    enter = fma(-radius, vec4(abs(per_length)), middle);
    leave = fma(radius, vec4(abs(per_length)), middle);
}

uvec2 in_order(uvec2 keys) {
    return uvec2(min(keys.x, keys.y), max(keys.x, keys.y));
}

// The keys of a node's children, in order.
uvec4 meet_node(uvec4 rows[4], vec3 origin, vec3 per_length) {
    precise vec3 to_centre = (uintBitsToFloat(rows[0].xyz) - origin) * per_length;
    mat3x4 enters, leaves;
    [[unroll]] for (int axis = 0; axis < 3; axis++) {
        cross_spans(rows[1 + axis], to_centre[axis], per_length[axis], enters[axis], leaves[axis]);
    }
    vec4 enter = max(max(enters[0], enters[1]), clamp(enters[2], 0.0, 1.0));
    vec4 inside = min(min(leaves[0], leaves[1]), leaves[2]) * BOX_SLACK - enter;
    uvec4 keys = floatBitsToUint(enter) & ~(MISSED_BIT | SLOT_BITS) | floatBitsToUint(inside) & MISSED_BIT | uvec4(0, 1, 2, 3);
    keys = uvec4(in_order(keys.xy), in_order(keys.zw));
    keys.xz = in_order(keys.xz);
    keys.yw = in_order(keys.yw);
    keys.yz = in_order(keys.yz);
    return keys;
}

#if BVH_ON_CPU
// A CPU driver's lanes take each step together, and lavapipe 22 runs even the branches that no lane takes. So every
// step reads one record for each lane and tests it both as a leaf and as a node, and alpha masks wait outside the loop.
void descend(vec3 origin, mat3 frame, vec3 per_length, bool stop_at_any, inout Hit hit) {
    uint reach = last_key(hit.distance), places = 0;
    Child next = Child(0, 0);
    // A child is one element, which is stored in half the time of two.
    uint64_t stack[BVH_STACK + 2];
    stack[0] = packUint2x32(uvec2(0, LAST_LINK));
    int depth = 1;
    Crossing nearest = Crossing(mat3(0.0), NO_TRIANGLE, 0.0, false), doubted = nearest;
    while (true) {
        while (true) {
            uvec4 rows[4] = rows_of(record_of(next));

            // A leaf whose triangles are both crossed takes two steps.
            if (is_leaf(next) && places == 0) places = crossed_places(rows, origin, frame);
            Crossing crossing = cross_triangle(0, rows, places, origin, frame);
            if (places != 0 && is_nearer(crossing, hit)) {
                if (HAS_MASKS != 0 && crossing.is_masked) doubted = crossing; else nearest = crossing;
            }
            places >>= 8;

            uvec4 keys = is_leaf(next) ? uvec4(MISSED_BIT) : meet_node(rows, origin, per_length);
            [[unroll]] for (int rank = 3; rank > 0; rank--) {
                stack[depth] = packUint2x32(uvec2(keys[rank], rows[0].w));
                depth += int(keys[rank] <= reach);
            }
            if (places == 0) next = Child(keys.x, rows[0].w);
            if (nearest.triangle != NO_TRIANGLE) hit = Hit(nearest.triangle, nearest.distance, hit.weights);
            if (!stop_at_any) reach = last_key(hit.distance);

            // A loop that tested first would run once more, with no lane active.
            while (true) {
                uvec2 top = unpackUint2x32(stack[depth - 1]);
                if (places == 0 && next.key > reach) next = Child(top.x, top.y), depth--;
                if (stop_at_any || places != 0 || next.key <= reach) break;
            }
            if (doubted.is_masked || next.link == LAST_LINK || (stop_at_any && hit.triangle != NO_TRIANGLE)) break;
        }
#if HAS_MASKS
        if (doubted.is_masked && !is_cut_out(doubted.triangle, weights_on(doubted.corners, origin, frame))) {
            nearest = doubted;
            hit = Hit(nearest.triangle, nearest.distance, hit.weights);
        }
        doubted.is_masked = false;
#endif
        if (HAS_MASKS == 0 || next.link == LAST_LINK || (stop_at_any && hit.triangle != NO_TRIANGLE)) break;
    }
    if (!stop_at_any && hit.triangle != NO_TRIANGLE) hit.weights = weights_on(nearest.corners, origin, frame);
}
#else
// `hit.weights` are left for the end, since most hits are replaced by nearer ones.
void meet_pair(uint record, vec3 origin, mat3 frame, inout Hit hit) {
    uvec4 rows[4] = rows_of(record);
    for (uint places = crossed_places(rows, origin, frame); places != 0; places >>= 8) {
        Crossing crossing = cross_triangle(record, rows, places, origin, frame);
        bool is_hit = is_nearer(crossing, hit);
#if HAS_MASKS
        if (is_hit && crossing.is_masked) is_hit = !is_cut_out(crossing.triangle, weights_on(crossing.corners, origin, frame));
#endif
        if (is_hit) hit = Hit(crossing.triangle, crossing.distance, hit.weights);
    }
}

void descend(vec3 origin, mat3 frame, vec3 per_length, bool stop_at_any, inout Hit hit) {
    uint reach = last_key(hit.distance);
    Child stack[BVH_STACK + 1], next = Child(0, 0);
    stack[0] = Child(0, LAST_LINK);
    int depth = 1;
    while (true) {
        [[dont_unroll]] for (int step = 0; step < NODES_PER_LEAF && !is_leaf(next); step++) {
            uvec4 rows[4] = rows_of(record_of(next));
            uvec4 keys = meet_node(rows, origin, per_length);
            uint link = rows[0].w;
            if (keys.y <= reach) {
                if (keys.z <= reach) {
                    if (keys.w <= reach) stack[depth++] = Child(keys.w, link);
                    stack[depth++] = Child(keys.z, link);
                }
                stack[depth++] = Child(keys.y, link);
            }
            // A child that was put off is dropped unread if a nearer hit has been found since.
            next = Child(keys.x, link);
            while (next.key > reach) next = stack[--depth];
        }
        if (next.link == LAST_LINK) break;
        if (is_leaf(next)) {
            meet_pair(record_of(next), origin, frame, hit);
            if (stop_at_any && hit.triangle != NO_TRIANGLE) break;
            reach = last_key(hit.distance);
            do next = stack[--depth]; while (next.key > reach);
        }
    }
    if (!stop_at_any && hit.triangle != NO_TRIANGLE) hit.weights = weights_on(corners_of(triangles.at[hit.triangle]), origin, frame);
}
#endif

Hit traverse(vec3 origin, vec3 direction, float limit, bool stop_at_any) {
    Hit hit = Hit(NO_TRIANGLE, limit, vec3(0.0));
    // A ray that is not made of numbers would enter empty slots. Bits are compared, since compilers ignore NaNs.
    bool is_sound = floatBitsToUint(sum_of(abs(origin)) + sum_of(abs(direction))) < floatBitsToUint(FAR);
    if (!is_sound || floatBitsToUint(limit) > INFINITY_BITS) return hit;

    vec3 per_length = mix(vec3(BOX_UNITS), vec3(-BOX_UNITS), lessThan(direction, vec3(0.0))) / max(abs(direction), 1e-12);
#if !BVH_ON_CPU
    // This changes no value, but keeps NVIDIA's compiler from dividing again at every node to save three registers.
    per_length = subgroupShuffle(per_length, gl_SubgroupInvocationID);
#endif
    descend(origin, basis_around(direction), per_length, stop_at_any, hit);
    return hit;
}
