// All ones is a NaN in either precision.

void run(uint index) {
    words.at[index] = 0xFFFFFFFFu;
}
