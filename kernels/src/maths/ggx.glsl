// The GGX microfacet model with height-correlated Smith masking: Heitz, "Understanding the Masking-Shadowing
// Function in Microfacet-Based BRDFs" (2014).

#include "maths/sampling.glsl"

// Below this a lobe is narrower than a packed normal can aim.
float ggx_alpha(float roughness) {
    return max(roughness * roughness, 0.002);
}

// Written with the sine, since 1 - cos^2 has no precision left at a narrow lobe's peak.
float ggx_distribution(vec3 normal, vec3 half_vector, float alpha) {
    vec3 sine = cross(normal, half_vector);
    float cosine = dot(normal, half_vector);
    float spread = dot(sine, sine) / alpha + cosine * cosine * alpha;
    return 1.0 / (PI * spread * spread);
}

// cos (1 + 2 Lambda), of which both masking terms are made.
float smith_root(float cosine, float alpha) {
    return sqrt(mix(cosine * cosine, 1.0, alpha * alpha));
}

// G1 / (4 cos): times the distribution, this is the density of `ggx_direction`.
float ggx_visible(float view_cosine, float alpha) {
    return 0.5 / (view_cosine + smith_root(view_cosine, alpha));
}

// G2 / G1: the share of the light reflected by visible facets that no other facet shadows.
float ggx_unshadowed(float view_cosine, float light_cosine, float alpha) {
    float view_root = smith_root(view_cosine, alpha);
    light_cosine = max(light_cosine, 0.0);
    return light_cosine * (view_cosine + view_root) / (light_cosine * view_root + view_cosine * smith_root(light_cosine, alpha));
}

float schlick_weight(float cosine) {
    float rest = clamp(1.0 - cosine, 0.0, 1.0);
    return rest * rest * rest * rest * rest;
}

// Reflects off a visible facet: Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical Caps" (2023).
// The result can point below the surface.
vec3 ggx_direction(vec3 normal, vec3 to_viewer, float alpha, vec2 u) {
    mat3 basis = basis_around(normal);
    vec3 stretch = vec3(alpha, alpha, 1.0);
    vec3 view = normalize((to_viewer * basis) * stretch);
    vec3 facet = (view + on_sphere(mix(1.0, -view.z, u.x), u.y)) * stretch;
    return reflect(-to_viewer, normalize(basis * facet));
}
