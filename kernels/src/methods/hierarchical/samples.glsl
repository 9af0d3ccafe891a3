// Rays from points spread evenly over both faces of every shard. A face is twice its shard's index, plus one behind.

// A patch has one value, in which a normal map would only be noise.
#define IGNORES_NORMAL_MAPS

#include "maths/random.glsl"
#include "methods/hierarchical/nodes.glsl"
#include "world/trace.glsl"

// Under `pbr` a pixel's shading normal is bent by its map, so there the triangle's own decides.
uint side_of(Surface surface) {
    return nearest_face(PBR != 0 ? surface.face_normal : surface.bsdf.normal);
}

Node patch_of(Surface surface) {
    return patch_at(fine_place(surface.position), side_of(surface));
}

// False where the surface is cut out.
bool surface_on(uint face, vec2 u, out Surface surface) {
    Shard shard = shards_at(face / 2);
    if (u.x + u.y > 1.0) u = 1.0 - u;
    vec2 others = shard.a + (shard.b - shard.a) * u.x + (shard.c - shard.a) * u.y;
    vec3 weights = vec3(1.0 - others.x - others.y, others);
    vec3 front = front_normal(corners_of(triangles_at(shard.triangle)));
    surface = surface_at(shard.triangle, weights, face % 2 == 0 ? -front : front);
    return !is_cut_out(shard.triangle, weights);
}

#ifdef STREAM
struct Sample {
    uint face;
    Surface origin;
    vec3 direction;
    // Random, and the same in whatever order the shards were made. The first, which picks among lights, is spread evenly.
    uvec4 bits;
};

// Every stream has the same points, in the same order, and its own directions.
bool sample_at(uint ray, out Sample drawn) {
    uint face = 0, last = face_count - 1;
    while (face < last) {
        uint middle = (face + last + 1) / 2;
        if (first_rays_at(middle) <= ray) face = middle; else last = middle - 1;
    }
    uint number = ray - first_rays_at(face), name = shards_at(face / 2).name + face % 2;
    uvec4 shift = uvec4(hash(uvec4(name, seed, 0, 0)).xy, hash(uvec4(name, seed, STREAM, 1)).xy);
    vec4 u = to_unit(number * R4_STEPS + shift);
    drawn.face = face;
    drawn.bits = hash(uvec4(name, seed, STREAM + 2, number));
    drawn.bits.x = number * GOLDEN_STEP + hash(uvec4(name, seed, STREAM, 2)).x;
    bool is_solid = surface_on(face, u.xy, drawn.origin);
    drawn.direction = cosine_direction(drawn.origin.bsdf.normal, u.zw);
    return is_solid;
}
#endif
