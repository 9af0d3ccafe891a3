// The types of a product. Unless the pass says otherwise, it is radiosity's: RGB in single precision.

#ifndef DOUBLE
#define DOUBLE 0
#define RGB 1
#endif

#if DOUBLE
#define Real double
#define Real3 dvec3
#define Real4 dvec4
#else
#define Real float
#define Real3 vec3
#define Real4 vec4
#endif

#if RGB
#define Sum Real3
Sum load_x(uint column) { return x.at[column].rgb; }
void store_y(uint row, Sum sum) { y.at[row] = Real4(sum, 0.0); }
#else
#define Sum Real
Sum load_x(uint column) { return x.at[column]; }
void store_y(uint row, Sum sum) { y.at[row] = sum; }
#endif
