"""cuSPARSE's C interface, for cusparse.py."""

import ctypes
from ctypes import byref, c_int, c_void_p
from typing import Any

import cupy
import numpy as np

# CuPy has no type annotations.
Array = Any

# From cusparse.h and library_types.h.
INDEX_32, BASE_ZERO, NON_TRANSPOSE, COLUMN_MAJOR, ROW_MAJOR, NOT_SUPPORTED = (
    2,
    0,
    0,
    1,
    2,
    10,
)
VALUE_TYPES = {"f32": 0, "f64": 1}
DTYPES = {"f32": np.float32, "f64": np.float64}


class UnsupportedError(Exception):
    """This version of cuSPARSE lacks a function, or the combination that it was asked for."""


class Library:
    def __init__(self, path: str, stream: int) -> None:
        # CuPy finds and loads the library wherever it is installed, after which its name is enough.
        cupy.cuda.Device().cusparse_handle  # noqa: B018
        self.library = ctypes.CDLL(path)
        self.handle = self.create("Create")
        self.call("SetStream", self.handle, c_void_p(stream))

    def call(self, name: str, *arguments: object) -> None:
        function = getattr(self.library, f"cusparse{name}", None)
        status = NOT_SUPPORTED if function is None else function(*arguments)
        if status == NOT_SUPPORTED:
            raise UnsupportedError(name)
        if status != 0:
            raise RuntimeError(f"cusparse{name} returned status {status}")

    def create(self, name: str, *arguments: object) -> c_void_p:
        descriptor = c_void_p()
        self.call(name, byref(descriptor), *arguments)
        return descriptor

    def version(self) -> str:
        parts = [c_int() for _ in range(3)]
        for index, part in enumerate(parts):
            self.call("GetProperty", index, byref(part))
        return ".".join(str(part.value) for part in parts)


def pointer(array: Array) -> c_void_p:
    return c_void_p(array.data.ptr)
