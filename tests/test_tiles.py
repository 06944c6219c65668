"""A narrow layer's products in tiles take the steps that plain products take."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import count

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from threadpoolctl import ThreadpoolController

from fnn_core import Adam, Diverged, GradientDescent, Network, train
from fnn_core._support import tiles

BLAS = ThreadpoolController().select(internal_api="openblas")

rng = np.random.default_rng(0)
X = rng.normal(size=(4203, 101)).T  # two groups, seven tiles and some more
y = X[:3].argmax(axis=0)


class Plain(Network):
    """A pass of the caller's own, which needs a real array."""

    def forward(self, X):
        return super().forward(X * 1)


def fresh(kind=Network):
    return kind.random([101, 10, 3], init="he", dtype=np.float64)


def assert_same(net, expected):
    for mine, theirs in zip(net.parameters, expected.parameters, strict=True):
        assert_allclose(mine, theirs, atol=1e-9)


@pytest.fixture
def tiled(monkeypatch):
    """Tile even this small X, on two cores. Fail if that did not happen, or left a trace."""
    if not BLAS.info():
        pytest.skip("this numpy does not use OpenBLAS")
    workers, cut = set(), tiles._tiles
    monkeypatch.setattr(tiles, "LEAST", 1)
    monkeypatch.setattr(tiles, "FEATURES", 1)
    monkeypatch.setattr(
        tiles, "_tiles", lambda rows: workers.add(threading.get_ident()) or cut(rows)
    )
    threads = threading.active_count()
    with BLAS.limit(limits=2):
        yield
        assert {library["num_threads"] for library in BLAS.info()} == {2}
    assert workers
    assert threading.active_count() == threads


@pytest.mark.parametrize("samples", [1, 47, 48, 49, tiles.GROUP, 4203])
def test_products_in_tiles_are_the_plain_products(samples):
    rows, W, delta = X.T[:samples], rng.normal(size=(7, 101)), rng.normal(size=(7, samples))
    with ThreadPoolExecutor(3) as pool:
        tiled = tiles.Tiled(rows, pool)
        assert_allclose(W @ tiled, np.einsum("jf,nf->jn", W, rows), atol=1e-11)
        assert_allclose(delta @ tiled.T, np.einsum("jn,nf->jf", delta, rows), atol=1e-11)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("optimizer", [GradientDescent(0.05, momentum=0.9), Adam(0.002)], ids=str)
def test_tiled_and_plain_training_agree(tiled, optimizer, order):
    nets = fresh(), fresh(Plain)
    for net in nets:
        train(net, np.asarray(X, order=order), y, optimizer=optimizer, epochs=30, l2=5)
    assert_same(*nets)
    assert_allclose(nets[0].history.loss, nets[1].history.loss)


def test_the_number_of_cores_changes_no_digit(tiled):
    nets = [fresh(), fresh()]
    for cores, net in enumerate(nets, start=1):
        with BLAS.limit(limits=cores):
            train(net, X, y, optimizer=GradientDescent(0.5), epochs=5)
    assert_array_equal(nets[0].weights[0], nets[1].weights[0])


def test_overlapping_runs_give_the_cores_back(tiled):
    with ExitStack() as first, ExitStack() as second:
        first.enter_context(tiles.tiled(X))
        later = second.enter_context(tiles.tiled(X))
        first.close()
        assert_allclose(np.ones((2, len(X))) @ later, [X.sum(axis=0)] * 2, atol=1e-11)
    assert {library["num_threads"] for library in BLAS.info()} == {2}


@pytest.mark.parametrize("error", [KeyboardInterrupt, MemoryError])
def test_a_stop_in_the_middle_of_a_product_leaves_a_whole_epoch(tiled, monkeypatch, error):
    net, expected, cut, calls = fresh(), fresh(Plain), tiles._tiles, count(1)
    train(expected, X, y, optimizer=GradientDescent(0.5), epochs=1)

    def failing(rows):
        if next(calls) == 14:  # an epoch cuts three arrays in each of three groups
            raise error
        return cut(rows)

    monkeypatch.setattr(tiles, "_tiles", failing)
    with pytest.raises(error):
        train(net, X, y, optimizer=GradientDescent(0.5), epochs=3)
    assert_same(net, expected)


@pytest.mark.filterwarnings("error")
def test_divergence_is_reported_with_no_warning_from_another_thread(tiled):
    net = fresh()
    net.weights[0][:] = 1e308
    with pytest.raises(Diverged):
        train(net, X, y, optimizer=GradientDescent(0.1), epochs=2)


def test_a_distortion_and_a_patched_pass_are_given_arrays(tiled, monkeypatch):
    halved, patched, expected = fresh(), fresh(), fresh()
    settings = {"optimizer": GradientDescent(0.5), "epochs": 5}
    train(halved, X, y, distort=lambda X, rng: X / 2, **settings)
    train(expected, X / 2, y, **settings)
    forward = Network.forward
    monkeypatch.setattr(Network, "forward", lambda net, X: forward(net, X / 2))
    train(patched, X, y, **settings)
    assert_same(halved, expected)
    assert_same(patched, expected)
