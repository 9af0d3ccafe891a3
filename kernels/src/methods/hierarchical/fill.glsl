// Sorts the links into rows. The first run counts each row, and after a prefix sum the second fills it.

#include "methods/hierarchical/entries.glsl"

void run(uint slot) {
    uvec2 ends = unpackUint2x32(link_keys.at[slot]);
    if (ends.y == 0) return;
    // A row's count stands one place late, so that filling moves it from the row's start to its end.
    uint entry = atomicAdd(row_starts.at[numbers.at[ends.y - 1] + 1], 1);
    if (entry < entry_room) entries.at[entry] = pack_entry(numbers.at[ends.x], link_weights.at[slot]);
}
