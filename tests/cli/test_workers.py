"""The processes behind `--jobs`."""

import multiprocessing
import os
import time
from itertools import count, islice

import pytest

from graphgram import InputError
from graphgram.commands.workers import in_order


def test_results_come_in_order_from_a_stream_that_is_hardly_read_ahead():
    items = count()
    results = in_order(str, items, 2)
    assert list(islice(results, 20)) == list(map(str, range(20))) and next(items) < 30
    results.close()
    assert not multiprocessing.active_children()


def test_an_error_ends_the_other_workers_in_mid_task():
    with pytest.raises(ValueError, match="non-negative"):
        list(in_order(time.sleep, [-1, 3600], 2))
    assert not multiprocessing.active_children()


def test_a_worker_that_dies_is_reported():
    with pytest.raises(InputError, match="fewer --jobs"):
        list(in_order(os._exit, [1], 2))
