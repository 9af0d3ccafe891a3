// The finest volume's probes as balls, in front of `gi`.

#include "methods/ddgi/lookup.glsl"
#include "view/pixels.glsl"

// In spacings.
const float RADIUS = 0.08, STEP = 0.25;

void run(uint index) {
    uint pixel;
    if (!locate_pixel(index, pixel)) return;
    Volume volume = volumes[VOLUMES - 1];
    Pixel seen = gbuffer.at[pixel];
    vec3 origin, direction, color = gi.at[pixel];
    camera_ray(index, origin, direction);

    // In spacings, from where the ray first can meet the volume.
    vec3 start = place_in(volume, origin);
    float diagonal = length(vec3(volume.size)), skipped = max(length(start) - diagonal, 0.0);
    float end = min(sees_surface(seen) ? seen.distance / volume.spacing : 1e30, skipped + 2.0 * diagonal);
    for (uint i = 0; skipped + i * STEP < end && i * STEP < 2.0 * diagonal; i++) {
        ivec3 cell = ivec3(round(start + direction * (skipped + i * STEP)));
        if (any(lessThan(cell, ivec3(0))) || any(greaterThanEqual(cell, volume.size))) continue;
        uint slot = slot_of(volume, (cell + volume.first_cell) % volume.size);
        Probe probe = probes.at[slot];
        vec3 centre = place_in(volume, probe.position) - start, aside = centre - direction * dot(centre, direction);
        // Probes that cast no rays are many, so they are drawn smaller.
        float radius = probe.state == LIT ? RADIUS : RADIUS / 3.0, squared_depth = radius * radius - dot(aside, aside);
        float distance = dot(centre, direction) - sqrt(max(squared_depth, 0.0));
        if (squared_depth < 0.0 || distance < 0.0 || distance > end) continue;

        // Marks take the brightness of what is behind them, so that they suit any exposure.
        vec3 mark = (probe.state == OFF ? vec3(4.0, 0.0, 0.0) : vec3(0.0, 0.5, 4.0)) * max_of(color);
        color = probe.state == LIT ? tile_light(slot, direction * distance - centre, true) : mark;
        break;
    }
    image.at[pixel] = color;
}
