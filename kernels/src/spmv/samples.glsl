// Where a row's samples lie. Rows are interleaved in bands, so that a thread per row reads whole cache lines.

// A sample at or above this names no column. Its producer may use the values above to say why.
const uint NO_COLUMN = 0xFFFFFF00u;

uint sample_slot(uint row, uint number) {
    return (row / BAND * samples_per_row + number) * BAND + row % BAND;
}
