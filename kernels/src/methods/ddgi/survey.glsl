// How far each new probe sees in each direction: negative to a back face.

#include "methods/ddgi/rays.glsl"
#include "world/trace.glsl"

void run(uint index) {
    uint entry, ray;
    if (!locate_ray(index, entry, ray)) return;
    vec3 direction = directions.at[ray];
    Hit hit = trace(probes.at[listed.at[entry]].position, direction);
    ray_distances.at[entry * RAYS + ray] = meets_back(hit, direction) ? -hit.distance : hit.distance;
}
