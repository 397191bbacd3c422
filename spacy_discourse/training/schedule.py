"""The learning rate's course: a short warm-up, then a straight fall to zero.

Thinc's `warmup_linear` has this shape, but starts at a rate of zero and needs the number of steps
in the config, where it is not yet known. A config may still name it as its `learn_rate`.
"""

_WARM_UP = 0.06


def rate_factor(step: int, steps: int) -> float:
    """The share of the peak rate at `step`, counted from 0, in a run of `steps`."""
    return min((step + 1) / (_WARM_UP * steps), (steps - step) / ((1 - _WARM_UP) * steps), 1.0)
