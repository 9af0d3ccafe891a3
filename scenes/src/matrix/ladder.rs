//! The fixed matrices of `gibench spmv`: two from each generator.

/// Raised whenever a matrix below changes. A test holds the hashes of the small ones.
pub const VERSION: u32 = 1;

/// Each has at least 64 million entries: over four times a 60 MiB cache even at four bytes an entry.
pub const FULL: [&str; 8] = [
    "stencil:side=212,points=7",
    "stencil:side=136,points=27",
    // A solid with three unknowns a node, and a shell with six.
    "fem:nodes=320k,block=3,couplings=24,band=6k",
    "fem:nodes=160k,block=6,couplings=12,band=600",
    // A social graph with shuffled vertices, and a citation graph whose first vertices are cited most.
    "powerlaw:rows=4M,per_row=17,skew=2,scatter=1",
    "powerlaw:rows=2M,per_row=36,skew=1,scatter=0",
    "uniform:rows=4M,per_row=17",
    "uniform:rows=1M,per_row=68",
];

/// The same shapes with about a quarter of a million entries, for a CPU driver.
pub const SMALL: [&str; 8] = [
    "stencil:side=33,points=7",
    "stencil:side=22,points=27",
    "fem:nodes=1200,block=3,couplings=24,band=150",
    "fem:nodes=600,block=6,couplings=12,band=40",
    "powerlaw:rows=16k,per_row=17,skew=2,scatter=1",
    "powerlaw:rows=8k,per_row=36,skew=1,scatter=0",
    "uniform:rows=16k,per_row=17",
    "uniform:rows=4k,per_row=68",
];
