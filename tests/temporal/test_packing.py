"""The solver shares its process with other users of HiGHS."""

import multiprocessing

import highspy
import pytest

from spacy_discourse.temporal.packing import Packing, Row


def solve_ours():
    """A ring of five, whose relaxation is fractional and where the greedy choice is wrong."""
    packing = Packing(max_nodes=100)
    packing.add([1.0, 0.95, 0.7, 0.7, 0.95], [Row((i, (i + 1) % 5), 1) for i in range(5)])
    assert packing.improve(packing.dive()).nonzero()[0].tolist() == [1, 4]


def solve_theirs(threads):
    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    highs.setOptionValue("threads", threads)
    highs.addVar(0, 1)
    assert highs.run() == highspy.HighsStatus.kOk


@pytest.fixture(autouse=True)
def unused_highs():
    highspy.Highs.resetGlobalScheduler(True)
    yield
    highspy.Highs.resetGlobalScheduler(True)


def test_we_solve_after_a_solve_with_more_threads():
    solve_theirs(threads=2)
    solve_ours()
    solve_theirs(threads=2)


def test_others_solve_with_more_threads_after_us():
    solve_ours()
    solve_theirs(threads=2)


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_a_forked_child_solves_too():
    solve_theirs(threads=2)
    solve_ours()
    child = multiprocessing.get_context("fork").Process(target=solve_ours, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0
