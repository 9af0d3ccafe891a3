// FLIP's colour spaces.

// From linear Rec. 709 to XYZ, divided by the D65 white so that white is (1, 1, 1). Column by column.
const mat3 RGB_TO_XYZ = mat3(
    0.433895389, 0.212636822, 0.017752423,
    0.376242373, 0.715182982, 0.109465629,
    0.189862239, 0.072180196, 0.872781948);

// YyCxCz without its factors and offset, which filtering leaves alone.
vec3 to_opponent(vec3 rgb) {
    vec3 xyz = RGB_TO_XYZ * rgb;
    return vec3(xyz.y, xyz.x - xyz.y, xyz.y - xyz.z);
}

vec3 from_opponent(vec3 opponent) {
    return inverse(RGB_TO_XYZ) * vec3(opponent.x + opponent.y, opponent.x, opponent.x - opponent.z);
}

// CIE L*a*b*, with chroma that fades in the dark (the Hunt effect).
vec3 to_hunt_lab(vec3 rgb) {
    const float KNEE = 6.0 / 29.0;
    vec3 xyz = RGB_TO_XYZ * rgb;
    vec3 line = xyz / (3.0 * KNEE * KNEE) + 4.0 / 29.0;
    vec3 f = mix(line, pow(xyz, vec3(1.0 / 3.0)), greaterThan(xyz, vec3(KNEE * KNEE * KNEE)));
    float lightness = 116.0 * f.y - 16.0;
    return vec3(lightness, 0.01 * lightness * vec2(500.0 * (f.x - f.y), 200.0 * (f.y - f.z)));
}
