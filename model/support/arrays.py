"""Names for the kinds of array that the model passes around."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]
Texts = NDArray[np.object_]
Rows = slice | Ints
"""Row ids: an array, or a slice with a start and a stop."""
