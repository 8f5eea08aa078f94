"""Random sequences of edits, for the tests of what must hold after any of them."""

from dataclasses import replace

import numpy as np
from hypothesis import strategies as st

from model.document import edits
from model.document.document import Split
from tests.model.support import document_of, read_block

KINDS = [
    "type",
    "paste",
    "move",
    "add",
    "delete",
    "leave",
    "keep",
    "sort",
    "restore",
    "split",
    "degree",
    "undo",
]
TEXTS = ["", "NA", "a", "new", "3", "-2.5", "0", "1e3", "0.30000000000000004"]
ACTIONS = st.lists(
    st.tuples(st.sampled_from(KINDS), st.floats(0, 1), st.integers(0, 2), st.sampled_from(TEXTS)),
    min_size=3,
    max_size=10,
)


def grouped_document(count, xs=("x", "g")):
    random = np.random.default_rng(count)
    x, g = random.uniform(1, 9, count), np.resize(["a", "b"], count)
    return document_of({"x": x, "y": x + random.normal(size=count), "g": g}, xs=xs)


def apply(history, action):
    """The document that follows the last one in `history`."""
    (kind, share, key, text), document = action, history[-1]
    table = document.table
    at = round(share * len(table))
    rows = table.order.ids[max(at - 2, 0) : at + 1]
    outcomes = {
        "type": lambda: edits.type_cell(document, at, key, text),
        "paste": lambda: edits.paste(document, at, 0, read_block("1\t2\ta\n5\t4\tb\n7\t9\ta")),
        "move": lambda: edits.shift(document, rows, key % 2, 40 * share - 10),
        "add": lambda: edits.add_point(document, {0: 9 * share, 1: 4.0, 2: "b"}),
        "delete": lambda: document.with_table(table.delete_rows(rows)),
        "leave": lambda: document.with_table(table.leave_out(rows)),
        "keep": lambda: document.with_table(table.leave_out(rows, False)),
        "sort": lambda: document.with_table(table.sorted_by(key, share < 0.5)),
        "restore": lambda: document.with_table(table.restored()),
        "split": lambda: document.with_split(Split(0.2, key) if key else None),
        "degree": lambda: document.with_spec(replace(document.spec, degree=1 + key % 2)),
        "undo": lambda: history[round(share * (len(history) - 1))],
    }
    return outcomes[kind]()
