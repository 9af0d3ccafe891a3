// The first solid voxel along a ray in grid space. Each traversal returns false if the ray leaves the grid.

#include "maths/packing.glsl"
#include "voxels/grid.glsl"

struct VoxelRay {
    vec3 origin;
    vec3 direction;
    vec3 inverse;
    // 1 along the axes on which the ray goes up, else 0.
    vec3 upwards;
};

VoxelRay voxel_ray(vec3 origin, vec3 direction) {
    vec3 upwards = step(0.0, direction);
    return VoxelRay(origin, direction, (2.0 * upwards - 1.0) / max(abs(direction), 1e-12), upwards);
}

ivec3 cell_along(VoxelRay ray, float distance) {
    return ivec3(floor(ray.origin + ray.direction * distance));
}

// The first cell of the grid that the ray meets, and how far away it is.
bool enter_grid(VoxelRay ray, out ivec3 cell, out float distance) {
    vec3 size = vec3(grid.size);
    distance = max(max_of(((1.0 - ray.upwards) * size - ray.origin) * ray.inverse), 0.0);
    cell = clamp(cell_along(ray, distance), ivec3(0), ivec3(grid.size) - 1);
    return distance < min_of((ray.upwards * size - ray.origin) * ray.inverse);
}

// Steps through one face (Amanatides and Woo, 1987) and returns the distance to it. Distances are computed
// afresh from the cell, so a traversal that skips ahead continues exactly as one that walked there.
float cross_face(VoxelRay ray, inout ivec3 cell) {
    vec3 faces = (vec3(cell) + ray.upwards - ray.origin) * ray.inverse;
    float nearest = min_of(faces);
    bvec3 axis = bvec3(faces.x == nearest, faces.x != nearest && faces.y == nearest, faces.x != nearest && faces.y != nearest);
    cell += mix(ivec3(0), ivec3(2.0 * ray.upwards - 1.0), axis);
    return nearest;
}

bool traverse_dda(VoxelRay ray, out ivec3 cell) {
    float distance;
    if (!enter_grid(ray, cell, distance)) return false;
    while (volume.at[voxel_index(cell)] == 0) {
        cross_face(ray, cell);
        if (!in_grid(cell)) return false;
    }
    return true;
}

#ifdef SAFE_STEP
bool traverse_sdf(VoxelRay ray, out ivec3 cell) {
    float distance;
    if (!enter_grid(ray, cell, distance)) return false;
    while (true) {
        float clearance = field.at[voxel_index(cell)];
        if (clearance == 0.0) return true;
        // The field runs between centres, but the ray and the solid voxel each reach half a diagonal further.
        if (SAFE_STEP != 0) clearance -= sqrt(3.0);
        if (SAFE_STEP != 0 && clearance < 1.0) {
            distance = cross_face(ray, cell);
        } else {
            distance += clearance;
            cell = cell_along(ray, distance);
        }
        if (!in_grid(cell)) return false;
    }
}
#endif
