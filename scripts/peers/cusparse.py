#!/usr/bin/env python3
"""Times cuSPARSE on the matrices of a gibench run, and writes rows for `gibench import`.

Needs an NVIDIA GPU, and: pip install cupy-cuda13x (or cupy-cuda12x)
Tries the formats, algorithms and layouts in the tables below, after preprocessing and with
32-bit indices. As in gibench, a sample is the mean of a batch that the device runs without the host.
"""

import argparse
import contextlib
import csv
import json
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from ctypes import byref, c_int64, c_size_t, c_void_p
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import cast

import cupy
import numpy as np
from cusparse_formats import Matrix, Stored
from cusparse_library import (
    COLUMN_MAJOR,
    DTYPES,
    NON_TRANSPOSE,
    ROW_MAJOR,
    VALUE_TYPES,
    Array,
    Library,
    UnsupportedError,
    pointer,
)

Row = dict[str, object]


# From cusparse.h.
SPMV_ALGORITHMS = {
    "CSR": {"CSR_ALG1": 2, "CSR_ALG2": 3},
    "COO": {"COO_ALG1": 1, "COO_ALG2": 4},
    "SELL": {"SELL_ALG1": 5},
    "BSR": {"BSR_ALG1": 6},
}
SPMM_ALGORITHMS = {
    "CSR": {"CSR_ALG1": 4, "CSR_ALG2": 6, "CSR_ALG3": 12},
    "COO": {"COO_ALG1": 1, "COO_ALG2": 2, "COO_ALG3": 3, "COO_ALG4": 5},
    "SELL": {},
    "BSR": {"BSR_ALG1": 14},
}
# CSC has no algorithms of its own.
SPMV_ALGORITHMS["CSC"] = SPMV_ALGORITHMS["CSR"]
SPMM_ALGORITHMS["CSC"] = SPMM_ALGORITHMS["CSR"]
# Order, numbers in an element and vectors multiplied. Padding RGB to four may allow wider loads.
RGB_LAYOUTS = {
    "row-major": (ROW_MAJOR, 3, 3),
    "row-major, padded": (ROW_MAJOR, 4, 3),
    "row-major, 4 vectors": (ROW_MAJOR, 4, 4),
    "column-major": (COLUMN_MAJOR, 3, 3),
}
TOLERANCES = {"f32": 1e-4, "f64": 1e-12}
BATCH_MS, MAX_BATCH = 1.0, 32
SAMPLING_MS, MIN_SAMPLES, MAX_SAMPLES = 40.0, 10, 40


def sample(product: Callable[[], None]) -> list[float]:
    stream = cupy.cuda.get_current_stream()

    def times_ms(launch: Callable[[], None], count: int) -> list[float]:
        # The first launch keeps the device busy while the host queues the next ones.
        events = [cupy.cuda.Event() for _ in range(count + 1)]
        for event in events:
            launch()
            event.record(stream)
        stream.synchronize()
        return [
            float(cupy.cuda.get_elapsed_time(*events[index : index + 2]))
            for index in range(count)
        ]

    once_ms = min(times_ms(product, 2))
    batch = max(1, min(int(BATCH_MS / once_ms), MAX_BATCH))
    stream.begin_capture()
    try:
        for _ in range(batch):
            product()
    finally:
        graph = stream.end_capture()
    count = max(MIN_SAMPLES, min(int(SAMPLING_MS / (batch * once_ms)), MAX_SAMPLES))
    times_ms(lambda: graph.launch(stream), 2)
    return [ms / batch for ms in times_ms(lambda: graph.launch(stream), count)]


