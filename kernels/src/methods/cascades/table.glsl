// The hash table from a probe's cell and kind to its place in the pool. It is rebuilt in every frame,
// so it needs no deletion.

const uint NO_PROBE = 0xFFFFFFFFu;

// A probe's kind: cascade in bits 0 to 2, side in 3 to 5, this flag, and level of detail from bit 7.
const uint CACHE_KIND = 1u << 6;

uint make_kind(uint level, uint side) { return level << 7 | side << 3; }
uint cascade_of(uint kind) { return kind & 7; }
uint level_of(uint kind) { return kind >> 7; }

uint bins_of(uint cascade) { return BASE_BINS << 2 * cascade; }

// A table at most half full hardly ever has a longer run. If it does, it counts as full and grows.
const uint MAX_RUN = 128;

// Coordinates wrap at 16 bits. Probes of one level lie too near the camera for two to share a key.
uint64_t key_of(ivec3 cell, uint kind) {
    uvec3 bits = uvec3(cell) & 0xFFFFu;
    return packUint2x32(uvec2(bits.x | bits.y << 16, bits.z | kind << 16 | 1u << 31));
}

uint first_slot(uint64_t key) {
    uvec2 words = unpackUint2x32(key);
    uint mixed = (words.x ^ words.x >> 15) * 0x2C1B3C6Du + words.y;
    mixed = (mixed ^ mixed >> 15) * 0x297A2D39u;
    return mixed ^ mixed >> 15;
}

uint find_probe(ivec3 cell, uint kind) {
    uint64_t key = key_of(cell, kind);
    uint slot = first_slot(key);
    for (uint i = 0; i < MAX_RUN; i++, slot++) {
        uint64_t found = keys.at[slot & slot_mask];
        if (found == key) return places.at[slot & slot_mask];
        if (found == 0) break;
    }
    return NO_PROBE;
}

// True for the one thread that adds the key. That thread must set `places.at[slot]`.
bool claim_slot(ivec3 cell, uint kind, out uint slot) {
    uint64_t key = key_of(cell, kind);
    slot = first_slot(key);
    for (uint i = 0; i < MAX_RUN; i++, slot++) {
        slot &= slot_mask;
        // A slot changes only once, so a plain read that finds a key is right, and spares the atomic.
        uint64_t found = keys.at[slot];
        if (found == 0) found = atomicCompSwap(keys.at[slot], uint64_t(0), key);
        if (found == 0) return true;
        if (found == key) return false;
    }
    atomicAdd(census.at[cascade_of(kind)].turned_away, 1);
    return false;
}

// Living probes fill the front of a cascade's roster.
uint living_probes(uint cascade) {
    return min(census.at[cascade].kept + census.at[cascade].spawned, capacities[cascade]);
}
