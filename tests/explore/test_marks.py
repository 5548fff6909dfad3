import numpy as np
import pytest

from course_lib.plots import marks
from course_lib.plots.canvas import Canvas
from course_lib.plots.panel import Panel


@pytest.mark.parametrize("log", [False, True])
def test_a_dot_lands_where_matplotlib_puts_it(log):
    canvas = Canvas()
    panel = Panel(xlim=(1, 100), ylim=(1, 100), xlog=log, ylog=log, bare=True)

    def middle_of_the_ink(draw):
        (axes,) = canvas.panels(panel)
        draw(axes)
        return np.argwhere(np.asarray(canvas.picture("", "").image)[..., 0] < 128).mean(axis=0)

    ours = middle_of_the_ink(lambda axes: marks.dots(axes, [(7, 30)], "black"))
    theirs = middle_of_the_ink(lambda axes: axes.plot(7, 30, "ko"))
    assert ours == pytest.approx(theirs, abs=1.5)
