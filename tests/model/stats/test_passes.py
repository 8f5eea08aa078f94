import os
import threading

import numpy as np
import pytest

import model
from model.stats.passes import map_blocks
from model.support.progress import Cancelled, observer

ROWS = 200_000


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 2)


def on_helper(work):
    """Holds the calling thread back until the other one has taken a block."""
    caller, helped = threading.current_thread(), threading.Event()

    def held(rows):
        if threading.current_thread() is caller:
            assert helped.wait(30)
            return None
        helped.set()
        return work(rows)

    return held


def test_every_row_comes_once_and_in_order():
    rows = np.arange(ROWS)
    assert np.array_equal(np.concatenate(map_blocks(rows.__getitem__, ROWS)), rows)


def test_a_small_table_stays_on_its_own_thread():
    assert set(map_blocks(lambda _rows: threading.get_ident(), 20_000)) == {threading.get_ident()}


def test_the_helper_treats_overflow_as_its_caller_does():
    with np.errstate(over="ignore"):
        seen = map_blocks(on_helper(lambda _rows: np.geterr()["over"]), ROWS)
    assert set(seen) - {None} == {"ignore"}


def test_an_error_in_the_helper_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        map_blocks(on_helper(lambda _rows: 1 / 0), ROWS)


def test_cancel_leaves_no_thread_behind():
    def cancel(_done):
        raise Cancelled

    before, token = set(threading.enumerate()), observer.set(cancel)
    try:
        with pytest.raises(Cancelled):
            map_blocks(lambda _rows: None, ROWS)
    finally:
        observer.reset(token)
    assert set(threading.enumerate()) <= before


@pytest.mark.parametrize("kind", ["linear", "logistic", "huber", "4pl"])
def test_one_core_and_two_agree_bit_for_bit(kind, monkeypatch):
    random = np.random.default_rng(0)
    x = 10 ** random.uniform(-1, 1, ROWS)
    y = 1 / (1 + x) + random.normal(0, 0.2, ROWS)
    y = y > 0.5 if kind == "logistic" else y
    two = model.fit(x, y, model=kind)
    monkeypatch.setattr(os, "cpu_count", lambda: 1)
    one = model.fit(x, y, model=kind)
    assert np.array_equal(one.coefficients, two.coefficients)
    assert np.array_equal(one.standard_errors, two.standard_errors)
