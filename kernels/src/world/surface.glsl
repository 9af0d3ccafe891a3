// What lies at a point of a triangle. `weights` are the barycentric coordinates of its three corners.

#include "world/bsdf.glsl"
#include "world/textures.glsl"

struct Surface {
    // Lifted off the triangle by more than rounding can undo, so that rays can start here.
    vec3 position;
    // This and the shading normal are on the viewer's side.
    vec3 face_normal;
    Bsdf bsdf;
    // Towards the viewer.
    vec3 emission;
    uint material;
};

#define INTERPOLATE(array, t, field, weights) \
    (array##_at(t.corners.x).field * weights.x + array##_at(t.corners.y).field * weights.y + array##_at(t.corners.z).field * weights.z)

mat3 corners_of(Triangle t) {
    return mat3(vertices_at(t.corners.x).position, vertices_at(t.corners.y).position, vertices_at(t.corners.z).position);
}

// The unit normal of a triangle's front, or zero if it has no area.
vec3 front_normal(mat3 corners) {
    vec3 n = cross(corners[1] - corners[0], corners[2] - corners[0]);
    // Scaled first, since the squared length of a tiny triangle's normal underflows.
    float largest = max_of(abs(n));
    return largest > 0.0 ? normalize(n / largest) : vec3(0.0);
}

vec4 base_color(Triangle t, vec3 weights) {
    vec4 color = materials_at(t.material).base_color;
#if HAS_VERTEX_COLORS
    color *= INTERPOLATE(vertices, t, color, weights);
#endif
#if HAS_COLOR_TEXTURES
    color *= sample_texture(materials_at(t.material).base_color_texture, INTERPOLATE(vertices, t, uv, weights), true);
#endif
    return color;
}

bool is_cut_out(uint triangle, vec3 weights) {
#if HAS_MASKS
    Triangle t = triangles_at(triangle);
    float cutoff = materials_at(t.material).alpha_cutoff;
    // Read whatever the cutoff is, so that these loads need not wait for that one.
    float alpha = base_color(t, weights).a;
    return cutoff > 0.0 && alpha < cutoff;
#else
    return false;
#endif
}

#if PBR
// The normal of a triangle's front as its normal map bends it. Without tangents in the file, the triangle's
// own texture axes serve.
vec3 mapped_normal(Triangle t, vec3 weights, vec3 normal) {
    uvec4 image = materials_at(t.material).normal_texture;
    if (image.y == 0) return normal;
    vec4 tangent = INTERPOLATE(details, t, tangent, weights);
    if (tangent.w == 0.0) {
        mat3 corners = corners_of(t);
        vec2 first = details_at(t.corners.x).normal_uv;
        vec2 b = details_at(t.corners.y).normal_uv - first, c = details_at(t.corners.z).normal_uv - first;
        // glTF's v runs down the image, and a map's green runs up.
        float winding = sign(b.x * c.y - b.y * c.x);
        tangent = vec4(((corners[1] - corners[0]) * c.y - (corners[2] - corners[0]) * b.y) * winding, -winding);
    }
    vec3 across = tangent.xyz - normal * dot(normal, tangent.xyz);
    if (!(dot(across, across) > 1e-30)) return normal;
    across = normalize(across);
    vec3 bend = 2.0 * sample_texture(image, INTERPOLATE(details, t, normal_uv, weights), false).xyz - 1.0;
    bend = vec3(bend.xy * materials_at(t.material).normal_scale, max(bend.z, 1e-3));
    return normalize(mat3(across, cross(normal, across) * sign(tangent.w), normal) * bend);
}

Bsdf glossy_bsdf(Triangle t, vec3 weights, vec3 normal, bool is_front, vec3 to_viewer) {
    vec2 finish = vec2(materials_at(t.material).metallic, materials_at(t.material).roughness);
#if HAS_DETAILS
    vec2 uv = INTERPOLATE(details, t, metallic_roughness_uv, weights);
    finish *= sample_texture(materials_at(t.material).metallic_roughness_texture, uv, false).bg;
#ifndef IGNORES_NORMAL_MAPS
    float side = is_front ? 1.0 : -1.0;
    normal = side * mapped_normal(t, weights, side * normal);
#endif
#endif
    return metallic_roughness(normal, normalize(to_viewer), base_color(t, weights).rgb, finish.x, finish.y);
}
#endif

// The side of the triangle that something travelling along `direction` meets.
Surface surface_at(uint triangle, vec3 weights, vec3 direction) {
    Triangle t = triangles_at(triangle);
    mat3 corners = corners_of(t);
    vec3 front = front_normal(corners);
    bool is_front = dot(front, direction) < 0.0;

    Surface surface;
    surface.material = t.material;
    surface.face_normal = is_front ? front : -front;
    vec3 smooth_normal = INTERPOLATE(vertices, t, normal, weights);
    float agreement = dot(smooth_normal, surface.face_normal);
    vec3 normal = abs(agreement) > 1e-4 ? normalize(smooth_normal) * sign(agreement) : surface.face_normal;

    // Rounding grows with the corners' coordinates. The pull to the centre keeps a point on an edge
    // from falling behind the wall that meets this triangle there.
    vec3 reach = max(abs(corners[0]), max(abs(corners[1]), abs(corners[2])));
    float lift = 3e-6 * dot(abs(front), reach) + 1e-6 * max_of(reach);
    vec3 inner = mix(weights, vec3(1.0 / 3.0), 2e-6);
    surface.position = corners[0] + (corners[1] - corners[0]) * inner.y + (corners[2] - corners[0]) * inner.z;
    surface.position += surface.face_normal * lift;

#if PBR
    surface.bsdf = glossy_bsdf(t, weights, normal, is_front, -direction);
#else
    surface.bsdf = lambert(normal, base_color(t, weights).rgb);
#endif
    surface.emission = vec3(0.0);
#if HAS_EMITTERS
    if (is_front || materials_at(t.material).emits_behind != 0) surface.emission = materials_at(t.material).emission * light_scale;
#if HAS_EMISSION_TEXTURES
    surface.emission *= sample_texture(materials_at(t.material).emission_texture, INTERPOLATE(vertices, t, emission_uv, weights), true).rgb;
#endif
#endif
    return surface;
}
