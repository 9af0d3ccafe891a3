// The sky's radiance by direction. Unless HAS_SKY_MAP, it is `sky` in all of them.

#if HAS_SKY_MAP
#include "maths/sampling.glsl"
#include "world/textures.glsl"

// Across the map, from 0 to 1.
float sky_longitude(vec3 direction) {
    // The arc tangent of two zeros is undefined.
    float angle = direction.xz == vec2(0.0) ? 0.0 : atan(direction.z, direction.x);
    return fract(angle / (2.0 * PI) + 0.5 - sky_turns);
}

vec3 sky_texel(uint index, bool with_suns) {
    vec4 texel = sky_texels.at[index];
    return with_suns ? texel.rgb : texel.rgb * texel.w;
}

vec3 filtered_sky(vec3 direction, bool with_suns) {
    vec2 share;
    uvec2 columns = texels_around(sky_longitude(direction), sky_size.x, 0, share.x);
    uvec2 rows = sky_size.x * texels_around(atan(length(direction.xz), direction.y) / PI, sky_size.y, 1, share.y);
    vec3 top = mix(sky_texel(rows.x + columns.x, with_suns), sky_texel(rows.x + columns.y, with_suns), share.x);
    vec3 bottom = mix(sky_texel(rows.y + columns.x, with_suns), sky_texel(rows.y + columns.y, with_suns), share.x);
    return light_scale * mix(top, bottom, share.y);
}
#else
vec3 filtered_sky(vec3 direction, bool with_suns) {
    return sky;
}
#endif

// What a ray that hits nothing brings. The map's suns are not in it, since they are among the lights.
vec3 sky_along(vec3 direction) {
    return filtered_sky(direction, false);
}

// What a camera sees.
vec3 sky_with_suns(vec3 direction) {
    return filtered_sky(direction, true);
}
