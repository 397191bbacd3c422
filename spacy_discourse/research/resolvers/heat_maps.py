"""Layer-by-head heat maps as one HTML page that needs no network."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape

import numpy

from ...display.page import Page

_CELL = 22
_MARGIN = 40
_LIGHT, _DARK = numpy.array([247, 251, 255]), numpy.array([8, 48, 107])
_STYLE = (
    "body{font:15px/1.4 system-ui,sans-serif;margin:2rem;color:#222;background:#fff}"
    "main{display:flex;flex-wrap:wrap;gap:0 2.5rem}h2{font-size:1rem;margin-bottom:.3rem}"
    "figure{display:inline-block;margin:0 .5rem 0 0}figcaption{text-align:center}"
    "svg{font-size:11px;text-anchor:middle;dominant-baseline:central}p{max-width:50rem}"
)


def render_heat_maps(
    rows: Mapping[str, numpy.ndarray], columns: Sequence[str], *, title: str, note: str
) -> Page:
    """Each row is (columns, layers, heads). All share one scale, so that they compare."""
    values = numpy.concatenate([maps.ravel() for maps in rows.values()])
    # One extreme head would otherwise leave the rest white.
    top = float(numpy.percentile(values, 99)) or 1.0
    sections = [
        f"<section><h2>{escape(name)}</h2>"
        + "".join(_figure(grid, caption, top) for grid, caption in zip(maps, columns, strict=True))
        + "</section>"
        for name, maps in rows.items()
    ]
    return Page(
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        f"<title>{escape(title)}</title><style>{_STYLE}</style></head>\n"
        f"<body><h1>{escape(title)}</h1><p>{escape(note)}</p>{_legend(top)}\n"
        f"<main>{''.join(sections)}</main></body></html>\n"
    )


def _figure(grid: numpy.ndarray, caption: str, top: float) -> str:
    height, width = (_MARGIN + _CELL * count for count in grid.shape)
    return (
        f'<figure><figcaption>{escape(caption)}</figcaption><svg width="{width}" '
        f'height="{height}">{"".join(_shapes(grid, top))}</svg></figure>\n'
    )


def _shapes(grid: numpy.ndarray, top: float) -> Iterator[str]:
    """The first layer is at the bottom."""
    layers, heads = grid.shape
    bottom, half = _CELL * layers, _CELL // 2
    for (layer, head), value in numpy.ndenumerate(grid):
        yield (
            f'<rect x="{_MARGIN + _CELL * head}" y="{bottom - _CELL * (layer + 1)}" '
            f'width="{_CELL}" height="{_CELL}" fill="{_colour(value / top)}">'
            f"<title>{layer + 1}:{head + 1} = {value:.2f}</title></rect>"
        )
    for layer in range(layers):
        yield _text(_MARGIN - half, bottom - _CELL * layer - half, layer + 1)
    for head in range(heads):
        yield _text(_MARGIN + _CELL * head + half, bottom + half, head + 1)
    yield _text(_MARGIN + half * heads, bottom + _MARGIN - half, "Head")
    yield f'<g transform="rotate(-90)">{_text(-half * layers, 8, "Layer")}</g>'


def _legend(top: float) -> str:
    steps = "".join(
        f'<rect x="{20 + 10 * i}" width="10" height="14" fill="{_colour(i / 19)}"/>'
        for i in range(20)
    )
    labels = _text(10, 7, 0) + _text(260, 7, f"{top:.1f} or more")
    return f'<svg width="300" height="14">{steps}{labels}</svg>'


def _text(x: int, y: int, text: object) -> str:
    return f'<text x="{x}" y="{y}">{text}</text>'


def _colour(share: float) -> str:
    return "#" + bytes((_LIGHT + min(share, 1) * (_DARK - _LIGHT)).astype("uint8")).hex()
