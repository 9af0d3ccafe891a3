// One step of a new probe's relocation or, after the last, its classification.

#include "methods/ddgi/probes.glsl"

// In spacings along each axis. Below a half, probes cannot change places.
const float MAX_OFFSET = 0.45;

void run(uint entry) {
    uint slot = listed.at[entry];
    Volume volume = volumes[records.at[slot].volume];
    vec3 home = volume.origin + vec3(records.at[slot].cell) * volume.spacing;
    vec3 offset = (probes.at[slot].position - home) / volume.spacing;

    // The nearest surface, and the nearest way out through a back face that the probe may take.
    vec4 nearest = vec4(0.0, 0.0, 0.0, 1e30), way_out = nearest;
    uint back_faces = 0;
    bool has_surface = false;
    for (uint ray = 0; ray < RAYS; ray++) {
        vec3 direction = directions.at[ray];
        float found = ray_distances.at[entry * RAYS + ray], distance = min(abs(found) / volume.spacing, 1e6);
        float reach = max_of(abs(offset + direction * distance));
        has_surface = has_surface || reach < 1.0;
        back_faces += uint(found < 0.0);
        if (distance < nearest.w) nearest = vec4(direction, distance);
        if (found < 0.0 && reach < MAX_OFFSET && distance < way_out.w) way_out = vec4(direction, distance);
    }
    bool is_buried = float(back_faces) > back_face_limit * RAYS;

    if (is_last_step != 0) {
        probes.at[slot].state = CLASSIFICATION == 0 ? WAKING : is_buried ? OFF : has_surface ? WAKING : ASLEEP;
        return;
    }
    if (is_buried) offset += way_out.xyz * (way_out.w + clearance);
    else offset -= nearest.xyz * max(clearance - nearest.w, 0.0);
    probes.at[slot].position = home + clamp(offset, -MAX_OFFSET, MAX_OFFSET) * volume.spacing;
}
