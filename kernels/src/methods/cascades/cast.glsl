// One ray and the shading of its hit, which shines with its emission and its direct light.

#include "maths/random.glsl"
#include "world/emitters.glsl"
#include "world/lights.glsl"
#include "world/sky.glsl"
#if THROUGH_VOXELS
#include "voxels/traverse.glsl"
#endif

// Only triangles can tell whether a ray has reached the emitter that it aimed at.
#define AIMS (AIMS_AT_EMITTERS && HAS_EMITTERS && !THROUGH_VOXELS)

// The fraction of the root of 2, in fixed point. Its sequence is in step with neither directions nor tickets.
const uint SILVER_STEP = 1779033703u;

struct Landing {
    // FAR for the sky.
    float distance;
    vec3 position;
    vec3 normal;
    // These two are premultiplied.
    vec3 albedo;
    vec3 light;
    // How much the ray counts. Below 1 only for emitters, which get more than their share of rays.
    float weight;
};

Landing escape(vec3 origin, vec3 normal, vec3 direction) {
    return Landing(FAR, origin, normal, vec3(0.0), sky_along(direction), 1.0);
}

// With AIMS, a share of the rays leave their cosine-distributed direction and aim at emitters.
// `stream` tells first rays from second.
Landing cast_ray(vec3 origin, vec3 normal, inout vec3 direction, uint ray, uint stream) {
    uvec4 bits = hash(uvec4(frame, seed, ray, stream));
    float weight = 1.0;
#if THROUGH_VOXELS
    VoxelHit hit;
    if (!trace_voxels(clear_of_surface(origin, normal), direction, hit)) return escape(origin, normal, direction);
    Solid solid = solids.at[hit.solid];
    float distance = length(solid.position - origin);
    // A voxel has one side. Its back is black.
    if (dot(direction, hit.normal) >= 0.0) return Landing(distance, solid.position, hit.normal, vec3(0.0), vec3(0.0), 1.0);
    Surface surface = Surface(solid.position, hit.normal, lambert(hit.normal, texel_albedo(solid.texel)), solid.emission * light_scale, 0);
#else
    Landing wasted = Landing(FAR, origin, normal, vec3(0.0), vec3(0.0), 0.0);
    uint target = NO_TRIANGLE;
#if AIMS
    if (to_unit(ray * SILVER_STEP + hash(uvec4(frame, seed, stream, 8)).xy).x < emitter_ray_share) {
        vec3 weights;
        target = pick_emitter(bits.y, to_unit(bits.zw), weights);
        vec3 towards = normalize(corners_of(triangles.at[target]) * weights - origin);
        if (!(dot(towards, normal) > 0.0)) return wasted;
        direction = towards;
    }
#endif
    Hit hit = trace(origin, direction);
    if (target != NO_TRIANGLE && hit.triangle != target) return wasted;
    if (hit.triangle == NO_TRIANGLE) return escape(origin, normal, direction);
    float distance = hit.distance;
    Surface surface = surface_at(hit.triangle, hit.weights, direction);
#if AIMS
    // The balance heuristic: Veach (1997).
    float unaimed = (1.0 - emitter_ray_share) * max(dot(direction, normal), 1e-6) / PI;
    weight = unaimed / (unaimed + emitter_ray_share * emitter_density(surface, direction, distance));
#endif
#endif
    vec3 light = surface.emission + sampled_reflection(surface.position, surface.bsdf, to_unit(bits).x);
    return Landing(distance, surface.position, surface.bsdf.normal, weight * total_albedo(surface.bsdf), weight * light, weight);
}
