// FLIP's filters along one axis, in transposed form: each new pixel adds its share to all the results
// that it is part of, and the same multiply-add moves them one place nearer to completion at index 0.

#include "metrics/lines.glsl"

const float achromatic[] = ACHROMATIC, red_green[] = RED_GREEN;
const float blue_yellow_wide[] = BLUE_YELLOW_WIDE, blue_yellow_narrow[] = BLUE_YELLOW_NARROW;
const float smoothing[] = SMOOTH, edge[] = EDGE, point[] = POINT;
const int TAPS = achromatic.length(), RADIUS = TAPS / 2;

// The last of each stays zero.
vec4 colors[TAPS + 1], features[TAPS + 1];

void clear_window() {
    [[unroll]] for (int tap = 0; tap <= TAPS; tap++) colors[tap] = features[tap] = vec4(0.0);
}

vec4 color_weights(int tap) {
    return vec4(achromatic[tap], red_green[tap], blue_yellow_wide[tap], blue_yellow_narrow[tap]);
}

// The position of the pixel that completes the result at `position`. The border pixels repeat outwards.
int leading(int position) {
    return clamp(position + RADIUS, 0, int(line_length) - 1);
}
