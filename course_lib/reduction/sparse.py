"""Sparse coding: X ≈ ZB, where each row of Z uses only a few of the atoms in the rows of B.

The objective is ½‖X − ZB‖² + penalty · Σ|Z|. This file holds the loop and the step that improves
the atoms; `lasso.py` holds the step that finds the codes.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from course_lib.distances import squared_norms
from course_lib.iteration import Iterated, Run, Step, iterate, objective_change
from course_lib.reduction.lasso import Lasso
from course_lib.validation import Floats, as_amount, as_count, as_matrix, random_generator

MAX_ATOMS = 5_000  # several atoms × atoms tables, of 200 MB each, are needed at once


@dataclass(frozen=True, repr=False, eq=False)
class SparseCoding(Iterated[Floats]):
    """X ≈ `codes` @ `dictionary`, (N, K) and (K, D). The history holds each round's dictionary."""

    dictionary: Floats
    codes: Floats
    objective: float


def sparse_encode(X: ArrayLike, dictionary: ArrayLike, penalty: float) -> Floats:
    """The (N, K) codes Z that minimise ½‖X − ZB‖² + penalty · Σ|Z| (Tibshirani, 1996).

    X is (N, D), and the `dictionary` B is (K, D), used as given. Unused atoms get exactly 0.
    With no penalty the codes are those of least squares.

    >>> sparse_encode([[3, 0.5], [-2, 4]], [[1, 0], [0, 1]], penalty=1).round(6).tolist()
    [[2.0, 0.0], [-1.0, 3.0]]
    """
    X = as_matrix(X)
    dictionary = as_matrix(dictionary, "dictionary", n_columns=X.shape[1])
    _as_atom_count(len(dictionary), "The number of rows in dictionary")
    penalty = as_amount(penalty, "penalty")
    if penalty == 0:
        return np.asarray(np.linalg.lstsq(dictionary.T, X.T)[0].T, dtype=float)
    return Lasso(X, dictionary, penalty).solve(np.zeros((len(X), len(dictionary))))


def sparse_coding(
    X: ArrayLike,
    n_atoms: int,
    penalty: float,
    *,
    max_iter: int = 300,
    min_diff: float | None = None,
    seed: int = 0,
) -> SparseCoding:
    """Learn `n_atoms` unit atoms that code the rows of X sparsely (Olshausen and Field, 1996).

    From random atoms, codes and atoms are improved in turn, so ½‖X − ZB‖² + penalty · Σ|Z| never
    rises. The loop ends near a local minimum: after `max_iter` rounds, or once a round gains at
    most `min_diff`, by default 1/100,000 of the starting objective. After that, the most
    dispensable atom is moved for as long as refitting from there pays; each such move counts as one
    round. X, (N, D), is not centred. The penalty is in X's units: a row shorter than it gets a code
    of zeros.

    >>> fit = sparse_coding([[3, 4], [-6, -8]], n_atoms=1, penalty=1)
    >>> abs(fit.dictionary).round(3).tolist(), abs(fit.codes).round(3).tolist()
    ([[0.6, 0.8]], [[4.0], [9.0]])
    """
    X = as_matrix(X)
    n_atoms = as_count(n_atoms, "n_atoms", most=len(X), because="X has only that many rows")
    _as_atom_count(n_atoms, "n_atoms")
    penalty = as_amount(penalty, "penalty", positive=True)
    start = random_atoms(n_atoms, X.shape[1], seed)
    if min_diff is None:
        min_diff = 1e-5 * learn_atoms(X, start, penalty, max_iter=0).objective
    run = learn_atoms(X, start, penalty, max_iter=max_iter, min_diff=min_diff)
    history = list(run.history)

    # In the usual local minimum, two atoms share one pattern and another pattern has none.
    while len(history) <= max_iter:
        moved = _move_spare_atom(X, run.hidden, run.params)
        trial = learn_atoms(X, moved, penalty, run.hidden, max_iter=max_iter, min_diff=min_diff)
        if not trial.converged or trial.objective >= run.objective - 20 * min_diff:
            break
        run = trial
        history.append(run.history[-1])

    # The loop's codes are rough. Those returned are the best for the last dictionary.
    codes = Lasso(X, run.params, penalty).solve(run.hidden)
    objective = float(row_objectives(X, codes, run.params, penalty).sum())
    history[-1] = Step(run.params, objective)
    return SparseCoding(
        run.params, codes, objective, history=tuple(history), converged=run.converged
    )


