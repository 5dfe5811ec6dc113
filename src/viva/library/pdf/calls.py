"""The pdfium functions that are called many thousand times a paper."""

from collections.abc import Callable
from ctypes import PYFUNCTYPE, c_void_p, cast
from functools import cache
from typing import Any

import pypdfium2 as pdfium


@cache
def unchecked(name: str, result: Any) -> Callable[..., Any]:
    """A function bound without ctypes' checks of its arguments, which take longer than pdfium's own work.

    Pass an `int` only where C takes one, and every pointer as a ctypes object.
    """
    return PYFUNCTYPE(result)(cast(getattr(pdfium.raw, name), c_void_p).value or 0)
