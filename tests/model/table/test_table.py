from datetime import datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from model.document import edits
from model.document.document import Document
from model.refusal import Refusal
from tests.model.support import analyse, document_of, drug, ids, read_block, seeded, table_of

VALUES = st.none() | st.integers(-5, 5).map(float)
KINDS = st.sampled_from(["write", "insert", "delete", "sort", "leave out"])


def rows_of(table):
    return [[column.value(row) for column in table.columns] for row in table.order.ids.tolist()]


def texts_of(column, count):
    return column.labels(slice(0, count)).tolist()


@seeded(80)
@given(st.lists(st.tuples(KINDS, st.integers(0, 99), st.integers(0, 1), VALUES), max_size=30))
def test_the_table_behaves_as_a_list_of_rows(actions):
    loaded = [[float(n), float(n * n % 5)] for n in range(6)]
    document = document_of(dict(zip("xy", zip(*loaded, strict=True), strict=True)))
    rows = [{"cells": list(cells), "was": cells, "out": False} for cells in loaded]
    history = []
    for kind, place, key, value in actions:
        table, at = document.table, place % max(len(rows), 1)
        history.append((table, rows_of(table)))
        chosen = table.order.ids[at : at + 2]
        if kind == "write":
            table = edits.fill(document, chosen, [key], value).table
            for row in rows[at : at + 2]:
                row["cells"][key] = value
        elif kind == "insert":
            table = table.insert_rows(at, 1)[0]
            rows.insert(at, {"cells": [None, None], "was": None, "out": False})
        elif kind == "delete":
            table = table.delete_rows(chosen)
            del rows[at : at + 2]
        elif kind == "sort":
            table, sign = table.sorted_by(key, bool(place % 2)), (-1) ** place
            rows.sort(key=lambda row: 99 if (v := row["cells"][key]) is None else sign * v)
        else:
            table = table.leave_out(chosen, bool(key))
            for row in rows[at : at + 2]:
                row["out"] = bool(key)
        document = document.with_table(table)
        assert rows_of(table) == [row["cells"] for row in rows]
        assert table.left_out.holds(table.order.ids).tolist() == [row["out"] for row in rows]
    kept, changes = [row for row in rows if row["was"]], document.table.changes()
    assert changes.value_count == sum(r["cells"][k] != r["was"][k] for r in kept for k in (0, 1))
    assert (len(changes.added), len(changes.deleted)) == (len(rows) - len(kept), 6 - len(kept))
    restored = document.table.restored()
    assert sorted(rows_of(restored)) == loaded
    assert not any(map(len, restored.changes()))
    assert all(rows_of(table) == was for table, was in history)


@pytest.mark.parametrize("filler", ["NA", "<0.5", "#DIV/0!", "n.d.", "1,200", "01/02/2025", "-"])
def test_placeholders_do_not_turn_numbers_into_groups(filler):
    analysis = analyse({"x": [filler] * 40 + ["lost", 1, 2, 3], "y": np.arange(44.0)})
    assert analysis.fit.names() == ["intercept", "x"]
    assert (analysis.fit.n, analysis.rows_left_out) == (3, 41)


def test_names_make_groups_also_among_placeholders_and_after_edits():
    assert table_of({"age": ["<18", ">65"] * 20 + ["adult"]}).column(0).is_text
    document = document_of({"x": ["NA", "NA", "NA", 1], "y": [1, 2, 3, 4]})
    named = edits.fill(document, ids(0, 1), [0], "a")
    assert named.table.column(0).is_text
    assert not edits.fill(named, ids(0), [0], "<1").table.column(0).is_text


def test_deleted_rows_do_not_decide_the_kind_of_a_column():
    document = document_of({"x": [1, 2, *"abcdef"], "y": range(8)})
    assert not document.table.delete_rows(np.arange(2, 8)).column(0).is_text
    emptied = document.with_table(document.table.delete_rows(np.arange(8)))
    table = edits.paste(emptied, 0, 0, read_block("5\t2031-05-05\n6\t2031-05-06")).table
    assert all(column.holds_numbers for column in table.columns)
    assert table.column(1).origin == datetime(2031, 5, 5)
    assert rows_of(table.restored()) == rows_of(document.table)


def test_typing_appends_and_keeps_text():
    document = edits.type_cell(edits.type_cell(drug(), 5, 0, "6"), 5, 1, "40,5")
    document = edits.type_cell(document, 0, 1, "broken")
    assert rows_of(document.table)[::5] == [[1, "broken"], [6, 40.5]]
    assert edits.type_cell(document, 1, 1, "84") is document


def test_pasting_grows_the_table_and_names_its_columns():
    document = edits.paste(Document.blank(), 0, 0, read_block("t\tc\tc\n1\t2\ta\n3\t4\tb\n"))
    assert [column.name for column in document.table.columns] == ["t", "c", "c (2)"]
    assert rows_of(document.table) == [[1, 2, "a"], [3, 4, "b"]]
    assert not any(map(len, document.table.changes()))


@pytest.mark.parametrize("cleared", [True, False])
@pytest.mark.parametrize("loaded", [[0, 1], [datetime(2020, 1, 1), datetime(2020, 1, 2)]])
@pytest.mark.parametrize("pasted", [["2031-05-05", "2031-05-06"], ["7", "8"]])
def test_a_column_can_be_replaced_by_another_kind_and_restored(cleared, loaded, pasted):
    start = document_of({"x": loaded, "y": [1, 2]})
    document = edits.fill(start, ids(0, 1), [0], None) if cleared else start
    table = edits.paste(document, 0, 0, read_block("\n".join(pasted))).table
    assert table.column(0).holds_numbers
    assert texts_of(table.column(0), 2) == pasted
    assert table.changes().value_count == 2
    assert texts_of(table.restored().column(0), 2) == texts_of(start.table.column(0), 2)


def test_nudges_add_as_decimals():
    document = edits.shift(document_of({"x": [0.2, None], "y": [1, 2]}), ids(0, 1), 0, 0.1)
    assert rows_of(document.table) == [[0.3, 1], [None, 2]]


@pytest.mark.parametrize("name", [" ", "Potency"])
def test_a_name_must_be_there_and_unique(name):
    with pytest.raises(Refusal):
        drug().table.rename_column(0, name)
