// Voxelization: each thread finds the voxels in one tile of one triangle, and calls `visit`, which the
// including file defines, with the piece of the triangle in each.

#include "voxels/clip.glsl"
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

// Twice the signed areas that a point makes with each edge, seen along z.
vec3 edge_areas(Footprint f, vec3 point) {
    vec3 a = f.corners[0] - point, b = f.corners[1] - point, c = f.corners[2] - point;
    return vec3(cross(b, c).z, cross(c, a).z, cross(a, b).z) * sign(f.normal.z);
}

// The barycentric coordinates of a point of the triangle.
vec3 weights_at(Footprint f, vec3 point) {
    vec3 weights = max(edge_areas(f, point), 1e-30);
    return weights / sum_of(weights);
}

// The part of the triangle in the column at `corner`, relative to that corner.
Polygon clip_to_column(Footprint f, vec3 corner) {
    Polygon polygon;
    polygon.count = 3;
    for (int i = 0; i < 3; i++) polygon.corners[i] = f.corners[i] - corner;
    const vec4 sides[4] = {vec4(1, 0, 0, 0), vec4(-1, 0, 0, 1), vec4(0, 1, 0, 0), vec4(0, -1, 0, 1)};
    for (int side = 0; side < 4; side++) polygon = clip(polygon, sides[side]);
    return polygon;
}

// `piece` is a centroid, relative to the column, and an area seen along z.
void visit_piece(uint triangle, Footprint f, ivec2 column, float layer, vec4 piece) {
    vec3 weights = weights_at(f, piece.xyz + vec3(column, 0.0));
#ifndef KEEPS_CUT_OUTS
    if (is_cut_out(triangle, weights)) return;
#endif

    Surface surface = surface_at(triangle, weights, -turn_back(f.normal, f.axis));
    float coverage = 1.0;
#if HAS_EMITTERS && !SAMPLED && defined(NEEDS_COVERAGE)
    if (surface.emission != vec3(0.0)) coverage = piece.w / max(plane_area(f.normal, piece.xyz - vec3(0.0, 0.0, layer)), piece.w);
#endif
    visit(Fragment(triangle, ivec3(turn_back(vec3(column, layer), f.axis)), piece.w / abs(f.normal.z), coverage, surface));
}

#if SAMPLED
// As a rasterizer does: one voxel, if the triangle covers the column's centre. Of two triangles whose shared
// edge passes through the centre, only one covers this point just beside it.
void visit_column(uint triangle, Footprint f, ivec2 column) {
    const vec2 centre = vec2(0.50037, 0.50091);
    vec2 point = vec2(column) + centre;
    float height = f.corners[0].z - dot(f.normal.xy, point - f.corners[0].xy) / f.normal.z;
    float layer = floor(height);
    if (min_of(edge_areas(f, vec3(point, 0.0))) < 0.0 || layer < f.first.z || layer > f.last.z) return;
    visit_piece(triangle, f, column, layer, vec4(centre, height, 1.0));
}
#else
// Conservatively: every voxel in which the triangle has any area.
void visit_column(uint triangle, Footprint f, ivec2 column) {
    Polygon polygon = clip_to_column(f, vec3(column, 0.0));
    if (polygon.count < 3) return;

    float low = polygon.corners[0].z, high = low;
    for (int i = 1; i < polygon.count; i++) {
        low = min(low, polygon.corners[i].z);
        high = max(high, polygon.corners[i].z);
    }
    for (float layer = max(floor(low), f.first.z); layer <= min(high, f.last.z); layer++) {
        vec4 piece = measure_layer(polygon, layer);
        if (piece.w > 0.0) visit_piece(triangle, f, column, layer, piece);
    }
}
#endif

void run(uint index) {
    index += first_thread;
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
