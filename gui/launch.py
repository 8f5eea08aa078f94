"""Sets the interpreter up so that the window's imports are quick."""

import gc
import os


def prepare_imports() -> None:
    """Pause garbage collection, give OpenBLAS one thread, and import the model's core.

    Call it before numpy or Qt is imported. OpenBLAS starts its threads as it loads, and PySide
    reads the source of every module that is loaded after it.
    """
    gc.disable()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    import model.files.examples
    import model.files.project
    import model.presentation.answers
    import model.presentation.fit  # noqa: F401
