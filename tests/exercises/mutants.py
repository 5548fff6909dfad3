"""Small changes to a solution, as mistakes that nobody listed."""

import ast
import inspect
from collections.abc import Callable, Iterator
from copy import deepcopy

OPERATORS = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div, ast.Mod],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.BitXor: [ast.BitOr],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq, ast.LtE, ast.GtE],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
}
PAIRS = {"min": "max", "argmin": "argmax", "minimum": "maximum", "sum": "mean", "any": "all"}
OPPOSITES = PAIRS | {second: first for first, second in PAIRS.items()}


def variations(node: ast.AST) -> Iterator[ast.AST]:
    """What the node might have been instead."""

    def but(**fields):
        return type(node)(**dict(ast.iter_fields(node)) | fields)

    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op):
            yield from (but(op=other()) for other in OPERATORS.get(type(op), []))
        case ast.Compare(ops=ops):
            for i, op in enumerate(ops):
                for other in OPERATORS[type(op)]:
                    yield but(ops=[*ops[:i], other(), *ops[i + 1 :]])
        case ast.UnaryOp(operand=inner) | ast.Attribute(value=inner, attr="T"):
            yield inner
        case ast.Constant(value=bool(value)):
            yield but(value=not value)
        case ast.Constant(value=int(value) | float(value)):
            yield from (but(value=value + 1), but(value=value - 1))
        case ast.Attribute(attr="inf"):
            yield ast.Constant(0.0)
        case ast.Attribute(attr=name) if name in OPPOSITES:
            yield but(attr=OPPOSITES[name])
        case ast.Name(id=name) if name in OPPOSITES:
            yield but(id=OPPOSITES[name])
        case ast.Call(keywords=keywords) if any(word.arg == "axis" for word in keywords):
            yield but(keywords=[word for word in keywords if word.arg != "axis"])


def mutants(function: Callable) -> Iterator[tuple[str, Callable]]:
    """Each mutant of the function, with its changed line as its name."""
    tree = ast.parse(inspect.getsource(function))
    original = ast.unparse(tree).splitlines()
    for node in ast.walk(tree):
        for variation in variations(node):
            # Telling deepcopy that the node is copied already puts the variation in its place.
            source = ast.unparse(deepcopy(tree, {id(node): variation}))
            lines = zip(source.splitlines(), original, strict=True)
            changed = next(new.strip() for new, old in lines if new != old)
            namespace = dict(function.__globals__)
            exec(source, namespace)
            yield changed, namespace[function.__name__]
