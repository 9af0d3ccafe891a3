// The hash table from a probe's cell and kind to its place in the pool. It is rebuilt in every frame,
// so it needs no deletion. One load brings a whole entry: the key (xy), the place plus one (z), and a
// mark that is not zero if a pixel or a ray has used the probe in this frame (w). `keys` is the same memory.

#include "maths/random.glsl"

const uint NO_PROBE = 0xFFFFFFFFu;

// The cells that cache light at ray hits have the pool after the cascades'.
const uint CELLS = CASCADES;
const uint CACHE_POOL = CACHE_CELLS != 0 ? CELLS : 0;

// A probe's kind: pool in bits 0 to 2, side in 3 to 5, this flag, and level of detail in 7 to 14.
const uint CACHE_KIND = 1u << 6;

uint make_kind(uint level, uint side) { return level << 7 | side << 3; }
uint pool_of(uint kind) { return kind & 7; }
uint level_of(uint kind) { return kind >> 7; }

// Coordinates wrap at 16 bits. Probes of one level lie too near the camera for two to share a key.
// Key and hash are linear in the cell, so that those of a neighbour cost one addition each.
uvec2 key_of(ivec3 cell, uint kind) {
    return uvec2(cell.x + (cell.y << 16) + 0x80008000u, (cell.z << 16) + kind + 0x8000u);
}

// The R4 sequence spreads a surface's cells more evenly than chance would.
uint hash_of(ivec3 cell, uint kind) {
    uvec4 terms = uvec4(cell, kind) * R4_STEPS;
    return terms.x + terms.y + terms.z + terms.w;
}

// A slot and its entry. Without the key, they are NO_PROBE and zeros.
uint find_entry(ivec3 cell, uint kind, out uvec4 entry) {
    uvec2 key = key_of(cell, kind);
    uint slot = hash_of(cell, kind) >> slot_shift;
    // The table has MAX_RUN slots beyond the last that a hash gives.
    uint last = slot + MAX_RUN - 1;
    for (entry = table.at[slot]; entry.xy != key && entry.y != 0 && slot < last;) entry = table.at[++slot];
    if (entry.xy == key) return slot;
    entry = uvec4(0);
    return NO_PROBE;
}

uint find_slot(ivec3 cell, uint kind) {
    uvec4 entry;
    return find_entry(cell, kind, entry);
}

uint find_probe(ivec3 cell, uint kind) {
    uvec4 entry;
    find_entry(cell, kind, entry);
    return entry.z - 1;
}

// True for the one thread that adds the key, which must then call `set_place`. Others get the entry, in
// which a place that is still to be set is zero.
bool claim_slot(ivec3 cell, uint kind, out uint slot, out uvec4 entry) {
    uvec2 key = key_of(cell, kind);
    slot = hash_of(cell, kind) >> slot_shift;
    for (uint i = 0; i < MAX_RUN; i++, slot++) {
        // A key changes only once, so a plain read that finds both its words is right, and spares the atomic.
        entry = table.at[slot];
        if (entry.xy == key) return false;
        if (entry.x != 0 && entry.y != 0) continue;
        uvec2 found = unpackUint2x32(atomicCompSwap(keys.at[2 * slot], uint64_t(0), packUint2x32(key)));
        entry = uvec4(key, 0, 0);
        if (found.y == 0 || found == key) return found.y == 0;
    }
    atomicAdd(census.at[pool_of(kind)].turned_away, 1);
    slot = NO_PROBE;
    entry = uvec4(0);
    return false;
}

void set_place(uint slot, uint place) {
    table.at[slot].z = place + 1;
}

// A handle is a probe's place or, if that was not yet known, its slot with this bit.
const uint SLOT_HANDLE = 1u << 31;

uint handle_of(uint slot, uvec4 entry) {
    return entry.z != 0 ? entry.z - 1 : slot | SLOT_HANDLE;
}

uint probe_of(uint handle) {
    return handle < SLOT_HANDLE || handle == NO_PROBE ? handle : table.at[handle - SLOT_HANDLE].z - 1;
}

// Living probes fill the front of a pool's roster. For passes that spawn none.
uint living_probes(uint pool) {
    return min(counted.at[pool].kept + counted.at[pool].spawned, capacities[pool]);
}
