// A GGX lobe's albedo is facing * x + grazing * y. This integrates x and y for one cosine and roughness.

#include "maths/ggx.glsl"
#include "maths/random.glsl"

const uint SAMPLES = 1024;

void run(uint index) {
    // Entries are evenly spaced in the cosine's root, since the albedo changes fastest at grazing angles.
    vec2 place = vec2(index % TABLE_SIDE, index / TABLE_SIDE) / (TABLE_SIDE - 1);
    float cosine = max(place.x * place.x, 1e-4), alpha = ggx_alpha(place.y);
    vec3 to_viewer = on_sphere(cosine, 0.0);
    vec2 sum = vec2(0.0);
    for (uint i = 0; i < SAMPLES; i++) {
        vec2 u = vec2((float(i) + 0.5) / SAMPLES, to_unit(uvec2(bitfieldReverse(i))).x);
        vec3 direction = ggx_direction(vec3(0.0, 0.0, 1.0), to_viewer, alpha, u);
        float grazing = schlick_weight(0.5 * length(direction + to_viewer));
        sum += vec2(1.0 - grazing, grazing) * ggx_unshadowed(cosine, direction.z, alpha);
    }
    lobe_albedos.at[index] = sum / SAMPLES;
}
