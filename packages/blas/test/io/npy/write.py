"""Writes the files in this folder with NumPy: python3 write.py"""
from pathlib import Path

import numpy as np
from numpy.lib.format import write_array

counting = np.arange(24).reshape(2, 3, 4)
reals = counting / 4 - 1
ARRAYS = {
    "f16-big-fortran-v3": (np.asfortranarray(reals.astype(">f2")), (3, 0)),
    "f32": (reals.astype("<f4"), None),
    "f64-big-v2": (reals.astype(">f8"), (2, 0)),
    "c64-big-fortran": (np.asfortranarray((reals + 1j * counting).astype(">c8")), None),
    "c128-scalar": (np.array(1.5 - 2j), None),
    "i32-fortran": (np.asfortranarray(counting.astype("<i4") - 5), None),
    "u32-empty": (np.zeros((0, 3), "<u4"), None),
    "f16-special": (np.array([-0.0, np.inf, np.nan, 2**-24, 65504], "<f2"), None),
    "i64": (np.arange(2, dtype="<i8"), None),
    "i64-big-fortran": (np.asfortranarray(np.array([[-2**31, -1], [7, 2**31 - 1]], ">i8")), None),
    "i64-too-large": (np.array([1, 2**32 + 1], "<i8"), None),
    "u64": (np.array([0, 2**32 - 1], "<u8"), None),
    "i16-big": (np.array([-300, 2], ">i2"), None),
    "u16": (np.array([65535, 2], "<u2"), None),
    "i8": (np.array([-128, 127], "i1"), None),
    "u8": (np.array([255, 1], "u1"), None),
    "bool": (np.array([True, False]), None),
    "records": (np.zeros(1, [("x", "<f4"), ("y", "<f4")]), None),
}
for name, (array, version) in ARRAYS.items():
    with open(Path(__file__).parent / f"{name}.npy", "wb") as file:
        write_array(file, array, version)
