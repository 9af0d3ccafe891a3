// Makes a patch wherever a ray starts.

#include "methods/hierarchical/claim.glsl"
#include "methods/hierarchical/samples.glsl"

void run(uint index) {
    Sample drawn;
    if (has_overflowed() || !sample_at(first_thread + index, drawn)) return;
    if (in_grid(ivec3(floor(to_grid(drawn.origin.position))))) claim_node(patch_of(drawn.origin));
}
