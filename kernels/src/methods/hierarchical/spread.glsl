// Links each patch to the eight receiving clusters around it, with the weight of its own far rays between them.

#include "methods/hierarchical/claim.glsl"

void run(uint slot) {
    uint far = tallies.at[slot].far;
    if (far == 0) return;
    Node member = node_of(node_keys.at[slot]), cluster = cluster_of(member, slot, RECEIVER, member.level + receiver_levels);
    vec3 place = (vec3(member.cell) + 0.5) / float(1 << receiver_levels) - 0.5;
    if (smooth_clusters == 0) place = vec3(cluster.cell);

    uint slots[8];
    float weights[8], total = 0.0;
    for (uint corner = 0; corner < 8; corner++) {
        cluster.cell = ivec3(floor(place)) + corner_offset(corner);
        slots[corner] = find_node(cluster);
        weights[corner] = slots[corner] == NO_SLOT ? 0.0 : trilinear_weight(corner, fract(place)) * float(tallies.at[slots[corner]].rays);
        total += weights[corner];
    }
    for (uint corner = 0; corner < 8 && total > 0.0; corner++) {
        add_link(slot, slots[corner], uint(float(RAY_WEIGHT * far) * weights[corner] / total + 0.5));
    }
}
