// An unbiased path tracer for `gi`, one segment at a time. Emitters are found both by sampling them and by
// sampling the BSDF, weighted by the power heuristic (Veach, 1997). Paths end only by Russian roulette.

#include "maths/random.glsl"
#include "view/pixels.glsl"
#include "world/emitters.glsl"
#include "world/lights.glsl"

Path start_path(uint pixel) {
    return Path(gbuffer.at[pixel].position, pixel_bsdf(pixel), vec3(1.0), 0);
}

// The weight of a sample whose rival technique has `ratio` times its density.
float power_heuristic(float ratio) {
    return 1.0 / (1.0 + min(ratio * ratio, 1e30));
}

// Reflected radiance from one point on one emitter.
vec3 sample_emitter(Path path, uint choice, vec2 u) {
    vec3 weights;
    uint triangle = pick_emitter(choice, u, weights);
    Surface emitter = surface_at(triangle, weights, corners_of(triangles.at[triangle]) * weights - path.position);

    float distance = length(emitter.position - path.position);
    vec3 direction = (emitter.position - path.position) / distance;
    if (!(dot(direction, path.bsdf.normal) > 0.0) || emitter.emission == vec3(0.0) || is_cut_out(triangle, weights)) return vec3(0.0);
    if (occluded(path.position, direction, distance * (1.0 - 1e-5))) return vec3(0.0);
    float density = max(emitter_density(emitter, direction, distance), 1e-20);
    return emitter.emission * reflectance(path.bsdf, direction) * (power_heuristic(bsdf_density(path.bsdf, direction) / density) / density);
}

// Adds the light found at the path's surface and along its next segment. False when the path has ended.
// `stream` names the sequence of paths (a pixel and a seed), and `number` this path within it.
bool extend_path(inout Path path, inout vec3 radiance, uvec2 stream, uint number) {
    uvec4 light_bits = hash(uvec4(stream, number, 2 * path.depth + 1));
    uvec4 bounce_bits = hash(uvec4(stream, number, 2 * path.depth + 2));
    // A stream's first bounces form a randomly shifted R2 sequence, which covers the hemisphere evenly.
    if (path.depth == 0) bounce_bits.xy = r2(number) + hash(uvec4(stream, 0, 0)).xy;
    vec4 light_u = to_unit(light_bits), bounce_u = to_unit(bounce_bits);

    // At the first surface, punctual lights are direct light.
    if (path.depth > 0) radiance += path.throughput * sampled_reflection(path.position, path.bsdf, light_u.w);
#if HAS_EMITTERS
    radiance += path.throughput * sample_emitter(path, light_bits.z, light_u.xy);
#endif

    vec3 direction = bsdf_direction(path.bsdf, bounce_u.xyw);
    if (!(dot(direction, path.bsdf.normal) > 0.0)) return false;
    float density = bsdf_density(path.bsdf, direction);
    path.throughput *= reflectance(path.bsdf, direction) / density;

    // Paths go on while they carry a quarter of the light: much of `gi` arrives after several bounces.
    float survival = path.depth == 0 ? sign(max_of(path.throughput)) : min(4.0 * max_of(path.throughput), 0.97);
    if (!(bounce_u.z < survival)) return false;
    path.throughput /= survival;

    Hit hit = trace(path.position, direction);
    if (hit.triangle == NO_TRIANGLE) {
        radiance += path.throughput * sky;
        return false;
    }
    Surface surface = surface_at(hit.triangle, hit.weights, direction);
#if HAS_EMITTERS
    radiance += path.throughput * surface.emission * power_heuristic(emitter_density(surface, direction, hit.distance) / density);
#endif
    path = Path(surface.position, surface.bsdf, path.throughput, path.depth + 1);
    return true;
}
