// Cuts the triangles along the base grid, into shards that are triangles again.

#define KEEPS_CUT_OUTS
#include "maths/random.glsl"
#include "voxels/fragments.glsl"

void visit(Fragment fragment) {
    Footprint f = footprint_of(fragment.triangle);
    vec3 corner = turn(vec3(fragment.cell), f.axis);
    Polygon polygon = clip_to_column(f, corner);
    polygon = clip(clip(polygon, vec4(0, 0, 1, 0)), vec4(0, 0, -1, 1));
    vec2 weights[9];
    for (int i = 0; i < polygon.count; i++) weights[i] = weights_at(f, polygon.corners[i] + corner).yz;

    for (int i = 2; i < polygon.count; i++) {
        vec3 b = polygon.corners[i - 1] - polygon.corners[0], c = polygon.corners[i] - polygon.corners[0];
        float area = length(cross(b, c)) / 2.0;
        if (area == 0.0) continue;
        uint shard = atomicAdd(shard_count.at[0], 1), name = hash(uvec4(fragment.triangle, pack_cell(fragment.cell), i, 0)).x;
        if (shard < shard_room) shards.at[shard] = Shard(weights[0], weights[i - 1], weights[i], fragment.triangle, name, area, max(length(b), length(c)));
    }
}
