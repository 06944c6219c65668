"""How gradients reach the optimiser.

An optimiser of the caller's own gets each array whole. The built-in rules are element-wise, so they
get pieces of the size that numpy is quickest at: a large array is cut into blocks that stay in the
cache over the update's many passes, and small arrays are joined so that each call serves them all.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate, count, pairwise

import numpy as np

from ..arrays import Matrix
from ..optimisers import Adam, GradientDescent, Memory, Optimiser

Step = Callable[[Sequence[Matrix], float], None]  # takes the gradients and this step's rate

SWEEP_EVERY = 64  # steps
BLOCK = 2**15  # entries
SMALL = 2**12  # entries


def stepper(optimizer: Optimiser, parameters: Sequence[Matrix]) -> Step:
    """The function that takes one step on all these arrays, each with a fresh memory."""
    built_in = type(optimizer) in (Adam, GradientDescent)
    small = [i for i, theta in enumerate(parameters) if built_in and theta.size <= SMALL]
    pieces = [
        (i, rows, theta[rows], _memory(theta[rows]))
        for i, theta in enumerate(parameters)
        if i not in small
        for rows in _blocks(optimizer, theta)
    ]
    ends = list(accumulate((parameters[i].size for i in small), initial=0))
    change = np.empty(ends[-1], np.result_type(*parameters))
    changes = [
        (parameters[i], change[start:end].reshape(parameters[i].shape))
        for i, (start, end) in zip(small, pairwise(ends), strict=True)
    ]
    joined_memory, clock = _memory(change), count(1)

    def update(theta: Matrix, g: Matrix, memory: Memory, rate: float, t: int) -> None:
        optimizer.update(theta, g, memory, float(rate), t)
        if t % SWEEP_EVERY == 0:
            _sweep(memory)

    def step(gradients: Sequence[Matrix], rate: float) -> None:
        t = next(clock)
        for i, rows, theta, memory in pieces:
            update(theta, gradients[i][rows], memory, rate, t)
        if small:
            change[:] = 0  # neither rule reads θ, so a step from 0 is the change in θ
            g = np.concatenate([gradients[i] for i in small], axis=None)
            update(change, g, joined_memory, rate, t)
            for theta, its_change in changes:
                theta += its_change

    return step


def _blocks(optimizer: Optimiser, theta: Matrix) -> list[slice]:
    if type(optimizer) is not Adam:  # momentum makes too few passes to gain
        return [slice(None)]
    rows = max(BLOCK // theta[0].size, 1)
    return [slice(start, start + rows) for start in range(0, len(theta), rows)]


def _memory(theta: Matrix) -> Memory:
    return defaultdict(lambda: np.zeros_like(theta))


def _sweep(memory: Memory) -> None:
    """Set to 0 what has all but faded away, such as the velocity of a blank pixel's weights.

    Left alone it would turn into denormal numbers, which many processors multiply very slowly.
    """
    for array in memory.values():
        if isinstance(array, np.ndarray) and array.dtype.kind == "f":
            array *= np.abs(array) > 1e8 * np.finfo(array.dtype).tiny
