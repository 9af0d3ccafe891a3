// Reads, copies or gathers from a working set, of which one sweep takes `set_groups` groups.

#include "maths/random.glsl"

void run(uint group, uint lane) {
    uint set_loads = set_groups * GROUP_SIZE * LOADS;
    uint first = group % set_groups * GROUP_SIZE * LOADS + lane;
    uvec4 loaded[LOADS];
    [[unroll]] for (uint i = 0; i < LOADS; i++) {
#if GATHER
        uint word, fraction;
        umulExtended(hash(uvec4(group, lane, i / 4, 0))[i % 4], set_loads, word, fraction);
        loaded[i] = uvec4(words.at[word]);
#else
        loaded[i] = quads.at[first + i * GROUP_SIZE];
#endif
    }
#if COPY
    [[unroll]] for (uint i = 0; i < LOADS; i++) quads.at[set_loads + first + i * GROUP_SIZE] = loaded[i];
#else
    // The store never happens, but the compiler cannot know that, and so keeps every load.
    uvec4 bits = uvec4(0);
    [[unroll]] for (uint i = 0; i < LOADS; i++) bits |= loaded[i];
    if (bits == uvec4(0)) words.at[lane] = 1;
#endif
}
