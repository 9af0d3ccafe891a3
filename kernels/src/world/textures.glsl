// Bilinear filtering at full resolution, of linear values.

int wrap_texel(int x, int size, uint mode) {
    if (mode == 1) return clamp(x, 0, size - 1);
    // Coordinates arrive within one period, so they stray by one texel at most.
    int period = mode == 2 ? 2 * size : size;
    x = x < 0 ? x + period : x >= period ? x - period : x;
    return x < size ? x : period - 1 - x;
}

vec4 fetch_texel(uvec4 image, ivec2 texel, bool is_srgb) {
    int x = wrap_texel(texel.x, int(image.y), image.w & 3);
    int y = wrap_texel(texel.y, int(image.z), image.w >> 2);
    vec4 stored = unpackUnorm4x8(texels.at[image.x + y * image.y + x]);
    if (!is_srgb) return stored;
    vec3 curved = pow((stored.rgb + 0.055) / 1.055, vec3(2.4));
    return vec4(mix(curved, stored.rgb / 12.92, lessThanEqual(stored.rgb, vec3(0.04045))), stored.a);
}

// White where there is no texture.
vec4 sample_texture(uvec4 image, vec2 uv, bool is_srgb) {
    if (image.y == 0) return vec4(1.0);
    uvec2 modes = uvec2(image.w & 3, image.w >> 2);
    vec2 periods = mix(vec2(1.0), vec2(2.0), equal(modes, uvec2(2)));
    uv = mix(fract(uv / periods) * periods, clamp(uv, 0.0, 1.0), equal(modes, uvec2(1)));
    vec2 position = uv * vec2(image.yz) - 0.5;
    ivec2 first = ivec2(floor(position));
    vec2 fraction = position - vec2(first);
    vec4 top = mix(fetch_texel(image, first, is_srgb), fetch_texel(image, first + ivec2(1, 0), is_srgb), fraction.x);
    vec4 bottom = mix(fetch_texel(image, first + ivec2(0, 1), is_srgb), fetch_texel(image, first + 1, is_srgb), fraction.x);
    return mix(top, bottom, fraction.y);
}
