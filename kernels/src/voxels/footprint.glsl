// A triangle in grid space, and the tiles of voxel columns that it covers along its dominant axis.

// A voxel samples its surface at one point, where a normal map would only be noise.
#define IGNORES_NORMAL_MAPS

#include "voxels/grid.glsl"
#include "world/surface.glsl"

const int TILE_SIDE = 4;

struct Footprint {
    // Coordinates are turned so that z is the dominant axis.
    int axis;
    mat3 corners;
    vec3 normal;
    ivec3 first;
    ivec3 last;
    uvec2 tiles;
};

vec3 turn(vec3 v, int axis) { return axis == 0 ? v.yzx : axis == 1 ? v.zxy : v; }
vec3 turn_back(vec3 v, int axis) { return axis == 0 ? v.zxy : axis == 1 ? v.yzx : v; }

Footprint footprint_of(uint triangle) {
    mat3 corners = corners_of(triangles.at[triangle]);
    vec3 normal = front_normal(corners);
    Footprint f;
    f.axis = dominant_axis(normal);
    f.normal = turn(normal, f.axis);
    f.corners = mat3(turn(to_grid(corners[0]), f.axis), turn(to_grid(corners[1]), f.axis), turn(to_grid(corners[2]), f.axis));
    vec3 size = turn(vec3(grid.size), f.axis);
    f.first = ivec3(clamp(floor(min(f.corners[0], min(f.corners[1], f.corners[2]))), vec3(0.0), size));
    f.last = ivec3(clamp(floor(max(f.corners[0], max(f.corners[1], f.corners[2]))), vec3(-1.0), size - 1.0));
    bool is_empty = normal == vec3(0.0) || any(lessThan(f.last, f.first));
    f.tiles = is_empty ? uvec2(0) : uvec2((f.last.xy - f.first.xy) / TILE_SIDE + 1);
    return f;
}
