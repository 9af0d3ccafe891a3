// No work at all: its time is that of a barrier, a dispatch and a timestamp.

void run(uint index) {}
