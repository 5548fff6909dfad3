"""Grading: `course check`, `course grade` and `course gradescope`. See `docs/grading.md`.

Student code runs only in a worker (`worker`, `statements`, `dependencies`, `confinement`), which
is given inputs and returns values. Every other module belongs to the supervising process, which
holds the expected values and awards the points.
"""
