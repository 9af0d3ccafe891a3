// Radiance that a point reflects from sun, point and spot lights, in the two parts of `reflectances`.

#include "world/trace.glsl"
#if HAS_SHADOW_MAPS
#include "world/shadow_faces.glsl"
#endif

mat2x3 light_reflection(uint index, vec3 position, Bsdf bsdf) {
    Light light = lights_at(index);
    vec3 towards = -light.direction;
    vec3 irradiance = light.strength;
    float distance = FAR;
    if (light.is_sun == 0) {
        distance = max(length(light.position - position), 1e-15);
        towards = (light.position - position) / distance;
        float cone = clamp(-dot(towards, light.direction) * light.cone_scale + light.cone_offset, 0.0, 1.0);
        irradiance *= cone * cone / (distance * distance);
    }
    if (dot(towards, bsdf.normal) <= 0.0 || irradiance == vec3(0.0)) return mat2x3(0.0);
#if HAS_SHADOW_MAPS
    irradiance *= filtered_visibility(light, position, bsdf.normal, towards);
#else
    if (occluded(position, towards, distance)) return mat2x3(0.0);
#endif
    return matrixCompMult(reflectances(bsdf, towards), mat2x3(irradiance, irradiance));
}

// An unbiased estimate of both parts together from one light, picked by a uniform number.
vec3 sampled_reflection(vec3 position, Bsdf bsdf, float u) {
#if HAS_LIGHTS
    return light_reflection(min(uint(u * light_count), light_count - 1), position, bsdf) * vec2(light_count);
#else
    return vec3(0.0);
#endif
}

#ifdef LIGHT_BATCH
// The exact sum over this pass's share of the lights.
mat2x3 batch_reflection(vec3 position, Bsdf bsdf) {
    mat2x3 sum = mat2x3(0.0);
#if HAS_LIGHTS
    for (uint i = light_batch.x; i < light_batch.y; i++) sum += light_reflection(i, position, bsdf);
#endif
    return sum;
}
#endif
