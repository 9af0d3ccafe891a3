// Bilinear filtering at full resolution, of linear values.

// Along one axis: the two texels around a coordinate, and the share of the second. There is no branch, since
// neighbouring rays meet different textures.
uvec2 texels_around(float coordinate, uint size, uint mode, out float share) {
    // A mirrored texture is a clamped one whose coordinate runs back and forth.
    float mirrored = 1.0 - abs(2.0 * fract(0.5 * coordinate) - 1.0);
    coordinate = mode == 0 ? fract(coordinate) : clamp(mode == 1 ? coordinate : mirrored, 0.0, 1.0);
    float position = coordinate * float(size) - 0.5;
    share = position - floor(position);
    // Both steps off an edge give a number of at least `size`.
    uvec2 around = uvec2(int(floor(position)) + ivec2(0, 1));
    uvec2 beyond = mode == 0 ? uvec2(size - 1, 0) : uvec2(0, size - 1);
    return mix(beyond, around, lessThan(around, uvec2(size)));
}

vec4 fetch_texel(uint index, bool is_srgb) {
    vec4 stored = unpackUnorm4x8(texels_at(index));
    if (!is_srgb) return stored;
    vec3 curved = pow((stored.rgb + 0.055) / 1.055, vec3(2.4));
    return vec4(mix(curved, stored.rgb / 12.92, lessThanEqual(stored.rgb, vec3(0.04045))), stored.a);
}

// White where there is no texture.
vec4 sample_texture(uvec4 image, vec2 uv, bool is_srgb) {
    if (image.y == 0) return vec4(1.0);
    vec2 share;
    uvec2 columns = texels_around(uv.x, image.y, image.w & 3, share.x);
    uvec2 rows = image.x + image.y * texels_around(uv.y, image.z, image.w >> 2, share.y);
    vec4 top = mix(fetch_texel(rows.x + columns.x, is_srgb), fetch_texel(rows.x + columns.y, is_srgb), share.x);
    vec4 bottom = mix(fetch_texel(rows.y + columns.x, is_srgb), fetch_texel(rows.y + columns.y, is_srgb), share.x);
    return mix(top, bottom, share.y);
}
