// The directions that all probes share: a spherical Fibonacci set, turned at random.

#include "maths/random.glsl"
#include "maths/sampling.glsl"
#include "methods/ddgi/probes.glsl"

void run(uint ray) {
    // A uniform pole and a uniform turn around it make a uniform rotation.
    uvec4 bits = hash(uvec4(turn, seed, 0));
    vec2 pole = to_unit(bits.xy);
    float height = 1.0 - (2.0 * float(ray) + 1.0) / RAYS, turns = to_unit(uvec2(ray * GOLDEN_STEP + bits.z)).x;
    directions.at[ray] = basis_around(on_sphere(2.0 * pole.x - 1.0, pole.y)) * on_sphere(height, turns);

    if (ray != 0 || ends_list == 0) return;
    uint count = list_end.at[0];
    list_end.at[0] = 0;
    // In the order of `Over`.
    launches.at[0] = launch_threads(count);
    launches.at[1] = launch_threads((count + BUNDLE - 1) / BUNDLE * BUNDLE * RAYS);
    launches.at[2] = launch_threads(count * IRRADIANCE_TEXELS);
    launches.at[3] = launch_threads(count * DISTANCE_TEXELS);
}
