"""A Kconfig front end, like menuconfig, that says why symbols lack the values asked for.

A build runs this file as one of its targets, with Zephyr's Python and Zephyr's Kconfiglib. It reads
the settings from `COSTGRAPH_ASKED` and prints the reasons on one line, both as JSON. Asked about
no setting, it describes every symbol that is set or can be.
"""

import importlib
import json
import os
import sys
from pathlib import Path
from typing import Any

TARGET = "costgraph_why"
ASKED = "COSTGRAPH_ASKED"


def _unmet(library: Any, item: Any) -> list[Any]:
    """The false conditions of a symbol or choice, at the definition that has the fewest."""
    found: list[list[Any]] = []
    for node in item.nodes:
        if node.prompt:
            terms = library.split_expr(node.prompt[1], library.AND)
            found.append([])
            for term in (term for term in terms if not library.expr_value(term)):
                found[-1] += _unmet(library, term) if isinstance(term, library.Choice) else [term]
    fewest = min(found, key=len) if found else []
    return list(dict.fromkeys(fewest))


def _spell(library: Any, terms: list[Any]) -> str:
    texts = map(library.expr_str, terms)
    return ", ".join(f"({text}) (=n)" if " " in text else f"{text} (=n)" for text in texts)


def _answer(library: Any, symbol: Any, value: str) -> dict[str, Any]:
    items = (item for term in _unmet(library, symbol) for item in library.expr_items(term))
    unmet = sorted({f"CONFIG_{item.name}" for item in items if item.name})
    return {"text": _reason(library, symbol, value), "unmet": unmet}


def _reason(library: Any, symbol: Any, value: str) -> str:
    if value != "n" and (unmet := _unmet(library, symbol)):
        return "unmet dependency " + _spell(library, unmet)
    if symbol.choice and value == "y" and symbol.choice.selection:
        winner = symbol.choice.selection.name
        return f"{winner} won their choice; write alternatives as `-o {symbol.name},{winner}`"
    if symbol.choice:
        return "it is its choice's selection; set another member to y instead"
    terms = library.split_expr(symbol.rev_dep, library.OR)
    if selecting := [library.expr_str(term) for term in terms if library.expr_value(term)]:
        return "it is selected by " + ", ".join(selecting)
    if unmet := _unmet(library, symbol):
        return "its prompt has the unmet dependency " + _spell(library, unmet)
    return f"it became {symbol.str_value}"


def _matters(symbol: Any) -> bool:
    """Zephyr's top file has the build-wide options, some of which need another one first."""
    is_top = any(node.filename.endswith("Kconfig.zephyr") for node in symbol.nodes)
    return bool(symbol.visibility or symbol.config_string or is_top)


def _describe(library: Any, symbol: Any) -> dict[str, Any]:
    node = next((node for node in symbol.nodes if node.prompt), symbol.nodes[0])
    terms = library.split_expr(symbol.rev_dep, library.OR)
    # Of `select S if C`, the first symbol is the one that selects.
    causes = [library.split_expr(t, library.AND)[0] for t in terms if library.expr_value(t)]
    if not symbol.visibility:
        default = next((d for d in symbol.defaults if library.expr_value(d[1])), ())
        causes += [item for part in default for item in library.expr_items(part)]
    members = symbol.choice.syms if symbol.choice else []
    needs = library.split_expr(symbol.direct_dep, library.AND)
    return {
        "prompt": node.prompt[0] if node.prompt else "",
        "file": node.filename,
        "settable": len(symbol.assignable) > 1 or bool(symbol.choice and symbol.visibility),
        "choice": [f"CONFIG_{member.name}" for member in members if member.visibility],
        "causes": sorted(
            {f"CONFIG_{c.name}" for c in causes if isinstance(c, library.Symbol) and c.tri_value}
        ),
        "needs": [f"CONFIG_{term.name}" for term in needs if isinstance(term, library.Symbol)],
    }


def main() -> None:
    sys.path[0] = str(Path(os.environ["ZEPHYR_BASE"], "scripts", "kconfig"))
    library = importlib.import_module("kconfiglib")
    kconfig = library.Kconfig(sys.argv[1], warn=False)
    kconfig.load_config()
    if asked := json.loads(os.environ[ASKED]):
        answers = {
            name: _answer(library, kconfig.syms[name.removeprefix("CONFIG_")], value)
            for name, value in asked.items()
        }
    else:
        present = filter(_matters, kconfig.unique_defined_syms)
        answers = {f"CONFIG_{symbol.name}": _describe(library, symbol) for symbol in present}
    print(TARGET, json.dumps(answers))


if __name__ == "__main__":
    main()
