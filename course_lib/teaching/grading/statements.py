"""A notebook's code as top-level statements, so that one bad line spoils nothing around it."""

import __future__

import ast
import linecache
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from types import CodeType

# These magics run their code in the notebook's namespace, so the code is kept without them.
WRAPPING_MAGIC = re.compile(r"^([ \t]*)(?:%%(?:time|capture|prun)\b.*|%time[ \t]+)", re.M)
OPENS_A_STATEMENT = re.compile(r"(?!(else|elif|except|finally)\b)[\w@]")
UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


@dataclass(frozen=True)
class Statement:
    cell: str
    tree: ast.stmt
    code: CodeType


@dataclass(frozen=True)
class Unreadable:
    """Code with a syntax error, and the functions that it was to define."""

    message: str
    functions: list[str]


def read_cell(source: str, cell: str) -> Iterator[Statement | Unreadable]:
    """The statements of one cell. `cell` names it in messages.

    >>> [type(part).__name__ for part in read_cell("a = 1\\nb = (\\nc = 3", "cell 1")]
    ['Statement', 'Unreadable', 'Statement']
    """
    try:
        parts: list[Statement | Unreadable] = [*_compile(source, cell)]
    except UNREADABLE:
        source = _without_magics(source)
        parts = [*_salvage(source, cell)]
    # Error messages quote the student's line from here.
    linecache.cache[cell] = (len(source), None, source.splitlines(keepends=True), cell)
    yield from parts


def _compile(source: str, cell: str) -> Iterator[Statement]:
    for tree in ast.parse(source, cell).body:
        # Annotations stay unevaluated: one that names a missing import must not cost an answer.
        flags = __future__.annotations.compiler_flag
        yield Statement(cell, tree, compile(ast.Module([tree], []), cell, "exec", flags))


def _without_magics(source: str) -> str:
    from IPython.core.inputtransformer2 import TransformerManager

    try:
        return TransformerManager().transform_cell(WRAPPING_MAGIC.sub(r"\1", source))
    except (*UNREADABLE, RuntimeError):
        return source


def _salvage(source: str, cell: str) -> list[Statement | Unreadable]:
    """The whole cell if it can be read; else each unindented block on its own."""
    try:
        return [*_compile(source, cell)]
    except UNREADABLE:
        lines = source.splitlines(keepends=True)
    starts = [
        number
        for number in range(1, len(lines))
        if OPENS_A_STATEMENT.match(lines[number]) and not lines[number - 1].startswith("@")
    ]
    parts: list[Statement | Unreadable] = []
    for start, end in pairwise([0, *starts, len(lines)]):
        block = "".join(lines[start:end])
        try:
            parts += [*_compile("\n" * start + block, cell)]
        except UNREADABLE as error:
            functions = re.findall(r"\bdef +(\w+)", block)
            parts.append(Unreadable(f"{type(error).__name__}: {error}", functions))
    return parts
