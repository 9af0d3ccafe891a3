// Copies the listed pixels.

void run(uint index) {
    picked.at[index] = source.at[pixels.at[index]];
}
