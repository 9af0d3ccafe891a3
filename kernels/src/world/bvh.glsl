// Traversal of a BVH with four children to a node, nearest first. `scenes/src/bvh/records.rs` gives the layout.

#include "maths/sampling.glsl"
#include "world/pair.glsl"

// Distances to boxes are in units so long that all are under 1: clamping to 0..1 is free, and `max` is not.
const float BOX_UNITS = exp2(-40.0);

// Covers the rounding of distances to boxes.
const float BOX_SLACK = 1.000002;

// A key is the distance at which a ray enters a child, with the child's slot in its two lowest bits, so that keys
// sort as integers. A child that is missed has the top bit set.
const uint SLOT_BITS = 3, MISSED_BIT = 1u << 31;

// The link at the bottom of the stack. It passes for a leaf's.
const uint LAST_LINK = 0xFFFFFFFFu;

// A lane takes up to so many nodes in a row, while others that have reached a leaf wait for it.
const int NODES_PER_LEAF = 3;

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

// Where a ray enters and leaves four spans. Left to itself, a compiler spends more operations.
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

Hit traverse(vec3 origin, vec3 direction, float limit, bool stop_at_any) {
    Hit hit = Hit(NO_TRIANGLE, limit, vec3(0.0));
    // A ray that is not made of numbers would enter empty slots. Bits are compared, since compilers ignore NaNs.
    bool is_sound = floatBitsToUint(sum_of(abs(origin)) + sum_of(abs(direction))) < floatBitsToUint(FAR);
    if (!is_sound || floatBitsToUint(limit) > 0x7F800000u) return hit;

    vec3 per_length = mix(vec3(BOX_UNITS), vec3(-BOX_UNITS), lessThan(direction, vec3(0.0))) / max(abs(direction), 1e-12);
    // This changes nothing, but keeps NVIDIA's compiler from dividing again at every node to save three registers.
    per_length = subgroupShuffle(per_length, gl_SubgroupInvocationID);
    mat3 frame = basis_around(direction);
    uint reach = last_key(limit);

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
    return hit;
}
