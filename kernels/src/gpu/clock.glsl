// One chain of dependent arithmetic: its time is a fixed number of core cycles, and it draws next to no power.

#include "maths/random.glsl"

void run(uint index) {
    uvec4 word = uvec4(index);
    for (int i = 0; i < 4096; i++) word = hash(word);
    sink.at[0] = word.x;
}
