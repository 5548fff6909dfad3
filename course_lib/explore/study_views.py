"""The two pictures of the reader's table, and the report on what was left out of them."""

from html import escape

import numpy as np

from course_lib.explore.study import Study
from course_lib.plots import marks
from course_lib.plots.canvas import Canvas
from course_lib.plots.choosing import (
    SILHOUETTE_PANEL,
    draw_scores,
    draw_silhouettes,
    score_panels,
    verdict,
)
from course_lib.plots.panel import Panel
from course_lib.plots.profiles import MAX_ROWS, brief_number, draw_profiles, profile_panel


def draw_clusters(canvas: Canvas, study: Study, k: int) -> str:
    """A 2-D view of the rows, and each cluster's profile."""
    labels, rows = study.labels(k), study.shown_rows(k)
    if len(study.columns) > 2:
        points = study.view.transform(study.X[rows])
        share = study.view.explained_variance_ratio.sum()
        plane = Panel.around(points, f"2-D view: {share:.0%} of the variance", "PC 1", "PC 2")
    else:
        points = np.column_stack([study.values[rows], np.flatnonzero(study.complete)[rows]])[:, :2]
        plane = Panel.around(points, "The rows", *[*study.columns, "row"][:2], equal=False)

    means, sizes = study.profiles(k), np.bincount(labels)
    spreads = study.values.std(axis=0)[:, None]
    contrasts = means.to_numpy() - study.values.mean(axis=0)[:, None]
    contrasts /= np.where(spreads > 0, spreads, 1)
    telling = np.sort(np.argsort(-(contrasts**2) @ sizes, kind="stable")[:MAX_ROWS])
    title = "Means, in the original units"
    if len(telling) < len(means):
        title = f"Means of the {MAX_ROWS} columns that differ most"
    left, right = canvas.panels(plane, profile_panel(means.index[telling].tolist(), title))
    marks.clusters(left, points, labels[rows], marks.dot_size(len(rows)))
    draw_profiles(right, means.iloc[telling], contrasts[telling], sizes)
    return (
        f"K = {k} on {len(labels):,} of {len(study.table):,} rows. Mean silhouette "
        f"{study.silhouettes(k).mean():.2f}. Red cells are above average, blue ones below."
    )


def draw_choice(canvas: Canvas, study: Study, k: int) -> str:
    """The loss and the mean silhouette for each K, and every row's silhouette at this one."""
    left, middle, right = canvas.panels(*score_panels(study.choice.ks), SILHOUETTE_PANEL)
    draw_scores(left, middle, study.choice, k)
    values = study.silhouettes(k)
    draw_silhouettes(right, values, study.labels(k)[study.shown_rows(k)])
    return f"{verdict(study.choice)} At K = {k} it is {values.mean():.2f}."


def column_report(kinds: dict[str, str], chosen: tuple[str, ...]) -> list[str]:
    """Which columns are not clustered and why, and which are although they look unfit."""
    groups: dict[str, list[str]] = {}
    used = set(chosen)
    for name, kind in kinds.items():
        if name not in used:
            reason = "not chosen" if kind == "numbers" else kind
            groups.setdefault(f"Left out ({reason})", []).append(name)
        elif kind != "numbers":
            groups.setdefault(f"Clustered, but doubtful ({kind})", []).append(name)
    return [f"{heading}: {_listed(names)}." for heading, names in groups.items()]


def row_report(study: Study) -> str:
    """How many rows have gaps, and in which columns."""
    if study.complete.all():
        return "No value is missing in the chosen columns."
    gappy = study.table.loc[~study.complete, study.columns]
    counts = (~np.isfinite(gappy.to_numpy(dtype=float, na_value=np.nan))).sum(axis=0)
    worst = [
        f"{counts[i]:,} in {study.columns[i]}"
        for i in np.argsort(-counts, kind="stable")
        if counts[i]
    ]
    return f"Rows with missing values, which get no cluster: {len(gappy):,} ({_listed(worst)})."


def profile_table(study: Study, k: int) -> str:
    """The means as folded HTML, to copy from: it has room for more columns, in any script."""
    rows = "".join(
        f"<tr><th>{escape(str(name))}</th>"
        + "".join(f'<td style="padding-left: 16px">{brief_number(x, 20)}</td>' for x in means)
        for name, *means in study.profiles(k).head(200).itertuples()
    )
    head = "".join(f"<th>{cluster}</th>" for cluster in range(k))
    return (
        '<details><summary style="cursor: pointer">The means as a table</summary>'
        f'<table style="text-align: right"><tr><th>cluster</th>{head}</tr>{rows}</table></details>'
    )


def _listed(names: list[str]) -> str:
    return ", ".join(names[:8]) + (f" and {len(names) - 8:,} more" if len(names) > 8 else "")
