// What lies at a point of a triangle. `weights` are the barycentric coordinates of its three corners.

#include "maths/packing.glsl"
#include "world/textures.glsl"

struct Surface {
    // Lifted off the triangle by more than rounding can undo, so that rays can start here.
    vec3 position;
    // Both normals are on the viewer's side.
    vec3 normal;
    vec3 face_normal;
    vec3 albedo;
    // Towards the viewer.
    vec3 emission;
    uint material;
};

#define INTERPOLATE(t, field, weights) \
    (vertices.at[t.corners.x].field * weights.x + vertices.at[t.corners.y].field * weights.y + \
     vertices.at[t.corners.z].field * weights.z)

mat3 corners_of(Triangle t) {
    return mat3(vertices.at[t.corners.x].position, vertices.at[t.corners.y].position, vertices.at[t.corners.z].position);
}

// The unit normal of a triangle's front, or zero if it has no area.
vec3 front_normal(mat3 corners) {
    vec3 n = cross(corners[1] - corners[0], corners[2] - corners[0]);
    // Scaled first, since the squared length of a tiny triangle's normal underflows.
    float largest = max_of(abs(n));
    return largest > 0.0 ? normalize(n / largest) : vec3(0.0);
}

vec4 base_color(Triangle t, vec3 weights) {
    vec4 color = materials.at[t.material].base_color;
#if HAS_VERTEX_COLORS
    color *= INTERPOLATE(t, color, weights);
#endif
#if HAS_COLOR_TEXTURES
    color *= sample_texture(materials.at[t.material].base_color_texture, INTERPOLATE(t, uv, weights));
#endif
    return color;
}

bool is_cut_out(uint triangle, vec3 weights) {
#if HAS_MASKS
    Triangle t = triangles.at[triangle];
    float cutoff = materials.at[t.material].alpha_cutoff;
    return cutoff > 0.0 && base_color(t, weights).a < cutoff;
#else
    return false;
#endif
}

// The side of the triangle that something travelling along `direction` meets.
Surface surface_at(uint triangle, vec3 weights, vec3 direction) {
    Triangle t = triangles.at[triangle];
    mat3 corners = corners_of(t);
    vec3 front = front_normal(corners);
    bool is_front = dot(front, direction) < 0.0;

    Surface surface;
    surface.material = t.material;
    surface.face_normal = is_front ? front : -front;
    vec3 smooth_normal = INTERPOLATE(t, normal, weights);
    float agreement = dot(smooth_normal, surface.face_normal);
    surface.normal = abs(agreement) > 1e-4 ? normalize(smooth_normal) * sign(agreement) : surface.face_normal;

    // Rounding grows with the corners' coordinates. The pull to the centre keeps a point on an edge
    // from falling behind the wall that meets this triangle there.
    vec3 reach = max(abs(corners[0]), max(abs(corners[1]), abs(corners[2])));
    float lift = 3e-6 * dot(abs(front), reach) + 1e-6 * max_of(reach);
    vec3 inner = mix(weights, vec3(1.0 / 3.0), 2e-6);
    surface.position = corners[0] + (corners[1] - corners[0]) * inner.y + (corners[2] - corners[0]) * inner.z;
    surface.position += surface.face_normal * lift;

    surface.albedo = base_color(t, weights).rgb;
    surface.emission = vec3(0.0);
#if HAS_EMITTERS
    if (is_front || materials.at[t.material].emits_behind != 0) surface.emission = materials.at[t.material].emission;
#if HAS_EMISSION_TEXTURES
    surface.emission *= sample_texture(materials.at[t.material].emission_texture, INTERPOLATE(t, emission_uv, weights)).rgb;
#endif
#endif
    return surface;
}
