"""How the hot loops are compiled.

Numba's cache notices a change only in the file that defines a kernel, so a kernel calls none from another file.
"""

from collections.abc import Callable
from typing import Any

import numba
from numpy.typing import NDArray

Array = NDArray[Any]

# Kernels fill arrays that their callers allocate, so they can do without reference counts, which cost
# more than the work in a small function.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """A loop that Python calls. It is cached beside its source, or else in the user's cache folder."""
    try:
        return numba.njit(function, cache=True, **_OPTIONS)
    except RuntimeError:  # neither can be written
        return numba.njit(function, **_OPTIONS)


def step(function: Callable[..., Any]) -> Callable[..., Any]:
    """A part of a kernel, which only compiled code calls."""
    return numba.njit(function, no_cpython_wrapper=True, **_OPTIONS)
