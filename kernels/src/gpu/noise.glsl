// Fills a buffer with random words: zeros can move faster than real data.

#include "maths/random.glsl"

void run(uint index) {
    words.at[index] = hash(uvec4(index, 0, 0, 0));
}
