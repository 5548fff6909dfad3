"""A first look at a table: each column's role, gaps and shape."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from course_lib.tables.names import unused_name
from course_lib.tables.survey.cards import cards
from course_lib.tables.survey.column import Column
from course_lib.tables.survey.missing_codes import missing_codes
from course_lib.tables.survey.roles import role_of_numbers, role_of_text


@dataclass(frozen=True, repr=False, eq=False)
class Survey:
    """A table's columns by name. A notebook shows a small histogram for each."""

    columns: dict[str, Column]

    def named(self, *roles: str) -> list[str]:
        """The columns that have one of these roles."""
        return [name for name, column in self.columns.items() if column.role in roles]

    @property
    def chosen(self) -> list[str]:
        """The columns to start with: the measurements, or the categories if there are none."""
        if self.named("numbers"):
            return self.named("numbers", "true/false")
        return self.named("categories", "true/false")

    @property
    def skewed(self) -> list[str]:
        """The amounts with a long tail of large values, and no negative one."""
        return [name for name, c in self.columns.items() if c.is_skewed and c.has_logarithms]

    def values(self, names: Iterable[str], *, fill: bool = False) -> pd.DataFrame:
        """Those columns as floats and categories, with NaN for gaps and for missing-value codes.

        `fill` puts the median or the commonest category there, except in a wholly empty row.
        """
        names = [str(name) for name in names]
        if not names:
            raise ValueError("No column is chosen. Choose at least one of numbers or categories.")
        for name in names:
            if name not in self.columns:
                raise ValueError(f"There is no column {name!r}. There are {list(self.columns)}.")
            if not self.columns[name].can_be_clustered:
                raise ValueError(f"{name!r} is {self.columns[name].role}, and cannot be clustered.")
        data = pd.DataFrame({name: self.columns[name].values for name in names})
        if not fill:
            return data
        filled = pd.DataFrame({name: self.columns[name].filled() for name in names})
        filled.loc[data.isna().all(axis=1).to_numpy()] = np.nan
        return filled

    def __repr__(self) -> str:
        return "\n".join(
            f"{name}: {column.role}, {column.gaps:,} missing"
            for name, column in self.columns.items()
        )

    def _repr_html_(self) -> str:
        return cards(self.columns, self.chosen)


def survey(table: pd.DataFrame, *, real: Collection[float] = ()) -> Survey:
    """Judge each column of a table: is it a measurement, and which of its values are missing?

    A repeated, isolated extreme such as -999 counts as missing, unless it is listed as `real`.

    >>> table = pd.DataFrame({"UserID": [8, 3, 5, 6], "age": [31, 58, -999, 40]})
    >>> survey(table)
    UserID: ids, 0 missing
    age: numbers, 1 missing
    >>> survey(table).values(["age"])["age"].tolist()
    [31.0, 58.0, nan, 40.0]
    """
    table = with_distinct_names(table)
    numbers = {
        name: _finite(cells)
        for name, cells in table.items()
        if cells.dtype.kind in "iuf" or _is_true_false(cells)
    }
    found = missing_codes({name: cells.dropna().to_numpy() for name, cells in numbers.items()})
    columns = {}
    for name, cells in table.items():
        values = numbers.get(name, cells)
        codes = {x: int((values == x).sum()) for x in found.get(name, ()) if x not in real}
        if codes:
            values = values.mask(values.isin(codes))
        columns[name] = _column(name, cells, values, codes)
    return Survey(columns)


def with_distinct_names(table: pd.DataFrame) -> pd.DataFrame:
    """The table with a different text as each column's name."""
    names: dict[str, None] = {}
    for name in table.columns:
        names[unused_name(str(name), names)] = None
    return table.set_axis(list(names), axis=1).infer_objects()


def _finite(cells: pd.Series) -> pd.Series:
    values = cells.to_numpy(dtype=float, na_value=np.nan)
    return pd.Series(np.where(np.isfinite(values), values, np.nan), index=cells.index)


def _is_true_false(cells: pd.Series) -> bool:
    return pd.api.types.infer_dtype(cells) == "boolean"  # also where gaps made the type `object`


def _column(name: str, cells: pd.Series, values: pd.Series, codes: dict[float, int]) -> Column:
    """`cells` are as read, and `values` as floats where that is possible."""
    known = values.dropna()
    if known.empty:
        return Column("empty", values.astype(object), codes)
    if cells.dtype.kind in "mM":
        role = "dates"
    elif _is_true_false(cells):
        role = "true/false"
    elif cells.dtype.kind in "iuf":
        role = role_of_numbers(name, known.to_numpy())
    else:
        values, known = values.astype(str).where(values.notna()), known.astype(str)
        role = role_of_text(name, known)
        if role in ("categories", "labels"):
            values = values.astype("category")
    if 2 * len(known) < len(values):
        role = "mostly missing"
    elif (known == known.iloc[0]).all():
        role = "constant"
    return Column(role, values, codes)
