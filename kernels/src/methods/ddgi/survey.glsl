// How far each new probe sees in each direction: negative to a back face.

#include "methods/ddgi/rays.glsl"
#include "world/trace.glsl"

void run(uint index) {
    uint entry, ray;
    if (!locate_ray(index, entry, ray)) return;
    vec3 direction = directions.at[ray];
    Hit hit = trace(probes.at[listed.at[entry]].position, direction);
    bool is_back = hit.triangle != NO_TRIANGLE && dot(front_normal(corners_of(triangles.at[hit.triangle])), direction) > 0.0;
    ray_distances.at[entry * RAYS + ray] = is_back ? -hit.distance : hit.distance;
}
