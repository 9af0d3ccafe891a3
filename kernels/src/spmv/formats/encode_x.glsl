// Rounds x to the form that the packed product gathers.

#include "spmv/store_x.glsl"

void run(uint row) {
    store_x(row, exact.at[row].rgb);
}
