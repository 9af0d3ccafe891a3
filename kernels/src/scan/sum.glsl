// Sums each run of counts. Sums saturate, so that the host can see an overflow.

void run(uint index) {
    uint sum = 0;
    for (uint i = index * RUN; i < min(index * RUN + RUN, count); i++) sum += min(counts.at[i], ~sum);
    sums.at[index] = sum;
}
