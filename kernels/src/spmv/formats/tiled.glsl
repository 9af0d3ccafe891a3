// A group streams through its tile, as `tiles.rs` lays it out, and adds each term to its row's accumulator.

#include "spmv/formats/accumulators.glsl"

void run(uint group, uint lane) {
    uint first_row = parts.at[group].row, end_row = parts.at[group + 1].row;
    uvec2 start = tile_starts.at[group], end = tile_starts.at[group + 1];
    uint first_spare = end_row - first_row + 1, spares = end.y - start.y;
    for (uint slot = lane; slot < first_spare + spares; slot += GROUP_SIZE) clear_slot(slot);
    barrier();

    for (uint first = start.x + lane; first < end.x; first += UNROLL * GROUP_SIZE) {
        // No load can move past an atomic, so all come first.
        uvec4 index[UNROLL];
        Sum terms[UNROLL][4];
        [[unroll]] for (uint i = 0; i < UNROLL; i++) {
            uint quad = min(first + i * GROUP_SIZE, end.x - 1);
            uint base = bases.at[quad / CHUNK_QUADS];
            Real4 value = values.at[quad];
            index[i] = indices.at[quad];
            [[unroll]] for (uint j = 0; j < 4; j++) terms[i][j] = value[j] * load_x(base + (index[i][j] >> SLOT_BITS));
        }
        [[unroll]] for (uint i = 0; i < UNROLL; i++) {
            [[unroll]] for (uint j = 0; j < 4; j++) {
                // Padding is zero, and would all collide in one slot.
                bool counts = first + i * GROUP_SIZE < end.x && terms[i][j] != Sum(0.0);
                if (counts) add_to_slot(index[i][j] % (1u << SLOT_BITS), terms[i][j]);
            }
        }
    }
    barrier();

    for (uint i = lane; i < spares; i += GROUP_SIZE) add_to_slot(owners.at[start.y + i], slot_sum(first_spare + i));
    barrier();
    for (uint slot = lane; slot < first_spare; slot += GROUP_SIZE) {
        store_part_sum(group, first_row + slot, end_row, slot_sum(slot));
    }
}