@dataclass
class Case:
    library: Library
    matrix: Matrix
    stored: Stored
    precision: str

    def measure(
        self,
        function: str,
        algorithm: int,
        pairs: list[tuple[c_void_p, c_void_p]],
        y: Array,
    ) -> Row:
        """Times one call for each pair of x and y. They fill `y`, which has one row for each vector."""
        library, descriptor = (
            self.library,
            self.stored.describe(self.library, self.precision),
        )
        one, zero = (np.array([number], DTYPES[self.precision]) for number in (1, 0))
        operations = [NON_TRANSPOSE] * (2 if function == "SpMM" else 1)
        start = (library.handle, *operations, c_void_p(one.ctypes.data), descriptor)
        end = (VALUE_TYPES[self.precision], algorithm)
        calls = [(*start, x, c_void_p(zero.ctypes.data), out, *end) for x, out in pairs]

        cupy.cuda.get_current_stream().synchronize()
        began, size = time.perf_counter(), c_size_t()
        library.call(f"{function}_bufferSize", *calls[0], byref(size))
        buffer = cupy.empty(max(size.value, 256), np.uint8)
        with contextlib.suppress(UnsupportedError):
            library.call(f"{function}_preprocess", *calls[0], pointer(buffer))
        cupy.cuda.get_current_stream().synchronize()
        convert_ms = 1e3 * (time.perf_counter() - began)

        def product() -> None:
            for arguments in calls:
                library.call(function, *arguments, pointer(buffer))

        # Not NaN, which an algorithm may multiply by its beta of zero.
        y[...] = 1e30
        samples_ms = sample(product)
        library.call("DestroySpMat", descriptor)
        expected = self.matrix.y[: len(y)]
        error = float(((y - expected) ** 2).sum() / (expected**2).sum()) ** 0.5
        if not error < TOLERANCES[self.precision]:
            raise RuntimeError(f"its product is wrong by {error:.3g}")
        vector_bytes = len(y) * (self.matrix.rows + self.matrix.cols) * y.itemsize
        return {
            "matrix_hash": self.matrix.hash,
            "precision": self.precision,
            "vectors": len(y),
            "samples_ms": samples_ms,
            "bytes": len(calls) * self.stored.bytes() + vector_bytes,
            "matrix_bytes": self.stored.bytes(),
            "rel_error": error,
            "convert_ms": convert_ms,
        }

    def spmv(self, algorithm: int, vectors: int) -> Row:
        dtype, value_type = DTYPES[self.precision], VALUE_TYPES[self.precision]
        # Each vector starts a cache line.
        x, y = (
            cupy.zeros((vectors, size + -size % 64), dtype)[:, :size]
            for size in self.sides()
        )
        x[...] = self.matrix.x[:vectors]

        def describe(vector: Array) -> c_void_p:
            return self.library.create(
                "CreateDnVec", c_int64(vector.size), pointer(vector), value_type
            )

        return self.measure(
            "SpMV",
            algorithm,
            [(describe(x[i]), describe(y[i])) for i in range(vectors)],
            y,
        )

    def spmm(self, algorithm: int, order: int, stride: int, count: int) -> Row:
        layout = "C" if order == ROW_MAJOR else "F"
        x, y = (
            cupy.ones((size, stride), DTYPES[self.precision], layout)
            for size in self.sides()
        )
        x[:, :3] = self.matrix.x.T

        def describe(array: Array) -> c_void_p:
            sizes = map(
                c_int64,
                (len(array), count, stride if order == ROW_MAJOR else len(array)),
            )
            return self.library.create(
                "CreateDnMat",
                *sizes,
                pointer(array),
                VALUE_TYPES[self.precision],
                order,
            )

        return self.measure("SpMM", algorithm, [(describe(x), describe(y))], y[:, :3].T)

    def sides(self) -> tuple[int, int]:
        return self.matrix.cols, self.matrix.rows

    def attempts(self, vectors: int) -> Iterator[tuple[str, Callable[[], Row]]]:
        for name, algorithm in SPMV_ALGORITHMS[self.stored.format].items():
            yield (
                f"{'3 x ' if vectors == 3 else ''}SpMV {name}",
                partial(self.spmv, algorithm, vectors),
            )
        for name, algorithm in (
            SPMM_ALGORITHMS[self.stored.format].items() if vectors == 3 else ()
        ):
            for layout, arguments in RGB_LAYOUTS.items():
                yield (
                    f"SpMM {name}, {layout}",
                    partial(self.spmm, algorithm, *arguments),
                )


