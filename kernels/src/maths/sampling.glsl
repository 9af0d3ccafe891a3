// Directions from pairs of uniform numbers.

const float PI = 3.14159265358979;

// An orthonormal basis whose third column is `n`: Duff et al., "Building an Orthonormal Basis, Revisited" (2017).
mat3 basis_around(vec3 n) {
    float s = n.z >= 0.0 ? 1.0 : -1.0;
    float a = -1.0 / (s + n.z);
    float b = n.x * n.y * a;
    return mat3(vec3(1.0 + s * n.x * n.x * a, s * b, -s * n.x), vec3(b, s + n.y * n.y * a, -n.y), n);
}

// The point of the unit sphere at a height along z and a number of turns around it.
vec3 on_sphere(float height, float turns) {
    // Vulkan bounds the error of sin and cos only between -pi and pi.
    float angle = 2.0 * PI * (turns - 0.5);
    return vec3(sqrt(max(1.0 - height * height, 0.0)) * vec2(cos(angle), sin(angle)), height);
}

// Division is not exact on every device, so a stratified `u.x` can be just above 1.
vec3 cosine_direction(vec3 normal, vec2 u) {
    return basis_around(normal) * on_sphere(sqrt(max(1.0 - u.x, 0.0)), u.y);
}
