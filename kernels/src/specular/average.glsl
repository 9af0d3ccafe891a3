// Moves each voxel that is in view towards the mean vote of its pixels. The others keep what they have.

#include "specular/writeback.glsl"

void run(uint solid) {
    Votes sums = votes.at[solid];
    if (sums.pixels == 0) return;
    vec3 mean = vec3(u64vec3(sums.red, sums.green, sums.blue)) / (float(sums.pixels) * VOTE_UNIT);
    write_value(solid, mix(mean, written_value(solid), writeback_history));
    votes.at[solid] = Votes(0, 0, 0, 0);
}
