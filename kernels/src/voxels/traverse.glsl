// The first solid voxel along a ray in grid space. Each traversal returns false if the ray leaves the grid.

#include "voxels/grid.glsl"
#include "voxels/texel.glsl"

// Mirrored so that it goes up along every axis, and a cell is named by its upper corner.
struct VoxelRay {
    vec3 origin;
    vec3 direction;
    vec3 inverse;
    bvec3 is_mirrored;
    // The upper corner of the whole grid, and the distance at which the ray leaves it.
    vec3 end;
    float exit;
    // A cell's index is `base` plus the dot product of these with its corner's bits.
    ivec3 strides;
    int base;
};

// Adding this leaves a small integer in a float's low bits, which is quicker than converting it.
const float INTEGER_SHIFT = 12582912.0;

// How far away three planes are. Every traversal asks this one function, and so they agree to the last bit.
vec3 plane_distances(VoxelRay ray, vec3 planes) {
    precise vec3 distances = (planes - ray.origin) * ray.inverse;
    return distances;
}

VoxelRay voxel_ray(vec3 origin, vec3 direction) {
    VoxelRay ray;
    ray.is_mirrored = lessThan(direction, vec3(0.0));
    ray.origin = mix(origin, -origin, ray.is_mirrored);
    ray.direction = max(abs(direction), 1e-12);
    ray.inverse = 1.0 / ray.direction;
    ray.end = mix(vec3(grid.size), vec3(0.0), ray.is_mirrored);
    ray.exit = min_of(plane_distances(ray, ray.end));
    ivec3 strides = ivec3(1, grid.size.x, grid.size.x * grid.size.y);
    ray.strides = mix(strides, -strides, ray.is_mirrored);
    ivec3 offsets = ray.strides * floatBitsToInt(INTEGER_SHIFT) + mix(strides, ivec3(0), ray.is_mirrored);
    ray.base = -(offsets.x + offsets.y + offsets.z);
    return ray;
}

uint voxel_at(VoxelRay ray, vec3 corner) {
    precise vec3 shifted = corner + INTEGER_SHIFT;
    ivec3 terms = floatBitsToInt(shifted) * ray.strides;
    return uint(ray.base + terms.x + terms.y + terms.z);
}

// The cell at a distance: a guess that is right or one short, corrected by the test that DDA would have made.
vec3 corner_at(VoxelRay ray, float distance) {
    vec3 guess = floor(ray.direction * distance + (ray.origin + 0.99));
    return guess + vec3(lessThanEqual(plane_distances(ray, guess), vec3(distance)));
}

// The first cell of the grid that the ray meets, and how far away it is.
bool enter_grid(VoxelRay ray, out vec3 corner, out float distance) {
    vec3 start = ray.end - vec3(grid.size);
    distance = 0.0;
    corner = floor(ray.origin) + 1.0;
    if (any(lessThan(ray.origin, start))) {
        distance = max_of(plane_distances(ray, start));
        corner = clamp(corner_at(ray, distance), start + 1.0, ray.end);
    }
    return distance < ray.exit;
}

// Steps through the nearest face (Amanatides and Woo, 1987) and returns the distance to it.
float cross_face(VoxelRay ray, inout vec3 corner) {
    vec3 faces = plane_distances(ray, corner);
    float nearest = min_of(faces);
    corner += vec3(equal(faces, vec3(nearest)));
    return nearest;
}

bool traverse_dda(VoxelRay ray, out uint voxel) {
    vec3 corner;
    float distance;
    if (!enter_grid(ray, corner, distance)) return false;
    do {
        voxel = voxel_at(ray, corner);
        if (volume_at(voxel) != 0) return true;
    } while (cross_face(ray, corner) < ray.exit);
    return false;
}

#if TRAVERSAL == SDF
bool traverse_sdf(VoxelRay ray, out uint voxel) {
    vec3 corner;
    float distance;
    if (!enter_grid(ray, corner, distance)) return false;
    do {
        voxel = voxel_at(ray, corner);
        float clearance = field_at(voxel);
        if (clearance == 0.0) return true;
        // The field runs between centres, but the ray and the solid voxel each reach half a diagonal further.
        if (SAFE_STEP != 0) clearance -= sqrt(3.0);
        if (SAFE_STEP != 0 && clearance < 1.0) {
            distance = cross_face(ray, corner);
        } else {
            distance += clearance;
            corner = max(floor(ray.origin + ray.direction * distance) + 1.0, corner);
        }
    } while (distance < ray.exit && all(lessThanEqual(corner, ray.end)));
    return false;
}
#endif

#if TRAVERSAL == OCTANTS
#include "voxels/octants.glsl"

// Leaps across the empty cube that lies ahead of each cell, and lands in the cell that DDA would reach.
bool traverse_octants(VoxelRay ray, out uint entry) {
    vec3 corner;
    float distance;
    if (!enter_grid(ray, corner, distance)) return false;
    uint shift = 3 * (uint(ray.is_mirrored.x) | uint(ray.is_mirrored.y) << 1 | uint(ray.is_mirrored.z) << 2);
    do {
        entry = reverse_map_at(voxel_at(ray, corner));
        if (is_solid(entry)) return true;
        distance = min_of(plane_distances(ray, corner + cube_reach(entry >> shift & 7)));
        corner = corner_at(ray, distance);
    } while (distance < ray.exit);
    return false;
}
#endif

struct VoxelHit {
    uint solid;
    vec3 normal;
};

// Of a solid voxel.
uint solid_in(uint voxel) {
    return TRAVERSAL == OCTANTS ? reverse_map_at(voxel) & 0xFFFFFFu : reverse_map_at(voxel);
}

bool trace_voxels(vec3 origin, vec3 direction, out VoxelHit hit) {
    VoxelRay ray = voxel_ray(origin, direction);
    uint found;
#if TRAVERSAL == OCTANTS
    if (!traverse_octants(ray, found)) return false;
    hit = VoxelHit(found & 0xFFFFFFu, texel_normal(found));
#else
#if TRAVERSAL == SDF
    if (!traverse_sdf(ray, found)) return false;
#else
    if (!traverse_dda(ray, found)) return false;
#endif
    hit = VoxelHit(solid_in(found), texel_normal(volume_at(found)));
#endif
    return true;
}

// Where rays from a surface start. The voxels that a plane crosses reach at most one step along each axis from it.
vec3 clear_of_surface(vec3 position, vec3 normal) {
    return to_grid(position) + normal * (sum_of(abs(normal)) + 0.01);
}
