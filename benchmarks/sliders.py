"""Key press to picture in Chromium, on a high-DPI screen, against `interact` with inline pyplot.

Each control is moved to values that it has not had. A row gives the median of all key presses for a
K-means explorer, and that of our slowest control for any other.
"""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import nbformat
from playwright.sync_api import Page

import course_lib as cl
from benchmarks.comparison import Row
from tests.browser import run_all_cells, running_notebook

KMEANS = ("kmeans_", "first_clusters", "penguin_clusters", "scaling_effect")
LONGEST_SECONDS = 0.3

STOPWATCH = """side => {
    const image = () => side.querySelector("img"), before = image().src;
    let pressed;
    addEventListener("keydown", event => pressed = event.timeStamp, {once: true, capture: true});
    window.lap = new Promise(resolve => {
        const observer = new MutationObserver(async () => {
            if (!image() || image().src === before) return;
            observer.disconnect();
            await image().decode();
            resolve(performance.now() - pressed);
        });
        observer.observe(side, {subtree: true, childList: true, attributes: true});
        setTimeout(() => resolve(null), 20000);
    });
}"""


def seconds_by_control(page: Page, side: str, presses: list) -> dict[str, list[float]]:
    box, laps = page.locator(f".side-{side}"), defaultdict(list)
    box.locator("img").scroll_into_view_if_needed()
    for name, button, key, changes in presses:
        control = f".control-{name}"
        box.locator(f"{control} .noUi-handle, {control} button, button{control}").nth(
            button
        ).focus()
        page.wait_for_timeout(300)
        box.evaluate(STOPWATCH)
        page.keyboard.press(key)
        if changes:
            laps[re.sub(r"email\d_w\d", "vote", name)].append(page.evaluate("lap") / 1000)
        else:
            page.wait_for_timeout(1000)
    return laps


def row(page: Page, name: str, by_hand: bool = False) -> Row:
    is_kmeans = name.startswith(KMEANS)
    page.evaluate(
        "code => jupyterapp.shell.currentWidget.model.cells.get(1).sharedModel.setSource(code)",
        f"show({name!r}, {not is_kmeans}, {by_hand})",
    )
    run_all_cells(page)
    printed = page.get_by_text(re.compile("PRESSES .* END")).inner_text()
    presses = json.loads(printed.strip().removeprefix("PRESSES").removesuffix("END"))
    ours, theirs = (seconds_by_control(page, side, presses) for side in ("ours", "peer"))
    slowest = max(ours, key=lambda control: median(ours[control]))
    controls = list(ours) if is_kmeans else [slowest]
    return Row(
        f"Slider `{name}`",
        ", ".join(controls),
        "plain pyplot" if by_hand else "twin" if is_kmeans else "twin, scikit-learn",
        5 if is_kmeans else 3,
        *(median(lap for control in controls for lap in laps[control]) for laps in (ours, theirs)),
        as_good=median(ours[slowest]) < LONGEST_SECONDS,
    )


def rows() -> Iterator[Row]:
    """Set SLIDERS to a pattern to time only some."""
    root = str(Path(__file__).parents[1])
    setup = f"import sys; sys.path.append({root!r}); from benchmarks._interact import show"
    with TemporaryDirectory() as source, TemporaryDirectory() as scratch:
        notebook = Path(source, "sliders.ipynb")
        cells = [nbformat.v4.new_code_cell(code) for code in (setup, "None")]
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), notebook)
        # nbgrader is installed as a peer, but students do not have its extensions running.
        config = Path(scratch, ".jupyter", "labconfig", "page_config.json")
        config.parent.mkdir(parents=True)
        config.write_text('{"disabledExtensions": {"@jupyter/nbgrader": true}}')
        with running_notebook(notebook, Path(scratch), sharpness=2) as page:
            row(page, "kmeans_steps")  # the warm-up, as for every other benchmark
            yield row(page, "kmeans_steps", by_hand=True)
            for name in cl.explore.__all__:
                if re.search(os.environ.get("SLIDERS", ""), name):
                    yield row(page, name)
