import pytest


@pytest.fixture(scope="session")
def contents():
    """A table's columns by name, without the rows that are left out."""

    def contents(imported):
        table = imported.table
        rows = sorted(set(range(len(table))) - set(table.left_out.ids().tolist()))
        return {column.name: [column.value(row) for row in rows] for column in table.columns}

    return contents
