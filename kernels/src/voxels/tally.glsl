// Sums the fragments on the winner's side of each voxel, in fixed point so that their order does not matter.

#define NEEDS_COVERAGE
#include "voxels/fragments.glsl"

#define ADD(field, value) atomicAdd(tallies.at[solid].field, uint64_t(int64_t((value) * FIXED_POINT_ONE)))

void visit(Fragment fragment) {
    uint solid = reverse_map.at[voxel_index(fragment.cell)];
    uint winner = uint(tallies.at[solid].winner);
    Surface surface = fragment.surface;
    if (winner == fragment.triangle) solids.at[solid].position = surface.position;

    float agreement = dot(surface.face_normal, front_normal(corners_of(triangles.at[winner])));
    if (materials.at[surface.material].emits_behind != 0 && agreement < 0.0) {
        agreement = -agreement;
        surface.bsdf.normal = -surface.bsdf.normal;
    }
    if (agreement < 0.1) return;

    // The floor keeps a voxel that holds only specks from summing to nothing.
    float area = max(fragment.area, 1e-8);
    ADD(area, area);
    ADD(red, area * surface.bsdf.albedo.r); ADD(green, area * surface.bsdf.albedo.g); ADD(blue, area * surface.bsdf.albedo.b);
    ADD(normal_x, area * surface.bsdf.normal.x); ADD(normal_y, area * surface.bsdf.normal.y); ADD(normal_z, area * surface.bsdf.normal.z);
    // Weighted by coverage, an emitter keeps its power whether it spans many voxels or a part of one.
    vec3 emission = surface.emission / emission_unit * fragment.coverage;
    if (emission != vec3(0.0)) {
        ADD(emitted_red, emission.r); ADD(emitted_green, emission.g); ADD(emitted_blue, emission.b);
    }
}
