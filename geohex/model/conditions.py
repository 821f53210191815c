"""Conditions on the columns of a hex, such as `rain > 900 and elev_ft < 2000`.

Rules travel inside atlases. So a condition may only compare and reckon, and simpleeval runs it.
"""

import ast
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from geohex.core.units import Bools
from geohex.errors import did_you_mean
from geohex.model.schema import LAYERS

_ALLOWED = (
    *(ast.Expression, ast.Name, ast.Load, ast.Constant, ast.Tuple, ast.List),
    *(ast.BoolOp, ast.And, ast.Or, ast.UnaryOp, ast.Not, ast.USub),
    *(ast.BinOp, ast.Add, ast.Sub, ast.Mult, ast.Div),
    *(ast.Compare, ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.In, ast.NotIn),
)
_WORDS = {"true": True, "false": False}


def checked(condition: str) -> str:
    """Return the condition, or raise ValueError with the cause and the cure."""
    try:
        nodes = list(ast.walk(_parsed(condition)))
    except (SyntaxError, ValueError):
        raise ValueError(
            "that is no condition. Write one as: rain_mm > 900 and shore == 'sea'"
        ) from None
    for node in nodes:
        if not isinstance(node, _ALLOWED):
            raise ValueError(
                "use only columns, numbers, 'text', + - * /, comparisons, in, and, or and not"
            )
        if isinstance(node, ast.BinOp) and any(
            _is_text_or_list(part) for part in (node.left, node.right)
        ):
            raise ValueError("+ - * and / are for numbers")
        if isinstance(node, ast.Compare):
            _check_words(node)
    _check_is_test(_parsed(condition).body)
    return condition


def _check_is_test(node: ast.expr) -> None:
    """Refuse what Python would take as always true or always false, against the writer's meaning."""
    if isinstance(node, ast.BoolOp):
        for part in node.values:
            _check_is_test(part)
    elif isinstance(node, ast.UnaryOp):
        _check_is_test(node.operand)
    elif isinstance(node, ast.Tuple | ast.List):
        raise ValueError("write numbers without commas, and join tests with and or or")
    elif isinstance(node, ast.Constant) and not isinstance(node.value, bool):
        raise ValueError(
            f"{node.value!r} alone tests nothing. For several values, write: shore in ['sea', 'lake']"
        )
    elif isinstance(node, ast.Compare):
        if not any(isinstance(part, ast.Name) for part in ast.walk(node)):
            raise ValueError(f"{ast.unparse(node)} names no column. Write a column without quotes")
        for sign, right in zip(node.ops, node.comparators, strict=True):
            if isinstance(right, ast.Tuple | ast.List) and not isinstance(sign, ast.In | ast.NotIn):
                raise ValueError("a list follows in, as in: shore in ['sea', 'lake']")


def columns_in(condition: str) -> list[str]:
    names = {node.id for node in ast.walk(_parsed(condition)) if isinstance(node, ast.Name)}
    return sorted(names - _WORDS.keys())


def holds(condition: str, columns: Mapping[str, Any], size: int) -> Bools:
    """Return where it is true. A NULL is neither above nor below any number, and equals no text.

    Raises TypeError if it takes text for a number.
    """
    from simpleeval import EvalWithCompoundTypes, InvalidExpression

    names = columns_in(condition)
    table = pd.DataFrame({name: _filled(columns[name]) for name in names}, index=range(size))
    # Hexes with the same values are asked about once.
    case = (
        table.groupby(names, dropna=False, sort=False).ngroup().to_numpy()
        if names
        else np.zeros(size, int)
    )
    first = np.unique(case, return_index=True)[1]
    evaluator, tree, answers = EvalWithCompoundTypes(functions={}), _parsed(condition).body, []
    evaluator.operators |= {ast.In: _is_in, ast.NotIn: lambda *pair: not _is_in(*pair)}
    for values in table.iloc[first].to_numpy(object).tolist():
        evaluator.names = _WORDS | dict(zip(names, values, strict=True))
        try:
            answer = evaluator.eval(condition, tree)
        except ZeroDivisionError:
            answer = False
        except (InvalidExpression, OverflowError) as error:
            raise TypeError(str(error)) from None
        answers.append(bool(answer) and pd.notna(answer) is not False)
    return np.array(answers, bool)[case]


def _parsed(condition: str) -> ast.Expression:
    """Return the tree of a condition. After `in`, a lone value such as ('Loire') is a list of one."""
    tree = ast.parse(" ".join(condition.splitlines()).strip(), mode="eval")
    for node in ast.walk(tree):
        if isinstance(node, ast.Compare) and isinstance(node.ops[-1], ast.In | ast.NotIn):
            last = node.comparators[-1]
            is_word = isinstance(last, ast.Name) and last.id in _WORDS
            if is_word or isinstance(last, ast.Constant | ast.UnaryOp):
                node.comparators[-1] = ast.List([last], ast.Load())
    return tree


def _is_in(part: Any, whole: Any) -> bool:
    """Tell whether a value is in a list, or some text within another. A NULL is within no text."""
    return part in whole and (part != "" or not isinstance(whole, str))


def _is_text_or_list(node: ast.AST) -> bool:
    return isinstance(node, ast.List | ast.Tuple) or isinstance(
        getattr(node, "value", 0), str | bytes
    )


def _filled(values: Any) -> np.ndarray:
    column = pd.Series(values).convert_dtypes()
    if pd.api.types.is_bool_dtype(column):
        return column.to_numpy(bool, na_value=False)
    if pd.api.types.is_numeric_dtype(column):
        return column.to_numpy(float, na_value=np.nan)
    return column.astype(object).to_numpy(object, na_value="")


def _check_words(comparison: ast.Compare) -> None:
    """Refuse a misspelt value, which would otherwise just never be true."""
    nodes = list(ast.walk(comparison))
    names = [node.id for node in nodes if isinstance(node, ast.Name)]
    column = LAYERS["hexes"].columns.get(names[0]) if len(names) == 1 else None
    words = [
        n.value
        for n in nodes
        if isinstance(n, ast.Constant) and isinstance(n.value, str) and n.value
    ]
    is_part = isinstance(comparison.left, ast.Constant)  # As in: 'forest' in vegetation
    for word in words:
        if column and column.kind != "text":
            raise ValueError(f"{names[0]} is not text. Leave the quotes out of {word!r}")
        choices = column.choices if column else ()
        if choices and not any(word in one if is_part else word == one for one in choices):
            cure = did_you_mean(word, choices) or f" Use {', '.join(choices)}"
            raise ValueError(f"{word!r} is no {names[0]}.{cure}")
