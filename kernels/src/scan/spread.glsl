// Turns each run of counts into offsets, starting from the run's own offset.

void run(uint index) {
    uint offset = sums.at[index];
    for (uint i = index * RUN; i < min(index * RUN + RUN, count); i++) {
        uint items = counts.at[i];
        counts.at[i] = offset;
        offset += items;
    }
}
