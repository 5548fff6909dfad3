import numpy as np
import pytest

from course_lib.plots import marks, style
from course_lib.plots.canvas import Canvas
from course_lib.plots.panel import Panel


def ink(panel, draw):
    """The (row, column) of every dark pixel."""
    canvas = Canvas()
    draw(*canvas.panels(panel))
    return np.argwhere(np.asarray(canvas.picture("", "").image)[..., 0] < 128)


def blank(log=False, **options):
    return Panel(xlim=(1, 100), ylim=(1, 100), xlog=log, ylog=log, bare=True, **options)


@pytest.mark.parametrize("log", [False, True])
def test_a_dot_lands_where_matplotlib_puts_it(log):
    ours = ink(blank(log), lambda axes: marks.dots(axes, [(7, 30)], "black"))
    theirs = ink(blank(log), lambda axes: axes.plot(7, 30, "ko"))
    assert ours.mean(axis=0) == pytest.approx(theirs.mean(axis=0), abs=1.5)


@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize("side", ["left", "center", "right"])
@pytest.mark.parametrize("words", ["Ågypt", "from $1 to $2", "two\nlines"])
def test_a_label_matches_matplotlibs(log, side, words):
    look = {"ha": side, "va": "center", "size": 14, "color": style.INK}
    ours = ink(blank(log), lambda axes: marks.text(axes, 20, 30, words, **look))
    theirs = ink(blank(log), lambda axes: axes.text(20, 30, words, parse_math=False, **look))
    assert len(ours) == pytest.approx(len(theirs), rel=0.1)
    assert ours[:, 0].mean() == pytest.approx(theirs[:, 0].mean(), abs=1)  # not upside down
    for summary in (np.min, np.max):
        assert summary(ours, axis=0) == pytest.approx(summary(theirs, axis=0), abs=1.5)


def test_an_empty_label_draws_nothing():
    assert len(ink(blank(), lambda axes: marks.text(axes, 20, 30, ""))) == 0


def test_an_underlay_is_drawn_once_and_shows_in_every_picture():
    calls, canvas = [], Canvas()

    def underlay(axes):
        calls.append(axes)
        marks.dots(axes, [(7, 30)], "black")

    for _ in range(2):
        canvas.panels(blank(underlay=underlay))
        assert np.asarray(canvas.picture("", "").image).min() == 0
    assert len(calls) == 1
