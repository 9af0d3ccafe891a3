// How far each side of each base cell can see, summed by area.

#include "methods/hierarchical/samples.glsl"

void run(uint index) {
    uint ray = first_thread + index;
    Sample drawn;
    if (!sample_at(ray, drawn)) return;
    ivec3 cell = ivec3(floor(to_grid(drawn.origin.position)));
    if (!in_grid(cell)) return;
    Hit hit = trace(drawn.origin.position, drawn.direction);

    uint rays = (drawn.face + 1 < face_count ? first_rays.at[drawn.face + 1] : ray_count) - first_rays.at[drawn.face];
    uint area = uint(shards.at[drawn.face / 2].area / float(rays) * SURVEY_UNIT) + 1;
    float octaves = log2(clamp(2.0 * hit.distance / grid.voxel_size, 1.0, 8.0 * max_of(vec3(grid.size))));
    uint place = 6 * voxel_index(cell) + side_of(drawn.origin);
    atomicAdd(surveys.at[place].area, area);
    // From a back face to a back face is the inside of a solid.
    if (drawn.face % 2 == 1 && meets_back(hit, drawn.direction)) return;
    atomicAdd(surveys.at[place].open_area, area);
    atomicAdd(surveys.at[place].octaves, uint(float(area) * octaves + to_unit(drawn.bits).x));
    ivec3 normal = ivec3(floor(float(area) * drawn.origin.bsdf.normal + to_unit(drawn.bits).yzw));
    for (uint i = 0; i < 3; i++) atomicAdd(surveys.at[place].normal[i], normal[i]);
}
