// Counts the rays of each row that make no entry.

#include "methods/radiosity/rays.glsl"
#include "spmv/samples.glsl"

void run(uint row) {
    vec2 counts = vec2(0.0);
    for (uint i = 0; i < samples_per_row; i++) counts += vec2(equal(uvec2(samples.at[sample_slot(row, i)]), uvec2(SKY, BACK_FACE)));
    escapes.at[first_row + row] = counts / float(samples_per_row);
}
