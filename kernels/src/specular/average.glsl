// Adds the mean vote of its pixels to the average of each voxel that is in view. The others keep what they have.

#include "specular/writeback.glsl"

void run(uint solid) {
    Votes sums = votes.at[solid];
    if (sums.pixels == 0) return;
    vec3 mean = vec3(u64vec3(sums.red, sums.green, sums.blue)) / (float(sums.pixels) * VOTE_UNIT);
    // Its first frames count equally. Fading in from black would be a change of its own, and needs a short history.
    float frames = written_frames(solid), kept = writeback_history;
    if (frames < MAX_COUNTED_FRAMES) kept = min(frames / (frames + 1.0), kept);
    write_value(solid, mix(mean, written_value(solid), kept), frames + 1.0);
    votes.at[solid] = Votes(0, 0, 0, 0);
}
