"""The integer program behind the decoder: choose options of most worth, at most so many a row."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from typing import Any, NamedTuple

import highspy
import numpy
import pulp
from scipy.sparse import block_array, csr_array
from scipy.sparse.csgraph import connected_components

_TOLERANCE = 1e-6
_FEW_ROWS = 1000
_MAX_PART = 1500


class Row(NamedTuple):
    options: tuple[int, ...]
    most: int


class Packing:
    """Grows a few rows at a time, and starts each solve from the last one's basis."""

    def __init__(self, *, max_nodes: int, max_rows: int) -> None:
        """`max_rows` is what the integer solver may be given over all solves."""
        self._max_nodes, self._rows_left = max_nodes, max_rows
        self._worth: list[float] = []
        self._rows: list[Row] = []
        self._solved: dict[tuple[bytes, bytes], tuple[numpy.ndarray, bool]] = {}
        self._needed: list[int] = []
        self._relaxation: Any = highspy.Highs()
        self._relaxation.setOptionValue("output_flag", False)
        self._relaxation.setOptionValue("presolve", "off")
        # One thread gives the same result every time, and leaves no pool for a fork to break.
        self._relaxation.setOptionValue("threads", 1)
        self._relaxation.changeObjectiveSense(highspy.ObjSense.kMaximize)

    def add(self, worth: Sequence[float], rows: Sequence[Row]) -> None:
        """New options, numbered on from the last, and new rows."""
        count, none = len(worth), numpy.zeros(0, "int32")
        bounds = numpy.zeros(count), numpy.ones(count)
        self._relaxation.addCols(count, numpy.array(worth), *bounds, 0, none, none, numpy.zeros(0))
        matrix = _matrix(rows, len(self._worth) + count)
        limits = (
            numpy.full(len(rows), -highspy.kHighsInf),
            numpy.array([x.most for x in rows], float),
        )
        self._relaxation.addRows(
            len(rows), *limits, matrix.nnz, matrix.indptr[:-1], matrix.indices, matrix.data
        )
        self._worth += worth
        self._rows += rows

    def solve(self) -> tuple[numpy.ndarray, bool]:
        """Whether each option is chosen, and whether that choice is known to be the best.

        The linear relaxation is nearly always whole already. Only the independent parts where
        it is not go to the integer solver.
        """
        # The first solve in a thread fixes HiGHS's `threads` there, and any other value then
        # fails. In a new thread, ours and the calling program's solves cannot break each other.
        with ThreadPoolExecutor(1) as new_thread:
            return new_thread.submit(self._solve).result()

    def _solve(self) -> tuple[numpy.ndarray, bool]:
        self._relaxation.run()
        solution = self._relaxation.getSolution()
        values, binding = numpy.array(solution.col_value), numpy.abs(solution.row_dual) > 1e-9
        if self._relaxation.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            values, binding = numpy.full(len(self._worth), 0.5), numpy.ones(len(self._rows), bool)
        if (numpy.abs(values - values.round()) <= _TOLERANCE).all():
            return values > 0.5, True
        matrix = _matrix(self._rows, len(values))
        limits = numpy.array([row.most for row in self._rows])
        # Rows that do not bind would tie a long text into one part. Leave them out until they do.
        kept = binding | (len(self._rows) <= _FEW_ROWS)
        kept[self._needed] = True
        while True:
            chosen, is_best = self._solve_parts(matrix, numpy.flatnonzero(kept), values)
            broken = numpy.flatnonzero(matrix @ chosen > limits)
            if not len(broken):
                return chosen, is_best
            # With them go their neighbours, which the next choice would break instead.
            nearby = numpy.flatnonzero(matrix @ (chosen != (values > 1 - _TOLERANCE)))
            self._needed += [*broken, *nearby]
            kept[self._needed] = True

    def _solve_parts(
        self, matrix: csr_array, kept: numpy.ndarray, values: numpy.ndarray
    ) -> tuple[numpy.ndarray, bool]:
        chosen, is_best = values > 1 - _TOLERANCE, True
        _, parts = connected_components(block_array([[None, matrix[kept].T], [matrix[kept], None]]))
        of_option, of_row = parts[: len(values)], parts[len(values) :]
        for part in numpy.unique(of_option[~chosen & (values > _TOLERANCE)]):
            options, rows = numpy.flatnonzero(of_option == part), kept[of_row == part]
            key = options.tobytes(), rows.tobytes()
            if key not in self._solved:
                self._solved[key] = self._solve_part(options, rows, chosen)
            chosen[options], is_part_best = self._solved[key]
            is_best &= is_part_best
        return chosen, is_best

    def _solve_part(
        self, options: numpy.ndarray, indices: numpy.ndarray, whole: numpy.ndarray
    ) -> tuple[numpy.ndarray, bool]:
        rows = [self._rows[i] for i in indices]
        if len(rows) <= min(self._rows_left, _MAX_PART):
            self._rows_left -= len(rows)
            if (found := self._solve_integers(options.tolist(), rows)) is not None:
                return found, True
        return self._fill_greedily(options, rows, whole), False

    def _solve_integers(self, options: list[int], rows: list[Row]) -> numpy.ndarray | None:
        problem = pulp.LpProblem("timeline", pulp.LpMaximize)
        x = {i: problem.add_variable(f"x{i}", 0, 1, pulp.LpInteger) for i in options}
        problem += pulp.LpAffineExpression((x[i], self._worth[i]) for i in options)
        for row in rows:
            problem += pulp.LpAffineExpression((x[i], 1) for i in row.options) <= row.most
        try:
            problem.solve(pulp.HiGHS(msg=False, threads=1, gapRel=0, mip_max_nodes=self._max_nodes))
        except KeyError:  # PuLP has no name for the status that HiGHS gives at its node limit.
            return None
        if problem.sol_status != pulp.LpSolutionOptimal:
            return None
        return numpy.array([x[i].value() > 0.5 for i in options])

    def _fill_greedily(
        self, options: numpy.ndarray, rows: list[Row], whole: numpy.ndarray
    ) -> numpy.ndarray:
        """What the relaxation chose outright, and then whatever else fits, the best first."""
        room = [row.most for row in rows]
        rows_of: dict[int, list[int]] = {option: [] for option in options.tolist()}
        for i, row in enumerate(rows):
            for option in row.options:
                rows_of[option].append(i)
        chosen = set()
        for option in sorted(rows_of, key=lambda i: (not whole[i], -self._worth[i])):
            if all(room[i] for i in rows_of[option]):
                chosen.add(option)
                for i in rows_of[option]:
                    room[i] -= 1
        return numpy.array([option in chosen for option in rows_of])


def _matrix(rows: Sequence[Row], width: int) -> csr_array:
    indices = numpy.fromiter(chain.from_iterable(row.options for row in rows), "int32")
    starts = numpy.cumsum([0, *(len(row.options) for row in rows)], dtype="int32")
    return csr_array((numpy.ones(len(indices)), indices, starts), shape=(len(rows), width))
