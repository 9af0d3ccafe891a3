// Each thread sums the errors of every `thread_count`th pixel.

#include "metrics/display.glsl"

// Keeps the relative errors finite where the reference is black.
const float DARK_OFFSET = 0.01;

// A square that neither overflows nor vanishes, in one of three bins:
// Blue, "A Portable Fortran Program to Find the Euclidean Norm of a Vector" (1978).
vec3 binned_square(float value) {
    bool is_small = abs(value) < inversesqrt(BIN_SCALE), is_large = abs(value) > sqrt(BIN_SCALE);
    float scaled = value * (is_small ? BIN_SCALE : is_large ? 1.0 / BIN_SCALE : 1.0);
    return mix(vec3(0.0), vec3(scaled * scaled), bvec3(is_small, !is_small && !is_large, is_large));
}

void add(inout Sums total, float value, float expected) {
    // As integers, because a compiler may assume that no float is NaN.
    total.out_of_range += uint((floatBitsToUint(value) & 0x7fffffffu) > max_value_bits);

    float difference = value - expected;
    total.square += binned_square(difference);

    // `precise` keeps the exposure with each value. Factored out and squared, it could overflow.
    precise vec3 exposed = abs(vec3(difference, value, expected)) * exposure;
    total.relative_square += binned_square(exposed.x * inversesqrt(exposed.z * exposed.z + DARK_OFFSET));
    total.symmetric += exposed.x / (exposed.y + exposed.z + DARK_OFFSET);

    float display_difference = displayed_sum_and_difference(value, expected).y;
    total.display_square += display_difference * display_difference;
}

void run(uint index) {
    Sums total = Sums(vec3(0.0), vec3(0.0), 0.0, 0.0, 0);
    for (uint pixel = index; pixel < pixel_count; pixel += thread_count) {
        vec3 value = image.at[pixel], expected = reference.at[pixel];
        add(total, value.r, expected.r);
        add(total, value.g, expected.g);
        add(total, value.b, expected.b);
    }
    sums.at[index] = total;
}
