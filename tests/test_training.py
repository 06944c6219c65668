import math

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from fnn_core import Adam, Diverged, GradientDescent, Network, train

rng = np.random.default_rng(0)
y = rng.integers(3, size=90)
X = np.array([[2.0, -2, 0], [0, 0, 3]])[:, y] + rng.normal(0, 0.5, (2, 90))  # three clouds


def fresh(dtype=np.float64):
    return Network.random([2, 5, 3], dtype=dtype)


def same(first, second):
    return all(map(np.array_equal, first.parameters, second.parameters))


def test_one_step_worked_by_hand():
    # z = (1, −1), a = (1, 0), s = (3/4, 1/4) and the label is 1, so the output error is ±3/4.
    log3 = math.log(3)
    net = Network([[[1, 0], [-3, 1]], [[log3, 5], [0, 7]]], [[0, 0], [0, 0]])
    history = train(net, [[1], [2]], [1], optimizer=GradientDescent(0.4), epochs=1)
    assert_allclose(net.weights[1], [[log3 - 0.3, 5], [0.3, 7]])
    assert_allclose(net.biases[1], [[-0.3], [0.3]])
    assert_allclose(net.weights[0], [[1 - 0.3 * log3, -0.6 * log3], [-3, 1]])
    assert_allclose(net.biases[0], [[-0.3 * log3], [0]])
    assert (history.loss, history.accuracy) == ([pytest.approx(math.log(4))], [0])


def test_a_batch_is_averaged_over_its_own_size_and_l2_over_the_whole_set():
    # Five copies of one sample, in batches of 2, 2 and 1: three steps on that sample with l2 / 5.
    batched, single, descent = fresh(), fresh(), GradientDescent(0.1)
    train(batched, X[:, [0] * 5], y[[0] * 5], optimizer=descent, epochs=1, batch_size=2, l2=1.0)
    for _ in range(3):
        gradients = single.gradients(X[:, :1], y[:1], l2=0.2)
        steps = zip(single.parameters, gradients.weights + gradients.biases, strict=True)
        single.assign([theta - 0.1 * g for theta, g in steps])
    for mine, theirs in zip(batched.parameters, single.parameters, strict=True):
        assert_allclose(mine, theirs)


def test_each_epoch_sees_every_sample_once_in_a_new_order():
    seen = []

    def spy(batch, _rng):
        seen.extend(batch[0].tolist())
        return batch

    train(fresh(), X, y, optimizer=Adam(), epochs=2, batch_size=32, distort=spy)
    assert sorted(seen[:90]) == sorted(seen[90:]) == sorted(X[0])
    assert seen[:90] != seen[90:]


@pytest.mark.parametrize("batch_size", [None, 16])
@pytest.mark.parametrize("optimiser", [GradientDescent(np.float64(0.1), 0.9), Adam(0.05)], ids=str)
def test_it_learns_in_float32_and_leaves_the_data_alone(optimiser, batch_size):
    net, X32 = fresh(np.float32), X.astype(np.float32)
    train(net, X32, y, optimizer=optimiser, epochs=40, batch_size=batch_size, l2=0.01)
    assert net.accuracy(X, y) > 0.97
    assert {theta.dtype for theta in net.parameters} == {np.dtype(np.float32)}
    assert np.array_equal(X32, X.astype(np.float32))


def test_the_seed_decides_the_batches():
    nets = [fresh() for _ in range(3)]
    for net, seed in zip(nets, (1, 1, 2), strict=True):
        train(net, X, y, optimizer=Adam(), epochs=2, batch_size=8, seed=seed)
    assert same(nets[0], nets[1]) and not same(nets[0], nets[2])


def test_smoothing_moves_the_target():
    # With equal scores s = 1/2, and a smoothing of 0.2 makes the target (0.9, 0.1).
    net = Network([[[0.0], [0.0]]], [[0.0, 0.0]])
    train(net, [[0]], [0], optimizer=GradientDescent(1), epochs=1, smoothing=0.2)
    assert_allclose(net.biases[0], [[0.4], [-0.4]])


def test_the_history_is_a_step_from_a_data_frame(capsys):
    net, held_out = fresh(), (X[:, :20], y[:20])
    settings = {"epochs": 4, "l2": 2.0, "validation": held_out, "report_every": 2}
    table = pd.DataFrame(train(net, X, y, optimizer=Adam(), **settings).as_dict())
    assert table["epoch"].tolist() == [1, 2, 3, 4]
    assert table["loss"][0] == pytest.approx(fresh().loss(X, y, l2=2.0))
    assert table["accuracy"][0] == fresh().accuracy(X, y)
    assert table["validation_loss"][3] == pytest.approx(net.loss(*held_out))
    assert table["validation_accuracy"][3] == net.accuracy(*held_out)
    assert [line[:9] for line in capsys.readouterr().out.splitlines()] == ["epoch   2", "epoch   4"]


def test_the_progress_bar_is_there_when_asked_for(capsys):
    train(fresh(), X, y, optimizer=Adam(), epochs=7)
    assert capsys.readouterr() == ("", "")
    train(fresh(), X, y, optimizer=Adam(), epochs=7, progress=True)
    assert "0/7" in capsys.readouterr().err


def test_an_interrupt_leaves_the_last_whole_epoch():
    def interrupting(done):
        if done > 0.5:
            raise KeyboardInterrupt
        return 1.0

    net, two_epochs, settings = fresh(), fresh(), {"optimizer": Adam(), "batch_size": 10}
    with pytest.raises(KeyboardInterrupt):
        train(net, X, y, epochs=4, schedule=interrupting, **settings)
    train(two_epochs, X, y, epochs=2, **settings)
    assert same(net, two_epochs)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("epochs", "batch_size"), [(1, None), (50, None), (50, 8)])
@pytest.mark.parametrize("rate", [1e4, 1e30])
def test_divergence_stops_with_advice_and_usable_weights(rate, epochs, batch_size):
    net = fresh(np.float32)
    with pytest.raises(Diverged, match="smaller"):
        train(net, X, y, optimizer=GradientDescent(rate), epochs=epochs, batch_size=batch_size)
    assert net.loss(X, y) <= fresh(np.float32).loss(X, y)


def test_the_steps_work_in_the_networks_precision_from_seed_0():
    seen = set()

    def spy(batch, _rng):
        seen.add(batch.dtype)
        return batch

    nets = fresh(np.float32), fresh(np.float32)
    train(nets[0], X, y, optimizer=Adam(), epochs=1, batch_size=8, distort=spy)
    train(nets[1], X, y, optimizer=Adam(), epochs=1, batch_size=8, seed=0)
    assert seen == {np.dtype(np.float32)} and same(*nets)


def test_arrays_that_are_cut_or_joined_take_the_steps_of_whole_arrays():
    wide, optimiser = np.random.default_rng(0).normal(size=(784, 30)), Adam(0.01)
    labels = wide[:3].argmax(axis=0)
    net, plain = (Network.random([784, 100, 3], dtype=np.float64) for _ in range(2))
    train(net, wide, labels, optimizer=optimiser, epochs=10, l2=1)
    memories = [{name: np.zeros_like(theta) for name in "mq"} for theta in plain.parameters]
    for t in range(1, 11):
        dW, dB, _ = plain.gradients(wide, labels, l2=1)
        for theta, g, memory in zip(plain.parameters, dW + dB, memories, strict=True):
            optimiser.update(theta, g, memory, optimiser.rate, t)
    for mine, theirs in zip(net.parameters, plain.parameters, strict=True):
        assert_allclose(mine, theirs, atol=1e-9)
