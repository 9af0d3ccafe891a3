// The faces of a light's shadow map. Each stores depth along its own z axis.

#include "maths/packing.glsl"
#include "maths/sampling.glsl"

mat3 face_basis(Light light, uint face) {
    return basis_around(light.faces == 1 ? light.direction : face_direction(face));
}

uint map_texel(Light light, uint face, ivec2 texel) {
    texel = clamp(texel, 0, int(map_size) - 1);
    return ((light.first_face + face) * map_size + texel.y) * map_size + texel.x;
}

// Percentage-closer filtering (Reeves et al., 1987): a box three texels wide, interpolated bilinearly.
float filtered_visibility(Light light, vec3 position, vec3 normal, vec3 towards) {
    // Lifted until the surface's own plane lies behind the point at every tap.
    vec3 offset = position - light.position;
    float texel_size = 2.0 * light.half_side / float(map_size) * (light.is_sun != 0 ? 1.0 : length(offset));
    offset += normal * texel_size * (0.5 + 3.0 * length(cross(normal, towards)));

    uint face = light.faces == 1 ? 0 : nearest_face(offset);
    vec3 local = offset * face_basis(light, face);
    float half_side = light.half_side * (light.is_sun != 0 ? 1.0 : max(local.z, 1e-20));
    vec2 place = (clamp(local.xy / half_side, -1.0, 1.0) * 0.5 + 0.5) * float(map_size) - 0.5;
    float lit = 0.0;
    for (int i = 0; i < 16; i++) {
        ivec2 texel = ivec2(floor(place)) + ivec2(i % 4, i / 4) - 1;
        vec2 weights = min(2.0 - abs(vec2(texel) - place), 1.0);
        if (local.z <= shadow_maps.at[map_texel(light, face, texel)]) lit += weights.x * weights.y;
    }
    return lit / 9.0;
}
