// Conservative voxelization: each thread clips one tile of one triangle to every voxel that it crosses,
// and calls `visit`, which the including file defines, with each piece.

#include "voxels/footprint.glsl"

struct Fragment {
    uint triangle;
    ivec3 cell;
    // In voxel faces.
    float area;
    // The share of the triangle's plane, within the voxel, that the triangle covers.
    float coverage;
    // The front, at the piece's centroid.
    Surface surface;
};

void visit(Fragment fragment);

// A triangle cut by six planes has at most nine corners.
struct Polygon {
    int count;
    vec3 corners[9];
};

// Keeps the part where dot(plane.xyz, p) + plane.w >= 0.
Polygon clip(Polygon polygon, vec4 plane) {
    Polygon kept;
    kept.count = 0;
    vec3 from = polygon.corners[max(polygon.count - 1, 0)];
    float from_height = dot(plane, vec4(from, 1.0));
    for (int i = 0; i < polygon.count; i++) {
        vec3 to = polygon.corners[i];
        float to_height = dot(plane, vec4(to, 1.0));
        if ((from_height < 0.0) != (to_height < 0.0) && kept.count < 9) {
            kept.corners[kept.count++] = from + (to - from) * (from_height / (from_height - to_height));
        }
        if (to_height >= 0.0 && kept.count < 9) kept.corners[kept.count++] = to;
        from = to;
        from_height = to_height;
    }
    return kept;
}

// Of the part of a polygon from height `bottom` to the next: its centroid, and its area seen along z (w).
vec4 measure_layer(Polygon polygon, float bottom) {
    for (int side = 0; side < 2; side++) polygon = clip(polygon, side == 0 ? vec4(0, 0, 1, -bottom) : vec4(0, 0, -1, bottom + 1.0));
    vec4 sum = vec4(0.0);
    vec3 a = polygon.corners[0];
    for (int i = 2; i < polygon.count; i++) {
        vec3 b = polygon.corners[i - 1], c = polygon.corners[i];
        sum += vec4((a + b + c) / 3.0, 1.0) * abs(cross(b - a, c - a).z) / 2.0;
    }
    return vec4(divide_by_weight(sum), sum.w);
}

// The same area for the whole plane through `point`, within the unit cube.
float plane_area(vec3 normal, vec3 point) {
    Polygon square;
    square.count = 4;
    for (int i = 0; i < 4; i++) {
        vec2 corner = vec2(i == 1 || i == 2, i >= 2);
        square.corners[i] = vec3(corner, point.z - dot(normal.xy, corner - point.xy) / normal.z);
    }
    return measure_layer(square, 0.0).w;
}

void visit_column(uint triangle, Footprint f, ivec2 column) {
    vec3 base = vec3(column, 0.0);
    Polygon polygon;
    polygon.count = 3;
    for (int i = 0; i < 3; i++) polygon.corners[i] = f.corners[i] - base;
    const vec4 sides[4] = {vec4(1, 0, 0, 0), vec4(-1, 0, 0, 1), vec4(0, 1, 0, 0), vec4(0, -1, 0, 1)};
    for (int side = 0; side < 4; side++) polygon = clip(polygon, sides[side]);
    if (polygon.count < 3) return;

    float low = polygon.corners[0].z, high = low;
    for (int i = 1; i < polygon.count; i++) {
        low = min(low, polygon.corners[i].z);
        high = max(high, polygon.corners[i].z);
    }
    for (float layer = max(floor(low), f.first.z); layer <= min(high, f.last.z); layer++) {
        vec4 piece = measure_layer(polygon, layer);
        if (piece.w <= 0.0) continue;
        vec3 a = f.corners[0] - base - piece.xyz, b = f.corners[1] - base - piece.xyz, c = f.corners[2] - base - piece.xyz;
        vec3 weights = abs(vec3(cross(b, c).z, cross(c, a).z, cross(a, b).z)) + 1e-30;
        weights /= sum_of(weights);
        if (is_cut_out(triangle, weights)) continue;

        Fragment fragment;
        fragment.triangle = triangle;
        fragment.cell = ivec3(turn_back(vec3(column, layer), f.axis));
        fragment.area = piece.w / abs(f.normal.z);
        fragment.surface = surface_at(triangle, weights, -turn_back(f.normal, f.axis));
        fragment.coverage = 0.0;
#if HAS_EMITTERS && defined(NEEDS_COVERAGE)
        if (fragment.surface.emission != vec3(0.0)) {
            fragment.coverage = piece.w / max(plane_area(f.normal, piece.xyz - vec3(0.0, 0.0, layer)), piece.w);
        }
#endif
        visit(fragment);
    }
}

void run(uint index) {
    index += first_tile;
    uint triangle = 0, last = triangle_count - 1;
    while (triangle < last) {
        uint middle = (triangle + last + 1) / 2;
        if (first_tiles.at[middle] <= index) triangle = middle; else last = middle - 1;
    }
    Footprint f = footprint_of(triangle);
    uint tile = index - first_tiles.at[triangle];
    ivec2 first = f.first.xy + TILE_SIDE * ivec2(tile % f.tiles.x, tile / f.tiles.x);
    ivec2 size = min(f.last.xy - first + 1, TILE_SIDE);
    for (int i = 0; i < size.x * size.y; i++) visit_column(triangle, f, first + ivec2(i % size.x, i / size.x));
}
