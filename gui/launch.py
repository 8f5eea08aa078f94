"""Spares the launch the work that the libraries do for features that Slopewise never uses."""

import builtins
import functools
import gc
import importlib
import importlib.util
import os
import sys

UNUSED_IN_NUMPY = "f2py", "testing"


def put_off_numpy_tools() -> None:
    """scipy copies every name in numpy, which would load its Fortran parser and its test kit."""
    import numpy as np

    for name in UNUSED_IN_NUMPY:
        if f"numpy.{name}" in sys.modules:
            continue
        spec = importlib.util.find_spec(f"numpy.{name}")
        if spec and spec.loader:  # A bundle may leave it out.
            spec.loader = importlib.util.LazyLoader(spec.loader)
            module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(module)
            setattr(np, name, module)


def _load_qt_without_its_import_hook() -> None:
    """The hook reads the source of every later module, in case it asks for a `__feature__`."""
    plain_import = builtins.__import__
    importlib.import_module("PySide6.QtCore")
    builtins.__import__ = plain_import


@functools.cache
def prepare_imports() -> None:
    """For the window, before numpy or Qt is loaded."""
    gc.disable()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # The window uses one, so start no others.
    put_off_numpy_tools()
    _load_qt_without_its_import_hook()
