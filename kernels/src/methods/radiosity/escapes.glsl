// Counts the rays of each row that make no entry, and sums the light that those to a sky map find.

#include "methods/radiosity/rays.glsl"
#include "spmv/samples.glsl"
#include "world/sky.glsl"

void run(uint row) {
    vec2 counts = vec2(0.0);
    for (uint i = 0; i < samples_per_row; i++) counts += vec2(equal(uvec2(samples_at(sample_slot(row, i))), uvec2(SKY, BACK_FACE)));
    escapes.at[first_row + row] = counts / float(samples_per_row);
#if HAS_SKY_MAP
    RaySource source = ray_source(first_row + row);
    vec3 light = vec3(0.0);
    for (uint i = 0; i < samples_per_row; i++) {
        if (samples_at(sample_slot(row, i)) == SKY) light += sky_along(matrix_direction(source, i));
    }
    sky_light.at[first_row + row] = light / (light_scale * float(samples_per_row));
#endif
}