def random_atoms(n_atoms: int, n_dims: int, seed: int = 0) -> Floats:
    """Unit rows that point anywhere with equal chance."""
    atoms = random_generator(seed).normal(size=(n_atoms, n_dims))
    return atoms / np.linalg.norm(atoms, axis=1, keepdims=True)


def learn_atoms(
    X: Floats,
    start: Floats,
    penalty: float,
    known_codes: Floats | None = None,
    *,
    max_iter: int,
    min_diff: float = 0,
) -> Run[Floats, Floats]:
    """The loop. Solving for the codes exactly would be wasted on atoms that are about to move."""
    codes = np.zeros((len(X), len(start))) if known_codes is None else known_codes

    def improve_codes(dictionary: Floats) -> tuple[Floats, float]:
        nonlocal codes
        lasso = Lasso(X, dictionary, penalty)
        proposed = lasso.approach(lasso.matches, codes, n_steps=10)  # fewer would stall
        old, new = (row_objectives(X, Z, dictionary, penalty) for Z in (codes, proposed))
        proposed[old < new] = codes[old < new]  # a few steps of ADMM can make a row worse
        codes = proposed
        return codes, float(np.minimum(old, new).sum())

    return iterate(
        start,
        e_step=improve_codes,
        m_step=lambda codes, dictionary: improve_atoms(X, codes, dictionary),
        change=objective_change,
        max_iter=max_iter,
        min_diff=min_diff,
    )


def row_objectives(X: Floats, codes: Floats, dictionary: Floats, penalty: float) -> Floats:
    """(N,) each row's share of the objective."""
    return squared_norms(X - codes @ dictionary) / 2 + penalty * np.einsum("nk->n", np.abs(codes))


def improve_atoms(X: Floats, codes: Floats, dictionary: Floats) -> Floats:
    """Give each atom in turn the best unit direction, with the codes and other atoms held still."""
    atoms = dictionary.copy()
    together, targets = codes.T @ codes, codes.T @ X
    unused = np.flatnonzero(together.diagonal() == 0).tolist()
    np.fill_diagonal(together, 0)
    for k in range(len(atoms)):
        _point_along(atoms[k], targets[k] - together[k] @ atoms)  # what the others leave over

    # An unused atom can move at no cost. Aim it at the worst-fitted row's error.
    if unused:
        residuals = X - codes @ atoms
        errors = squared_norms(residuals)
        for k in unused:
            _point_along(atoms[k], residuals[errors.argmax()])
            errors -= (residuals @ atoms[k]) ** 2  # so that the next one is aimed elsewhere
    return atoms


def _move_spare_atom(X: Floats, codes: Floats, dictionary: Floats) -> Floats:
    """Aim the most dispensable atom, one that is little used or has a twin, at the worst error."""
    likeness = (dictionary @ dictionary.T) ** 2
    np.fill_diagonal(likeness, 0)
    worth = squared_norms(codes.T) * (1 - likeness.max(axis=1))
    residuals = X - codes @ dictionary
    atoms = dictionary.copy()
    _point_along(atoms[worth.argmin()], residuals[squared_norms(residuals).argmax()])
    return atoms


def _point_along(atom: Floats, direction: Floats) -> None:
    """Set the atom to that direction, at length 1. A zero direction leaves it as it is."""
    if (size := np.abs(direction).max()) > 0:
        atom[:] = direction / size  # first to a size whose square cannot overflow
        atom /= np.sqrt(atom @ atom)


def _as_atom_count(count: int, name: str) -> int:
    return as_count(count, name, most=MAX_ATOMS, because="the codes need atoms × atoms tables")
