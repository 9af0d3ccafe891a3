// An unbiased path tracer for `gi`, one segment at a time. Emitters and a sky map are found both by sampling them and
// by sampling the BSDF, weighted by the power heuristic (Veach, 1997). Paths end only by Russian roulette.

#include "maths/random.glsl"
#include "view/pixels.glsl"
#include "world/emitters.glsl"
#include "world/lights.glsl"
#include "world/sky_sampling.glsl"

Path start_path(uint pixel) {
    return Path(gbuffer.at[pixel].position, pixel_bsdf(pixel), vec3(1.0), 0);
}

// Adds the light found at the path's surface and along its next segment. False when the path has ended.
// `stream` names the sequence of paths (a pixel and a seed), and `number` this path within it.
bool extend_path(inout Path path, inout vec3 radiance, uvec2 stream, uint number) {
    uvec4 light_bits = hash(uvec4(stream, path.depth == 0 ? 0 : number, 2 * path.depth + 1));
    uvec4 bounce_bits = hash(uvec4(stream, number, 2 * path.depth + 2));
    // At the first surface, a stream's numbers are randomly shifted sequences that cover hemisphere, lamps and sky evenly.
    if (path.depth == 0) {
        bounce_bits.xy = r2(number) + hash(uvec4(stream, 0, 0)).xy;
        light_bits.xyz += uvec3(r2(number), number * GOLDEN_STEP);
    }
    vec4 light_u = to_unit(light_bits), bounce_u = to_unit(bounce_bits);

    // At the first surface, punctual lights are direct light.
    if (path.depth > 0) radiance += path.throughput * sampled_reflection(path.position, path.bsdf, light_u.w);
#if HAS_EMITTERS
    radiance += path.throughput * sample_emitter(path.position, path.bsdf, light_bits.z, light_u.xy);
#endif
#if HAS_SKY_MAP
    radiance += path.throughput * sample_sky(path.position, path.bsdf, light_bits.z, light_u.xy);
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
        radiance += path.throughput * escaped_sky(direction, density);
        return false;
    }
    Surface surface = surface_at(hit.triangle, hit.weights, direction);
#if HAS_EMITTERS
    radiance += path.throughput * surface.emission * power_heuristic(emitter_density(surface, direction, hit.distance) / density);
#endif
    path = Path(surface.position, surface.bsdf, path.throughput, path.depth + 1);
    return true;
}
