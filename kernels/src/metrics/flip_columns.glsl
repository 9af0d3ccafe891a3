// Takes an image to FLIP's opponent colours at one exposure, and filters its columns.

#include "metrics/flip_color.glsl"
#include "metrics/flip_window.glsl"

// The tone curve is flat long before this, and its squares are still finite.
const float SATURATED = 1e9;

vec3 quadratic(vec3 terms, vec3 x) {
    return (terms.x * x + terms.y) * x + terms.z;
}

// The light that a screen would give, from 0 to 1.
vec3 on_screen(vec3 value) {
    if (is_linear != 0) {
        vec3 x = clamp(value * scale, -SATURATED, SATURATED);
        return clamp(quadratic(tone_numerator, x) / quadratic(tone_denominator, x), 0.0, 1.0);
    }
    // sRGB, IEC 61966-2-1.
    vec3 x = clamp(value, 0.0, 1.0);
    return mix(x / 12.92, pow((x + 0.055) / 1.055, vec3(2.4)), greaterThan(x, vec3(0.04045)));
}

void run(uint index) {
    Stretch stretch = stretch_of(index);
    clear_window();
    for (int y = stretch.first - 2 * RADIUS; y < stretch.end; y++) {
        vec3 opponent = to_opponent(on_screen(source.at[leading(y) * line_count + stretch.line]));
        [[unroll]] for (int tap = 0; tap < TAPS; tap++) {
            colors[tap] = colors[tap + 1] + color_weights(tap) * opponent.xyzz;
            features[tap].xyz = features[tap + 1].xyz + vec3(smoothing[tap], edge[tap], point[tap]) * opponent.x;
        }
        if (y < stretch.first) continue;
        half_filtered.at[y * line_count + stretch.line] = HalfFiltered(colors[0], vec4(features[0].xyz, 0.0));
    }
}
