// Traversal of a compressed wide BVH: Ylitie, Karras and Laine, "Efficient Incoherent Ray Traversal on GPUs
// Through Compressed Wide BVHs" (2017).

#include "maths/sampling.glsl"

vec4 bytes_of(uint word) {
    return vec4(word & 0xFFu, word >> 8 & 0xFFu, word >> 16 & 0xFFu, word >> 24);
}

// Which of four children the ray meets: inner nodes in bits 24 to 31 by priority, triangles below.
uint meet_children(uint meta, uint octant, uvec3 near, uvec3 far, vec3 scale, vec3 near_base, vec3 far_base, float limit) {
    vec4 enter = max(max(bytes_of(near.x) * scale.x + near_base.x, bytes_of(near.y) * scale.y + near_base.y),
                     max(bytes_of(near.z) * scale.z + near_base.z, 0.0));
    vec4 leave = min(min(bytes_of(far.x) * scale.x + far_base.x, bytes_of(far.y) * scale.y + far_base.y),
                     min(bytes_of(far.z) * scale.z + far_base.z, limit));
    uint inner = ((meta & meta << 1 & 0x10101010u) >> 4) * 0xFFu;
    uint shifts = (meta ^ (octant * 0x01010101u & inner)) & 0x1F1F1F1Fu;
    const uvec4 lanes = uvec4(0, 8, 16, 24);
    uvec4 bits = (uvec4(meta) >> lanes + 5 & 7u) << (uvec4(shifts) >> lanes & 31u);
    bits = mix(uvec4(0), bits, lessThanEqual(enter, leave));
    return bits.x | bits.y | bits.z | bits.w;
}

// A corner's place in the plane across the ray. Every triangle that shares it must get the same bits.
vec2 project_corner(vec3 corner, mat3 frame) {
    precise float x = fma(corner.x, frame[0].x, fma(corner.y, frame[0].y, corner.z * frame[0].z));
    precise float y = fma(corner.x, frame[1].x, fma(corner.y, frame[1].y, corner.z * frame[1].z));
    return vec2(x, y);
}

// Watertight, after Woop, Benthin and Wald (2013): two triangles get exactly opposite areas for a shared edge.
void meet_triangle(uint slot, vec3 origin, mat3 frame, inout Hit hit) {
    uvec4 first = bvh_leaves.at[3 * slot];
    precise vec3 a = uintBitsToFloat(first.xyz) - origin;
    precise vec3 b = uintBitsToFloat(bvh_leaves.at[3 * slot + 1].xyz) - origin;
    precise vec3 c = uintBitsToFloat(bvh_leaves.at[3 * slot + 2].xyz) - origin;
    vec2 pa = project_corner(a, frame), pb = project_corner(b, frame), pc = project_corner(c, frame);
    precise vec3 areas = vec3(pb.x * pc.y - pb.y * pc.x, pc.x * pa.y - pc.y * pa.x, pa.x * pb.y - pa.y * pb.x);
    if ((min_of(areas) < 0.0 && max_of(areas) > 0.0) || sum_of(areas) == 0.0) return;

    vec3 normal = cross(b - a, c - a);
    float distance = dot(a, normal) / dot(frame[2], normal);
    uint triangle = first.w & ~MASKED_BIT;
    // Ties go to the lower index, so that the picture does not depend on the tree's shape.
    if (!(distance > 0.0 && (distance < hit.distance || (distance == hit.distance && triangle < hit.triangle)))) return;
    vec3 weights = areas / sum_of(areas);
#if HAS_MASKS
    if (first.w != triangle && is_cut_out(triangle, weights)) return;
#endif
    hit = Hit(triangle, distance, weights);
}

Hit traverse(vec3 origin, vec3 direction, float limit, bool stop_at_any) {
    bvec3 backwards = lessThan(direction, vec3(0.0));
    vec3 inverse = mix(vec3(1.0), vec3(-1.0), backwards) / max(abs(direction), 1e-12);
    uint octant = uint(!backwards.x) << 2 | uint(!backwards.y) << 1 | uint(!backwards.z);
    mat3 frame = basis_around(direction);
    Hit hit = Hit(NO_TRIANGLE, limit, vec3(0.0));

    // A group of sibling nodes: the first's index, then those still to visit (top byte) and all (low byte).
    uvec2 siblings = uvec2(0, 0x80000000u);
    uvec2 stack[BVH_STACK];
    int depth = 0;
    while (true) {
        // Take the nearest sibling, and keep the others for later.
        uint priority = findMSB(siblings.y);
        uint slot = (priority - 24) ^ octant;
        uint node = 5 * (siblings.x + bitCount(siblings.y & ((1u << slot) - 1)));
        siblings.y &= ~(1u << priority);
        if (siblings.y > 0x00FFFFFFu) stack[depth++] = siblings;

        // Move the ray into the node's 8-bit grid, with slack for rounding.
        uvec4 header = bvh_nodes.at[node], links = bvh_nodes.at[node + 1];
        uvec4 x = bvh_nodes.at[node + 2], y = bvh_nodes.at[node + 3], z = bvh_nodes.at[node + 4];
        vec3 scale = uintBitsToFloat((uvec3(header.w) >> uvec3(0, 8, 16) & 0xFFu) << 23) * inverse;
        vec3 base = (uintBitsToFloat(header.xyz) - origin) * inverse;
        vec3 slack = 5e-7 * (abs(base) + 255.0 * abs(scale));
        x = backwards.x ? x.zwxy : x;
        y = backwards.y ? y.zwxy : y;
        z = backwards.z ? z.zwxy : z;
        uint met = 0;
        [[unroll]] for (int i = 0; i < 2; i++) {
            uvec3 near = uvec3(x[i], y[i], z[i]), far = uvec3(x[i + 2], y[i + 2], z[i + 2]);
            met |= meet_children(links[i + 2], octant, near, far, scale, base - slack, base + slack, hit.distance);
        }

        for (uint leaves = met & 0x00FFFFFFu; leaves != 0; leaves &= leaves - 1) {
            meet_triangle(links.y + findLSB(leaves), origin, frame, hit);
        }
        if (stop_at_any && hit.triangle != NO_TRIANGLE) break;

        siblings = uvec2(links.x, (met & 0xFF000000u) | header.w >> 24);
        if (met <= 0x00FFFFFFu) {
            if (depth == 0) break;
            siblings = stack[--depth];
        }
    }
    return hit;
}
