// Advances each walker by a few path segments, starting a new path whenever one ends. Lanes therefore never
// wait for the longest path, a submission's length is bounded, and the sums do not depend on `segments`.

#include "reference/path.glsl"

void run(uint index) {
    index += first_walker;
    Walker walker = walkers.at[index];
    if (walker.finished_paths >= paths) return;
    uint pixel = pixels.at[index / walkers_per_pixel];
    if (!sees_surface(gbuffer.at[pixel])) return;

#if !HARDWARE_RAYS && BVH_ON_CPU
    // A GPU is short of registers, and a CPU gathers slowly.
    Path start = start_path(pixel);
#define FIRST_PATH start
#else
#define FIRST_PATH start_path(pixel)
#endif
    for (uint i = 0; i < segments && walker.finished_paths < paths; i++) {
        if (walker.path.depth == 0) walker.path = FIRST_PATH;
        if (extend_path(walker.path, walker.path_radiance, uvec2(stream_bits | index, 0), walker.finished_paths)) continue;

        // Kahan's summation: a walker may add a million paths.
        precise vec3 term = walker.path_radiance - walker.excess;
        precise vec3 sum = walker.sum + term;
        precise vec3 excess = (sum - walker.sum) - term;
        walker.path.depth = 0;
        walker = Walker(walker.path, vec3(0.0), walker.finished_paths + 1, sum, excess);
    }
    walkers.at[index] = walker;
    if (walker.finished_paths < paths) atomicMax(paths_left.at[0], paths - walker.finished_paths);
}
