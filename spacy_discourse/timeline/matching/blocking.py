"""The pairs of mentions that are worth scoring: a few for each, however many there are."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence

import numpy

from ...annotations.event_vectors import SCALE
from .mentions import Mention, Topic
from .pairs import ACTION, CONTEXT

# A larger block is read in overlapping windows, in the order of its dates.
_WINDOW = 192
_PER_BLOCK, _PER_MENTION = 10, 20
_NAMES_READ, _SKETCH = 6, 64
# The least likeness of two actions with different stems: across documents, and within one.
_LIKE, _VERY_LIKE = 0.2, 0.55


def candidates(
    mentions: Sequence[Mention], vectors: numpy.ndarray, owners: numpy.ndarray
) -> numpy.ndarray:
    """Rows of two indices, the lower first. No two mentions with one owner are a pair."""
    blocks: dict[Hashable, list[int]] = defaultdict(list)
    for i in sorted(range(len(mentions)), key=lambda i: _day(mentions[i])):
        for key in _keys(mentions[i]) if len(mentions) > _WINDOW else [None]:
            blocks[key].append(i)
    is_one_text = all(x.topic is mentions[0].topic for x in mentions)
    least = _VERY_LIKE if is_one_text else _LIKE
    numbers: dict[str, int] = {}
    stems = numpy.array([numbers.setdefault(x.stem, len(numbers)) for x in mentions])
    topics = _topic_sketches(mentions)
    # Each mention's best partners so far, and how alike they are.
    partners = numpy.full((len(mentions), _PER_MENTION), -1, "int32")
    likeness = numpy.full(partners.shape, -numpy.inf, "float32")
    for rows in _windows(blocks):
        if (owners[rows] != owners[rows[0]]).any():
            table = _likeness(vectors[rows], stems[rows], owners[rows], least)
            table += topics[rows] @ topics[rows].T
            _keep_best(partners, likeness, rows, table)
    first, column = numpy.nonzero(numpy.isfinite(likeness))
    second = partners[first, column]
    codes = numpy.minimum(first, second) * len(mentions) + numpy.maximum(first, second)
    return numpy.column_stack(numpy.divmod(numpy.unique(codes), max(len(mentions), 1)))


def with_partners(stems: Sequence[str], vectors: numpy.ndarray) -> list[int]:
    """Of one document's mentions, those that have their stem or their like among the others."""
    counts = Counter(stems)
    is_paired = numpy.array([counts[stem] > 1 for stem in stems], bool)
    for start in range(0, len(stems), _WINDOW):
        action = vectors[start : start + 2 * _WINDOW, ACTION]
        is_paired[start : start + 2 * _WINDOW] |= (action @ action.T >= _VERY_LIKE).sum(axis=1) > 1
    return numpy.flatnonzero(is_paired).tolist()


def _day(mention: Mention) -> float:
    when = mention.when or mention.written
    return when.start if when else 0.0


def _keys(mention: Mention) -> Iterator[Hashable]:
    """Whatever two mentions of one event are likely to share."""
    yield "stem", mention.stem
    yield "day", int(_day(mention))
    for name in sorted(mention.argument_names | mention.sentence_names)[:_NAMES_READ]:
        yield "name", name


def _topic_sketches(mentions: Sequence[Mention]) -> numpy.ndarray:
    """Short vectors, whose products are near the cosines of the documents' words."""
    numbers: dict[Topic, int] = {}
    rows = [numbers.setdefault(mention.topic, len(numbers)) for mention in mentions]
    sketches = numpy.zeros((len(numbers), _SKETCH), "float32")
    for sketch, topic in zip(sketches, numbers, strict=True) if len(numbers) > 1 else ():
        for word, weight in topic.words.items():
            sign, column = divmod(zlib.crc32(word.encode()) % (2 * _SKETCH), _SKETCH)
            sketch[column] += weight if sign else -weight
    return sketches[rows]


def _windows(blocks: dict[Hashable, list[int]]) -> Iterator[numpy.ndarray]:
    step = _WINDOW // 2
    for block in blocks.values():
        for start in range(0, max(len(block) - step, 1), step) if len(block) > 1 else ():
            yield numpy.array(block[start : start + _WINDOW])


def _likeness(
    vectors: numpy.ndarray, stems: numpy.ndarray, owners: numpy.ndarray, least: float
) -> numpy.ndarray:
    action, context = (vectors[:, part].astype("float32") / SCALE for part in (ACTION, CONTEXT))
    table = action @ action.T
    is_ruled_out = ((table < least) & (stems[:, None] != stems)) | (owners[:, None] == owners)
    table += 0.5 * (context @ context.T)
    table[is_ruled_out] = -numpy.inf
    return table


def _keep_best(
    partners: numpy.ndarray, likeness: numpy.ndarray, rows: numpy.ndarray, table: numpy.ndarray
) -> None:
    """Add a window's best pairs to those that other blocks gave."""
    lines = numpy.arange(len(rows))[:, None]
    best = _largest(table, _PER_BLOCK)
    new, values = rows[best], table[lines, best]
    values[(new[:, :, None] == partners[rows][:, None, :]).any(axis=2)] = -numpy.inf
    new, values = numpy.hstack([partners[rows], new]), numpy.hstack([likeness[rows], values])
    best = _largest(values, _PER_MENTION)
    partners[rows], likeness[rows] = new[lines, best], values[lines, best]


def _largest(table: numpy.ndarray, count: int) -> numpy.ndarray:
    """The columns of each row's largest values."""
    return numpy.argpartition(-table, min(count, table.shape[1]) - 1, axis=1)[:, :count]
