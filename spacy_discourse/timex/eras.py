"""Years before Christ, which `datetime` lacks. Stand-ins far in the future do their arithmetic."""

# 1 BC. The calendar repeats every 400 years, so leap years fall as they should.
_YEAR_ZERO = 9600
# No story is told in days before this year.
EARLIEST = 3600


def stand_in(before_christ: int) -> int:
    return _YEAR_ZERO + 1 - before_christ


def is_stand_in(year: int) -> bool:
    return _YEAR_ZERO - EARLIEST < year <= _YEAR_ZERO


def before_christ(value: str) -> str:
    """The value that one in a stand-in year means."""
    return f"BC{stand_in(int(value[:4])):04}{value[4:]}"
