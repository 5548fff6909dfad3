"""Sparse coding (lesson 10): X ≈ ZB, where each code in Z uses few of the atoms in B.

X is (N, D), with a patch in each row. The dictionary B is (K, D), with an atom in each row.
Z is (N, K): row i is the code of patch i, and Z[i, k] is the weight of atom k in it.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from course_lib.iteration import Iterated, Run, iterate, objective_change, relative_change
from course_lib.reduction.atoms import move_spare_atoms, reseed_unused, starting_atoms, unit_length
from course_lib.reduction.lasso import improve_codes, with_best_codes
from course_lib.validation import Floats, as_amount, as_matrix


@dataclass(frozen=True, repr=False, eq=False)
class SparseCoding(Iterated[Floats]):
    """`dictionary` is B and `codes` is Z. The history holds each round's dictionary."""

    dictionary: Floats
    codes: Floats
    objective: float


def sparse_coding(
    X: ArrayLike,
    n_atoms: int,
    penalty: float,
    *,
    init: ArrayLike | None = None,
    max_iter: int = 300,
    min_diff: float | None = None,
    seed: int = 0,
) -> SparseCoding:
    """Learn `n_atoms` atoms that code the rows of X sparsely (Olshausen and Field, 1996).

    The objective is ½‖X − ZB‖² + λ Σ|Z|, where λ is the `penalty` and each atom has length 1.
    The codes Z and the atoms B are improved in turn, so it never rises. The loop stops after
    `max_iter` rounds, or once a round gains at most `min_diff`: by default 2e-5 of the objective.

    With `init`, a (K, D) array of atoms, the two steps take turns from that start. Without it,
    the atoms start as rows of X, and a search follows the loop: it moves the least useful atom to
    a badly coded row, and runs the loop again. If the objective fell, that counts as a round.

    X is not centred. λ is in X's units: a row with ‖x‖ < λ gets a code of zeros.

    >>> fit = sparse_coding([[3, 4], [-6, -8]], n_atoms=1, penalty=1)
    >>> abs(fit.dictionary).round(3).tolist(), abs(fit.codes).round(3).tolist()
    ([[0.6, 0.8]], [[4.0], [9.0]])
    """
    X = as_matrix(X)
    penalty = as_amount(penalty, "penalty", positive=True)
    start = starting_atoms(X, n_atoms, init, seed)
    last_codes = np.zeros((len(X), n_atoms))

    def code_step(B: Floats) -> tuple[Floats, float]:
        """Given the atoms, improve the codes: the lesson's lasso, for all rows at once.

        The lesson sets one weight at a time to its match, moved towards 0 by λ: the soft threshold.
        `improve_codes` fits all weights together, and soft-thresholds those. It repeats that only
        ten times, since the best codes would be wasted on atoms that are about to change.
        """
        nonlocal last_codes  # kept between calls, so that each round goes on from the one before
        last_codes, objective = improve_codes(X, last_codes, B, penalty)
        return last_codes, objective

    def atom_step(Z: Floats, old_B: Floats) -> Floats:
        """Given the codes, point one atom at a time along what the others leave unexplained."""
        B = old_B.copy()
        ZX, ZZ = Z.T @ X, Z.T @ Z
        for k in range(n_atoms):
            B[k] = 0
            direction = ZX[k] - ZZ[k] @ B  # the lesson's Z[:, k] @ (X - Z @ B), multiplied out
            B[k] = unit_length(direction, if_zero=old_B[k])
        return reseed_unused(X, Z, B)  # an atom that no code uses gets the worst leftover

    def loop(B: Floats) -> Run[Floats, Floats]:
        """From the atoms B: code step, atom step, code step, ..., until a round gains little."""
        # `min_diff` is an amount of the objective, while the default is a share of it.
        measure = relative_change if min_diff is None else objective_change
        enough = 2e-5 if min_diff is None else min_diff
        return iterate(B, code_step, atom_step, change=measure, max_iter=max_iter, min_diff=enough)

    run = loop(start)
    if init is None:
        run = move_spare_atoms(X, run, loop, max_iter)  # beyond the lesson
    run = with_best_codes(X, run, penalty)  # the last codes are exact, not rough
    B, Z = run.params, run.hidden  # `iterate` serves many methods, so its names are general
    return SparseCoding(B, Z, run.objective, **run.progress)  # adds `history` and `converged`
