// The light at a solid voxel, from the last gather and the last product.

#include "specular/writeback.glsl"
#include "voxels/texel.glsl"

// Cosine-weighted mean radiance from other voxels and the sky.
vec3 incoming_light(uint solid) {
#if HAS_SKY_MAP
    return gathered.at[solid].rgb + light_scale * sky_light.at[solid];
#else
    return gathered.at[solid].rgb + sky * escapes.at[solid].x;
#endif
}

// lambda E: what it emits, and the direct light that it reflects.
vec3 source_light(uint solid) {
    return lambda * (light_scale * solids.at[solid].emission + texel_albedo(solids.at[solid].texel) * direct.at[solid]);
}

// x = lambda (E + albedo F x).
vec3 outgoing_light(uint solid) {
    vec3 albedo = texel_albedo(solids.at[solid].texel), incoming = incoming_light(solid);
    return source_light(solid) + lambda * (albedo * incoming + written_back(solid, albedo, incoming + direct.at[solid]));
}
