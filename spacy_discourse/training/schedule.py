"""The learning rate's course: a short warm-up, then a straight fall to zero."""

_WARM_UP = 0.06


def rate_factor(step: int, steps: int) -> float:
    return min((step + 1) / (_WARM_UP * steps), (steps - step) / ((1 - _WARM_UP) * steps), 1.0)
