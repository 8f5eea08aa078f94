import numpy as np

from model.table import Cells, Column, Table


def table_of_numbers(data):
    cells = {name: Cells(np.array(values, np.float64)) for name, values in data.items()}
    return Table.loaded([Column.loaded(key, *item) for key, item in enumerate(cells.items())])
