// Advances each walker by a few path segments, starting a new path whenever one ends. Lanes therefore never
// wait for the longest path, a submission's length is bounded, and the sums do not depend on `segments`.

#include "view/pixels.glsl"
#include "reference/path.glsl"

void run(uint index) {
    index += first_walker;
    Walker walker = walkers.at[index];
    if (walker.finished_paths >= paths) return;
    Pixel seen = gbuffer.at[pixels.at[index / walkers_per_pixel]];
    if (!sees_surface(seen)) return;

    Path path = Path(walker.position, walker.normal, walker.throughput, walker.depth);
    for (uint i = 0; i < segments && walker.finished_paths < paths; i++) {
        if (path.depth == 0) path = start_path(seen);
        if (!extend_path(path, walker.path_radiance, uvec2(stream_bits | index, 0), walker.finished_paths)) {
            // Kahan's summation: a walker may add a million paths.
            precise vec3 term = walker.path_radiance - walker.excess;
            precise vec3 sum = walker.sum + term;
            precise vec3 excess = (sum - walker.sum) - term;
            walker = Walker(vec3(0.0), 0, vec3(0.0), walker.finished_paths + 1, vec3(0.0), vec3(0.0), sum, excess);
            path.depth = 0;
        }
    }
    walker.position = path.position;
    walker.normal = path.normal;
    walker.throughput = path.throughput;
    walker.depth = path.depth;
    walkers.at[index] = walker;
    if (walker.finished_paths < paths) atomicMax(paths_left.at[0], paths - walker.finished_paths);
}
