"""Each Kconfig symbol that a user can set. Zephyr's own need not be defined for this."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import kconfiglib

from .markdown import prose


def page(top: Path) -> str:
    tree = kconfiglib.Kconfig(str(top), warn=False)
    nodes = [node for node in tree.node_iter() if node.prompt and _is_option(node)]
    intro = (
        "Each name takes the prefix `CONFIG_`. Those that begin with `HANDOFF_` set themselves. "
        "[Options](../options.md) says which to choose."
    )
    return "\n\n".join(["# Kconfig reference", intro, *map(_section, nodes)]) + "\n"


def _is_option(node: Any) -> bool:
    return isinstance(node.item, kconfiglib.Symbol | kconfiglib.Choice)


def _section(node: Any) -> str:
    is_choice = isinstance(node.item, kconfiglib.Choice)
    name = node.item.name or node.prompt[0]
    heading = f"{'###' if getattr(node.item, 'choice', None) else '##'} {name}"
    paragraphs = (node.help or "").split("\n\n")
    prompt = f"**{prose(node.prompt[0])}**{', one of the following' * is_choice}."
    facts = "\n".join(f"- {fact}" for fact in _facts(node))
    return "\n\n".join(filter(None, [heading, prompt, *map(prose, paragraphs), facts]))


def _facts(node: Any) -> Iterator[str]:
    def code(expression: Any) -> str:
        return f"`{kconfiglib.expr_str(expression, _spelled)}`"

    def when(condition: Any) -> str:
        return "" if condition is node.kconfig.y else f" if {code(condition)}"

    defaults = [code(value) + when(condition) for value, condition in node.orig_defaults]
    if not getattr(node.item, "choice", None):
        always = any(condition is node.kconfig.y for _, condition in node.orig_defaults)
        defaults += ["`n`"] * (node.item.orig_type == kconfiglib.BOOL and not always)
        yield f"Default: {', else '.join(defaults) or 'none'}"
    for low, high, condition in node.orig_ranges:
        yield f"Range: {code(low)} to {code(high)}{when(condition)}"
    needs = kconfiglib.split_expr(node.dep, kconfiglib.AND)
    needs = [n for n in needs if n is not node.kconfig.y and not isinstance(n, kconfiglib.Choice)]
    if needs:
        yield f"Needs: {', '.join(dict.fromkeys(map(code, needs)))}"
    if selects := [code(symbol) + when(condition) for symbol, condition in node.orig_selects]:
        yield f"Selects: {', '.join(selects)}"


def _spelled(item: Any) -> str:
    return str(item.name)
