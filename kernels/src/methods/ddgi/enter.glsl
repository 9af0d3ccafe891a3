// Lists the slots whose cell has just entered their volume, and puts their probes on the grid.

#include "methods/ddgi/probes.glsl"

void run(uint slot) {
    uint level = 0;
    while (level + 1 < VOLUMES && slot >= volumes[level + 1].first_slot) level++;
    Volume volume = volumes[level];
    int index = int(slot - volume.first_slot);
    ivec3 size = volume.size, wrapped = ivec3(index % size.x, index / size.x % size.y, index / (size.x * size.y));
    ivec3 cell = volume.first_cell + (wrapped + size - volume.first_cell % size) % size;
    if (probes.at[slot].state != NEW && records.at[slot].cell == cell) return;

    probes.at[slot] = Probe(volume.origin + vec3(cell) * volume.spacing, NEW);
    records.at[slot] = Record(cell, level, 0, 0);
    add_to_list(slot);
}
