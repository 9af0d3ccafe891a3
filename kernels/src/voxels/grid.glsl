// Places in the grid. In grid space a voxel is the unit cube at its integer coordinates.

vec3 to_grid(vec3 position) {
    return (position - grid.origin) / grid.voxel_size;
}

bool in_grid(ivec3 cell) {
    return all(lessThan(uvec3(cell), grid.size));
}

uint voxel_index(ivec3 cell) {
    return (cell.z * grid.size.y + cell.y) * grid.size.x + cell.x;
}

ivec3 voxel_cell(uint index) {
    return ivec3(index % grid.size.x, index / grid.size.x % grid.size.y, index / (grid.size.x * grid.size.y));
}

// Beside a solid voxel's packed cell.
const uint ALIGNED_BIT = 1u << 31;

uint pack_cell(ivec3 cell) {
    return uint(cell.x | cell.y << 10 | cell.z << 20);
}

ivec3 unpack_cell(uint bits) {
    return ivec3(uvec3(bits, bits >> 10, bits >> 20) & 1023u);
}
