// How many rays each face of a shard casts: so many for each patch that it covers.

#include "methods/hierarchical/samples.glsl"

// A sliver covers next to nothing, yet crosses patches that must each get a ray.
const float RAYS_PER_LENGTH = 4.0;

void run(uint face) {
    Shard shard = shards.at[face / 2];
    Surface centre;
    surface_on(face, vec2(1.0 / 3.0), centre);
    float across = float(1 << MAX_DEPTH - patch_of(centre).level);
    float wanted = max(shard.area * across * across * rays_per_patch, shard.span * across * RAYS_PER_LENGTH);
    first_rays.at[face] = max(uint(wanted + to_unit(uvec2(shard.name)).x), 1);
}
