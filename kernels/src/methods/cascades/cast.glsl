// One ray and the shading of its hit, which shines with its emission and its direct light.

#include "world/lights.glsl"
#if THROUGH_VOXELS
#include "voxels/traverse.glsl"
#endif

struct Landing {
    // FAR for the sky.
    float distance;
    vec3 position;
    vec3 normal;
    vec3 albedo;
    vec3 light;
};

// `u` picks a light.
Landing cast_ray(vec3 origin, vec3 normal, vec3 direction, float u) {
    Landing miss = Landing(FAR, origin, normal, vec3(0.0), sky);
#if THROUGH_VOXELS
    VoxelHit hit;
    if (!trace_voxels(clear_of_surface(origin, normal), direction, hit)) return miss;
    Solid solid = solids.at[hit.solid];
    float distance = length(solid.position - origin);
    // A voxel has one side. Its back is black.
    if (dot(direction, hit.normal) >= 0.0) return Landing(distance, solid.position, hit.normal, vec3(0.0), vec3(0.0));
    Surface surface = Surface(solid.position, hit.normal, lambert(hit.normal, texel_albedo(solid.texel)), solid.emission * light_scale, 0);
#else
    Hit hit = trace(origin, direction);
    if (hit.triangle == NO_TRIANGLE) return miss;
    float distance = hit.distance;
    Surface surface = surface_at(hit.triangle, hit.weights, direction);
#endif
    Landing landing = Landing(distance, surface.position, surface.bsdf.normal, total_albedo(surface.bsdf), surface.emission);
    landing.light += sampled_reflection(surface.position, surface.bsdf, u);
    return landing;
}