def time_matrix(
    library: Library, matrix: Matrix, wanted: set[tuple[str, int]]
) -> Iterator[Row]:
    for precision in sorted({precision for precision, _ in wanted}):
        for stored in matrix.formats(precision):
            for vectors in sorted(count for kind, count in wanted if kind == precision):
                for name, attempt in Case(library, matrix, stored, precision).attempts(
                    vectors
                ):
                    label = f"  {precision} {name}{stored.note}:"
                    try:
                        row = attempt()
                    except (UnsupportedError, RuntimeError) as error:
                        why = (
                            "not supported"
                            if isinstance(error, UnsupportedError)
                            else error
                        )
                        print(label, f"left out, {why}", file=sys.stderr)
                        continue
                    print(
                        label,
                        f"{statistics.median(cast(list[float], row['samples_ms'])):.4f} ms",
                        file=sys.stderr,
                    )
                    yield {**row, "algorithm": name + stored.note}


def read_points(run: Path) -> dict[tuple[str, ...], set[tuple[str, int]]]:
    """Precisions and numbers of vectors, by hash and arguments of `gibench export`."""
    wanted: dict[tuple[str, ...], set[tuple[str, int]]] = {}
    if (run / "points.csv").is_file():
        with (run / "points.csv").open(newline="") as table:
            for point in csv.DictReader(table):
                if point["method"] == "spmv" and point["status"] == "ok":
                    kind = (point["precision"], 3 if point["vectors"] == "rgb" else 1)
                    keys = [
                        f"--set={key}={point[key]}"
                        for key in ("voxels", "rays")
                        if point.get(key)
                    ]
                    matrix = (point["matrix_hash"], point["matrix"], *keys)
                    wanted.setdefault(matrix, set()).add(kind)
    if not wanted:
        sys.exit(
            f"{run} holds no `spmv` point; make some with `gibench spmv --out {run}`"
        )
    return wanted


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("run", type=Path, help="the folder of a run with `spmv` points")
    parser.add_argument(
        "--out", type=Path, required=True, help="the JSON file to write"
    )
    parser.add_argument(
        "--gibench", default="gibench", help="the program that exports the matrices"
    )
    parser.add_argument(
        "--library", default="libcusparse.so.12", help="cuSPARSE's shared library"
    )
    options = parser.parse_args()

    wanted = read_points(options.run)
    rows: list[Row] = []
    with (
        cupy.cuda.Stream(non_blocking=True) as stream,
        tempfile.TemporaryDirectory() as folder,
    ):
        library, file = (
            Library(options.library, stream.ptr),
            Path(folder) / "matrix.npz",
        )
        for (matrix_hash, spec, *keys), kinds in wanted.items():
            print(spec, *keys, file=sys.stderr)
            file.unlink(missing_ok=True)
            subprocess.run(
                [options.gibench, "export", spec, *keys, "--out", file],
                check=True,
                stdout=subprocess.DEVNULL,
            )
            matrix = Matrix(file)
            if matrix.hash != matrix_hash:
                sys.exit(
                    f"`gibench export {spec}` gives another matrix than the run timed"
                )
            rows += time_matrix(library, matrix, kinds)
    device = cupy.cuda.runtime.getDeviceProperties(cupy.cuda.Device().id)
    peer = {
        "library": "cuSPARSE",
        "version": library.version(),
        "device": device["name"].decode(),
    }
    # CuPy ends the UUID at a zero byte.
    if len(device["uuid"]) >= 16:
        peer["card"] = f"GPU-{uuid.UUID(bytes=device['uuid'][:16])}"
    options.out.write_text(json.dumps({**peer, "rows": rows}))


if __name__ == "__main__":
    main()
