// Copies the first half of a buffer to the second, through ROUNDS of arithmetic.

#include "maths/random.glsl"

void run(uint index) {
    uvec4 word = words.at[index];
    for (int i = 0; i < ROUNDS; i++) word = hash(word);
    words.at[half_count + index] = word;
}
