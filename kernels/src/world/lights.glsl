// Irradiance from sun, point and spot lights, with traced shadows.

#include "world/trace.glsl"

vec3 light_irradiance(uint index, vec3 position, vec3 normal) {
    Light light = lights.at[index];
    vec3 towards = -light.direction;
    vec3 irradiance = light.strength;
    float distance = FAR;
    if (light.is_sun == 0) {
        distance = max(length(light.position - position), 1e-15);
        towards = (light.position - position) / distance;
        float cone = clamp(-dot(towards, light.direction) * light.cone_scale + light.cone_offset, 0.0, 1.0);
        irradiance *= cone * cone / (distance * distance);
    }
    irradiance *= dot(towards, normal);
    if (max_of(irradiance) <= 0.0 || occluded(position, towards, distance)) return vec3(0.0);
    return irradiance;
}

// An unbiased estimate from one light, picked by a uniform number.
vec3 sampled_irradiance(vec3 position, vec3 normal, float u) {
#if HAS_LIGHTS
    return light_irradiance(min(uint(u * light_count), light_count - 1), position, normal) * light_count;
#else
    return vec3(0.0);
#endif
}

#ifdef LIGHT_BATCH
// The exact sum over this pass's share of the lights.
vec3 batch_irradiance(vec3 position, vec3 normal) {
    vec3 irradiance = vec3(0.0);
#if HAS_LIGHTS
    for (uint i = light_batch.x; i < light_batch.y; i++) irradiance += light_irradiance(i, position, normal);
#endif
    return irradiance;
}
#endif
