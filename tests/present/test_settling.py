import numpy as np
import pandas as pd
import pytest

from hci_core.present.settling import settling_figure, settling_sentence

FALLING, SWAPPED = np.array([0.9, 0.5, 0.1]), np.array([0.5, 0.9, 0.1])


@pytest.mark.parametrize(
    ("history", "words"),
    [
        ([FALLING], "starting point"),
        ([FALLING, SWAPPED], "moved 2 of the 3."),
        ([FALLING, SWAPPED, SWAPPED], "last answer has left the ranking as it was"),
        ([SWAPPED, FALLING, SWAPPED, SWAPPED, SWAPPED / 2], "last 2 answers have left"),
        ([np.linspace(0, 1, 20)] * 4, "last 3 answers have left the top 8"),
    ],
)
def test_the_sentence_counts_what_moved_or_how_long_nothing_has(history, words):
    assert words in settling_sentence(dict(enumerate(history)))


def test_a_leader_is_traced_from_further_down_to_its_name():
    names = pd.Series([f"<b>{row}</b>" for row in range(20)])
    figure = settling_figure({4: np.linspace(1, 0, 20), 5: np.linspace(0, 1, 20)}, names)
    labels, leader = figure.layout.yaxis.ticktext, figure.data[-1]
    assert [labels[lane - 1] for lane in leader.y] == ["further down", "<b>1. &lt;b&gt;19&lt;/b&gt;</b> · 100"]
    assert leader.x == (4, 5)


def test_equal_scores_share_a_rank_but_not_a_lane():
    figure = settling_figure({0: np.array([0.5, 0.5])}, pd.Series(["a", "b"]))
    assert [label[3:7] for label in figure.layout.yaxis.ticktext] == ["1. a", "1. b"]
    assert sorted(trace.y for trace in figure.data) == [(1,), (2,)]
