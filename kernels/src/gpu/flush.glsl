// Reads a buffer. The store never happens, but the compiler cannot know that.

void run(uint index) {
    if (words.at[index] == uvec4(0)) words.at[index] = uvec4(1);
}
