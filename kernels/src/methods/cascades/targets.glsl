// The cascade-0 probes that take a pixel's rays: its own, the next level's where the two overlap, and the
// cache's at the first hit. Calls `visit`, which the including file defines, for each.

#include "methods/cascades/locate.glsl"
#include "view/pixels.glsl"

struct Target {
    ivec3 cell;
    uint kind;
    uint bounce;
    vec3 normal;
    float distance;
    uvec2 light;
};

void visit(uint index, Target target);

void run(uint index) {
    uint pixel;
    if (!locate_pixel(index, pixel)) return;
    Pixel seen = gbuffer.at[pixel];
    if (!sees_surface(seen)) return;
    Rays cast_rays = rays.at[pixel];

    float next_weight;
    uint level = level_at(seen.position, next_weight);
    vec3 normal = unpack_normal(seen.normal);
    for (uint i = 0; i <= uint(next_weight > 0.0); i++) {
        uint kind = kind_at(level + i, normal);
        visit(index, Target(cell_at(seen.position, kind), kind, 0, normal, cast_rays.distance, cast_rays.light));
    }
#if SECOND_RAY
    // A ray that reaches the sky has a distance beyond any scene.
    if (cast_rays.distance > 1e29) return;
    normal = unpack_normal(cast_rays.hit_normal);
    uint kind = cache_kind_at(cast_rays.hit_position, normal);
    visit(index, Target(cell_at(cast_rays.hit_position, kind), kind, 1, normal, cast_rays.second_distance, cast_rays.second_light));
#endif
}
