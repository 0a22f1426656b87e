"""What keeps a large graph small: arrays that are shared, and arrays that are never filled."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal

import graphrec
from graphrec.cluster.buffers import join, split
from graphrec.core.guard import guarded
from graphrec.datasets.synthetic import generate
from graphrec.kernels import product
from graphrec.methods.registry import KINDS, resolve
from graphrec.web import mapped


def undated():
    data = generate(400)
    return graphrec.from_frames(data.ratings[["user", "item", "rating"]], data.trust).snapshot()


def test_hiding_likes_copies_no_trust():
    graph = guarded(undated())
    fewer = graph.keep_ratings(np.arange(graph.ratings.nnz) % 3 > 0)
    assert graph.trust.nnz < graph.stated.trust.nnz
    assert fewer.linked is graph.linked
    assert fewer.stated.trusted_by is graph.stated.trusted_by
    assert fewer.ratings.data is fewer.interactions.values
    assert_array_equal(fewer.ratings.data, graph.ratings.data[np.arange(graph.ratings.nnz) % 3 > 0])


def test_missing_times_take_no_memory_even_on_a_worker(tmp_path):
    snapshot = undated()
    fewer = snapshot.keep_ratings(np.arange(snapshot.ratings.nnz) % 2 > 0)
    with (tmp_path / "shared").open("w+b") as file:
        mapped.dump(fewer, file)
        served = mapped.load(file.fileno())
    for graph in (snapshot, fewer, join(split(fewer)), served):
        times = graph.interactions.times
        assert (times.shape, times.strides) == ((graph.ratings.nnz,), (0,))
        assert np.isnan(times).all()


@pytest.mark.parametrize("kind", KINDS)
def test_scoring_leaves_the_threads_scratch_as_zeros(kind):
    snapshot, method = generate(150).snapshot(), resolve(kind)
    scorer, zeros = method.build(snapshot, method.learn(snapshot)), product.lent_zeros(20_000)
    for users in (np.arange(150), np.arange(1)):
        scorer.lists(scorer.snapshot.people(users), 10, 5 if method.has_neighbours else 0)
        assert not zeros.any()


def test_reading_frames_leaves_arrow_its_own_pool():
    before = pa.default_memory_pool().backend_name
    graphrec.from_frames(pd.DataFrame({"user": ["ana", "ben"], "item": ["dune", "emma"]})).snapshot()
    assert pa.default_memory_pool().backend_name == before
