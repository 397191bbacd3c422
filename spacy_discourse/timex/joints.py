"""How two neighbouring times stand to each other, by the words between them."""

from enum import Enum, auto

from .rules import compiled, follows

TO = r" ?(?:-{1,2}|~|→|->) ?| (?:to|until|till?|'til|through|thru|up to|up until|through to) "
AND = r",? (?:and|or|&) |, "


class Joint(Enum):
    # "From May to June".
    RANGE = auto()
    # "May or June".
    LIST = auto()
    # "Friday at noon".
    ATTACHED = auto()
    # "Three weeks starting on Monday".
    STARTING = auto()


_BETWEEN = r"\b(?:between|btwn?|b/w) (?:the )?(?:hours of |years |about |around )?"
# "Moved from Monday to Friday" names two days, and nothing lasts from one to the other.
_MOVED = (
    r"\b(?:mov|chang|push|resched|postpon|shift|switch|brought|bring|slip)\w*(?: \S+){0,4} from "
)
_ASIDES = ("", "the", "on", "at")
_ATTACHING = (
    r",? (?:at|on|in|between|by|around|about|before|after|until|till?|for|from|"
    r"at (?:about|around|approximately|exactly)|(?:some ?time|anytime) \w+)? ?(?:the )?| ?@ ?|"
    r", | - "
)


def joint_between(text: str, first: tuple[int, int], second: tuple[int, int]) -> Joint | None:
    """`first` and `second` are stretches of a folded text."""
    gap = text[first[1] : second[0]]
    if len(gap) > 24:
        return None
    if gap == "/" or compiled(rf"\.?(?:{TO})(?:the |c\. ?|about |around )?").fullmatch(gap):
        is_moved = tells_of_a_move(text[max(first[0] - 60, 0) : first[0]])
        return Joint.LIST if is_moved else Joint.RANGE
    if compiled(rf"(?:{AND})(?:the |on |at )?").fullmatch(gap) and gap.strip(", ") not in _ASIDES:
        is_range = "and" in gap and follows(_BETWEEN, text, first[0])
        return Joint.RANGE if is_range else Joint.LIST
    if compiled(r",? (?:starting|beginning|commencing)(?: on| from| in| at)? | from ").fullmatch(
        gap
    ):
        return Joint.STARTING
    return Joint.ATTACHED if compiled(_ATTACHING).fullmatch(gap) else None


def tells_of_a_move(before: str) -> bool:
    """By the folded words before the first of two times."""
    return bool(compiled(rf"{_MOVED}\Z").search(before))
