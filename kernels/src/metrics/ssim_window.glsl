// SSIM's window along one axis. Its elements are moments: the means of the two images' sum and
// difference in xy, and their variances in zw.

#include "metrics/lines.glsl"

const float weights[] = WEIGHTS;
const int TAPS = weights.length();

vec4 window[TAPS];

void clear_window() {
    [[unroll]] for (int tap = 0; tap < TAPS; tap++) window[tap] = vec4(0.0);
}

void slide_window(vec4 next) {
    [[unroll]] for (int tap = 1; tap < TAPS; tap++) window[tap - 1] = window[tap];
    window[TAPS - 1] = next;
}

// By the law of total variance. No large terms cancel, as they would in E[x^2] - E[x]^2.
vec4 window_moments() {
    vec4 total = vec4(0.0);
    [[unroll]] for (int tap = 0; tap < TAPS; tap++) total += weights[tap] * window[tap];
    [[unroll]] for (int tap = 0; tap < TAPS; tap++) {
        vec2 deviation = window[tap].xy - total.xy;
        total.zw += weights[tap] * deviation * deviation;
    }
    return total;
}
