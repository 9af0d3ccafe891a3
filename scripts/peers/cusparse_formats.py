"""An exported matrix in each of cuSPARSE's formats, for cusparse.py."""

from collections.abc import Iterator
from ctypes import c_int64, c_void_p
from dataclasses import dataclass
from pathlib import Path

import cupy
import numpy as np
from cusparse_library import (
    BASE_ZERO,
    DTYPES,
    INDEX_32,
    ROW_MAJOR,
    VALUE_TYPES,
    Array,
    Library,
    pointer,
)

SLICE_ROWS = (32, 128)
MAX_PADDING = 4
MAX_BLOCK = 8


@dataclass
class Stored:
    """A matrix in one format, as the arguments of the function that describes it."""

    format: str
    note: str
    function: str
    sizes: tuple[int, ...]
    indices: tuple[Array, Array]
    values: Array

    def describe(self, library: Library, precision: str) -> c_void_p:
        types = [INDEX_32] * (1 if self.format == "COO" else 2) + [
            BASE_ZERO,
            VALUE_TYPES[precision],
        ]
        order = [ROW_MAJOR] if self.format == "BSR" else []
        arrays = map(pointer, (*self.indices, self.values))
        return library.create(
            self.function, *map(c_int64, self.sizes), *arrays, *types, *order
        )

    def bytes(self) -> int:
        return sum(int(array.nbytes) for array in (*self.indices, self.values))


class Matrix:
    def __init__(self, file: Path) -> None:
        with np.load(file) as arrays:
            self.hash: str = arrays["matrix_hash"].item().decode()
            self.rows, self.cols = map(int, arrays["shape"])
            self.starts = cupy.asarray(arrays["indptr"], dtype=np.int32)
            self.columns = cupy.asarray(arrays["indices"], dtype=np.int32)
            self.values = cupy.asarray(arrays["data"], dtype=np.float64)
        self.lengths = self.starts[1:] - self.starts[:-1]
        entries = cupy.arange(self.columns.size, dtype=np.int32)
        self.entry_rows = (
            cupy.searchsorted(self.starts, entries, side="right") - 1
        ).astype(np.int32)
        self.places = entries - self.starts[self.entry_rows]
        # Three vectors as gibench's are: in [0.5, 1), and exact in either precision.
        self.x = cupy.asarray(
            np.random.default_rng(1).uniform(0.5, 1, (3, self.cols)).astype(np.float32)
        )
        sums = (
            cupy.bincount(self.entry_rows, self.values * x[self.columns], self.rows)
            for x in self.x
        )
        self.y = cupy.stack(list(sums))

    def formats(self, precision: str) -> Iterator[Stored]:
        values = self.values.astype(DTYPES[precision])
        sizes = (self.rows, self.cols, values.size)
        yield Stored("CSR", "", "CreateCsr", sizes, (self.starts, self.columns), values)
        yield Stored(
            "COO", "", "CreateCoo", sizes, (self.entry_rows, self.columns), values
        )
        yield self.by_columns(values)
        for slice_rows in SLICE_ROWS:
            yield from self.sliced(values, slice_rows)
        for block in range(2, MAX_BLOCK + 1):
            yield from self.blocked(values, block)

    def by_columns(self, values: Array) -> Stored:
        order = cupy.argsort(self.columns)
        columns = cupy.arange(self.cols + 1, dtype=np.int32)
        starts = cupy.searchsorted(self.columns[order], columns).astype(np.int32)
        sizes = (self.rows, self.cols, values.size)
        indices = (starts, self.entry_rows[order])
        return Stored("CSC", ", as CSC", "CreateCsc", sizes, indices, values[order])

    def sliced(self, values: Array, height: int) -> Iterator[Stored]:
        lengths = np.pad(
            cupy.asnumpy(self.lengths).astype(np.int64), (0, -self.rows % height)
        )
        offsets = np.concatenate(
            [[0], lengths.reshape(-1, height).max(axis=1).cumsum() * height]
        )
        padded = int(offsets[-1])
        if padded > min(MAX_PADDING * values.size, np.iinfo(np.int32).max):
            return
        starts = cupy.asarray(offsets, dtype=np.int32)
        places = (
            starts[self.entry_rows // height]
            + self.places * height
            + self.entry_rows % height
        )
        columns, stored = (
            cupy.full(padded, -1, np.int32),
            cupy.zeros(padded, values.dtype),
        )
        columns[places], stored[places] = self.columns, values
        sizes = (self.rows, self.cols, values.size, padded, height)
        yield Stored(
            "SELL",
            f", slices of {height}",
            "CreateSlicedEll",
            sizes,
            (starts, columns),
            stored,
        )

    def blocked(self, values: Array, side: int) -> Iterator[Stored]:
        """Only if the matrix consists of full blocks."""
        if self.rows % side or self.cols % side:
            return
        lengths = cupy.asnumpy(self.lengths).reshape(-1, side)
        if (lengths % side).any() or (lengths != lengths[:, :1]).any():
            return
        starts = self.starts[::side] // side**2
        blocks = starts[self.entry_rows // side] + self.places // side
        columns, stored = (
            cupy.zeros(values.size // side**2, np.int32),
            cupy.zeros_like(values),
        )
        columns[blocks] = self.columns // side
        if (columns[blocks] * side + self.places % side != self.columns).any():
            return
        stored[(blocks * side + self.entry_rows % side) * side + self.places % side] = (
            values
        )
        sizes = (self.rows // side, self.cols // side, columns.size, side, side)
        yield Stored(
            "BSR", f", blocks of {side}", "CreateBsr", sizes, (starts, columns), stored
        )
