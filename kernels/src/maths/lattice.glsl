// Integer coordinates: Morton order, and the corners of a cell.

// Moves bit i of a 16-bit number to bit 2i.
uint spread_by_two(uint x) {
    x = (x | x << 8) & 0x00FF00FFu;
    x = (x | x << 4) & 0x0F0F0F0Fu;
    x = (x | x << 2) & 0x33333333u;
    return (x | x << 1) & 0x55555555u;
}

uint morton_code(uvec2 p) {
    return spread_by_two(p.x) | spread_by_two(p.y) << 1;
}

// The inverse of `morton_code`.
uvec2 morton_place(uint code) {
    uvec2 x = uvec2(code, code >> 1) & 0x55555555u;
    x = (x | x >> 1) & 0x33333333u;
    x = (x | x >> 2) & 0x0F0F0F0Fu;
    x = (x | x >> 4) & 0x00FF00FFu;
    return (x | x >> 8) & 0xFFFFu;
}

// Moves bit 3i to bit i.
uvec3 gather_by_three(uvec3 x) {
    x &= 0x09249249u;
    x = (x | x >> 2) & 0x030C30C3u;
    x = (x | x >> 4) & 0x0300F00Fu;
    x = (x | x >> 8) & 0x030000FFu;
    return (x | x >> 16) & 0x3FFu;
}

ivec3 morton_cell(uint code) {
    return ivec3(gather_by_three(uvec3(code, code >> 1, code >> 2)));
}

ivec3 corner_offset(uint corner) {
    return ivec3(corner & 1, corner >> 1 & 1, corner >> 2);
}

float trilinear_weight(uint corner, vec3 fraction) {
    vec3 weights = mix(1.0 - fraction, fraction, bvec3(corner_offset(corner)));
    return weights.x * weights.y * weights.z;
}
