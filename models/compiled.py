"""How the hot loops are compiled.

The cache notices a change only in the folder that defines a kernel, so a kernel calls no step from another folder.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
from zlib import crc32

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numpy.typing import NDArray

Array = NDArray[Any]

# Kernels fill arrays that their callers allocate, so they can do without reference counts, which cost
# more than the work in a small function.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

# glibc keeps freed memory up to twice the largest block that it has seen freed. Without this one it hands each
# batch's working arrays back to the system, and the next batch pays to fault them in again.
np.empty(30 << 20, np.uint8)


@cache
def _stamp(folder: Path) -> list[int]:
    return [crc32(path.read_bytes()) for path in sorted(folder.glob("*.py"))]


class _QuickCache(FunctionCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        """Numba would watch the kernel's own file alone."""
        super().__init__(function)
        self._cache_file._source_stamp = _stamp(Path(function.__code__.co_filename).parent)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Numba would first load its whole compiler, and SciPy, which doubles the time to a first verdict."""
        return self._load_overload(sig, target_context)


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """A loop that Python calls. It is cached beside its source, or else in the user's cache folder."""
    compiled: Any = numba.njit(function, nogil=True, **_OPTIONS)
    with suppress(RuntimeError):  # neither can be written, so every process compiles it
        compiled._cache = _QuickCache(function)
    return compiled


def step(function: Callable[..., Any]) -> Callable[..., Any]:
    """A part of a kernel, which only compiled code calls. It is inlined, as passing arrays is slow."""
    options: dict[str, Any] = {**_OPTIONS, "no_cpython_wrapper": True}
    return numba.njit(function, forceinline=True, **options)
