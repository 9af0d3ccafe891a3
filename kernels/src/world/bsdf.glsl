// Reflection: Lambert, and with PBR a GGX lobe on top. Each reflectance includes the light's cosine.

#include "maths/ggx.glsl"
#include "maths/packing.glsl"

Bsdf lambert(vec3 normal, vec3 albedo) {
    return Bsdf(normal, normal, albedo, Lobe(vec3(0.0), 1.0, vec3(0.0), vec3(0.0)));
}

// The share of uniform light that both parts reflect.
vec3 total_albedo(Bsdf bsdf) {
    return bsdf.albedo + bsdf.lobe.albedo;
}

#if PBR
float view_cosine(Bsdf bsdf) {
    return clamp(dot(bsdf.normal, bsdf.to_viewer), 1e-4, 1.0);
}

vec2 lobe_albedo_factors(float cosine, float roughness) {
    vec2 place = vec2(sqrt(cosine), roughness) * (TABLE_SIDE - 1);
    uvec2 first = min(uvec2(place), TABLE_SIDE - 2);
    vec2 fraction = place - vec2(first);
    uint entry = first.y * TABLE_SIDE + first.x;
    return mix(mix(lobe_albedos.at[entry], lobe_albedos.at[entry + 1], fraction.x),
               mix(lobe_albedos.at[entry + TABLE_SIDE], lobe_albedos.at[entry + TABLE_SIDE + 1], fraction.x), fraction.y);
}

// glTF's blend of a coated dielectric and a metal, made to conserve energy. The lobes are scaled up for the
// light that bounces between facets (Turquin, 2019), and the Lambert part gets what the coat lets through.
Bsdf metallic_roughness(vec3 normal, vec3 to_viewer, vec3 color, float metallic, float roughness) {
    const float coat = 0.04;
    Bsdf bsdf;
    // A shading normal can face away from the viewer, where the model means nothing.
    bsdf.normal = normalize(normal + to_viewer * max(0.02 - dot(normal, to_viewer), 0.0));
    bsdf.to_viewer = to_viewer;
    vec2 factors = lobe_albedo_factors(view_cosine(bsdf), roughness);
    float lost = 1.0 / (factors.x + factors.y) - 1.0;
    float coat_scale = 1.0 + coat * lost;
    vec3 metal_scale = 1.0 + color * lost;
    vec3 facing = mix(vec3(coat * coat_scale), color * metal_scale, metallic);
    vec3 grazing = mix(vec3(coat_scale), metal_scale, metallic);
    bsdf.lobe = Lobe(facing, ggx_alpha(roughness), grazing, facing * factors.x + grazing * factors.y);
    bsdf.albedo = color * (1.0 - metallic) * max(1.0 - (coat * factors.x + factors.y) * coat_scale, 0.0);
    return bsdf;
}

// Per solid angle, of `ggx_direction`.
float lobe_density(Bsdf bsdf, vec3 direction) {
    vec3 half_vector = normalize(direction + bsdf.to_viewer);
    return ggx_distribution(bsdf.normal, half_vector, bsdf.lobe.alpha) * ggx_visible(view_cosine(bsdf), bsdf.lobe.alpha);
}

// The lobe's reflectance over that density.
vec3 lobe_weight(Bsdf bsdf, vec3 direction) {
    vec3 fresnel = mix(bsdf.lobe.facing, bsdf.lobe.grazing, schlick_weight(0.5 * length(direction + bsdf.to_viewer)));
    return fresnel * ggx_unshadowed(view_cosine(bsdf), dot(bsdf.normal, direction), bsdf.lobe.alpha);
}

// How often to sample the lobe. A faint one still gets its share, since it may mirror something bright.
float lobe_chance(Bsdf bsdf) {
    return max(sum_of(bsdf.lobe.albedo) / max(sum_of(total_albedo(bsdf)), 1e-12), 0.15);
}
#endif

// The Lambert part's (column 0) and the lobe's (column 1), for a direction above the surface.
mat2x3 reflectances(Bsdf bsdf, vec3 direction) {
    vec3 specular = vec3(0.0);
#if PBR
    specular = lobe_weight(bsdf, direction) * lobe_density(bsdf, direction);
#endif
    return mat2x3(bsdf.albedo * dot(bsdf.normal, direction) / PI, specular);
}

vec3 reflectance(Bsdf bsdf, vec3 direction) {
    return reflectances(bsdf, direction) * vec2(1.0);
}

// Per solid angle, of `bsdf_direction`, for a direction above the surface.
float bsdf_density(Bsdf bsdf, vec3 direction) {
    float density = dot(bsdf.normal, direction) / PI;
#if PBR
    density = mix(density, lobe_density(bsdf, direction), lobe_chance(bsdf));
#endif
    return density;
}

// The result can point below the surface, where nothing is reflected.
vec3 bsdf_direction(Bsdf bsdf, vec3 u) {
#if PBR
    if (u.z < lobe_chance(bsdf)) return ggx_direction(bsdf.normal, bsdf.to_viewer, bsdf.lobe.alpha, u.xy);
#endif
    return cosine_direction(bsdf.normal, u.xy);
}
