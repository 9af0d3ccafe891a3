// The octant field, which takes the reverse map's place. A solid voxel's entry is its normal's code above its
// 24-bit index. An empty voxel's is three bits for each octant: the size of the empty cube that starts there.

bool is_solid(uint entry) {
    return entry > 0xFFFFFFu;
}

// A cube's side less one, for sides of 1, 2, 3, 5, 9, 16, 28 and 52. Each is at most twice the last.
float cube_reach(uint size) {
    return float(uint(0x331B0F0804020100ul >> 8 * size) & 0xFFu);
}
