// Draws one light's shadow map, with a ray through each texel's centre.

#include "world/shadow_faces.glsl"
#include "world/trace.glsl"

void run(uint index) {
    Light light = lights.at[light_index];
    uint face = index / (map_size * map_size);
    ivec2 texel = ivec2(index % map_size, index / map_size % map_size);
    vec2 across = ((2.0 * vec2(texel) + 1.0) / float(map_size) - 1.0) * light.half_side;

    mat3 basis = face_basis(light, face);
    vec3 origin = light.is_sun != 0 ? light.position + basis * vec3(across, 0.0) : light.position;
    vec3 direction = light.is_sun != 0 ? basis[2] : normalize(basis * vec3(across, 1.0));
    shadow_maps.at[map_texel(light, face, texel)] = trace(origin, direction).distance * dot(direction, basis[2]);
}
