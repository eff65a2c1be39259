"""Joins the modules of templates/practice into one script, since a page opened from a file can import nothing.

The modules keep to two forms: `import { a, b } from "./c.js";`, and `export` before a declaration. They always come
from the package: a copy in a user's templates was written for the data of another release.
"""

import re
from graphlib import TopologicalSorter
from importlib.resources import files

_ENTRY = "main.js"
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "\./([\w-]+\.js)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:const|function|class) (\w+))", re.MULTILINE)


def script() -> str:
    """Each module in a scope of its own, after the modules that it imports."""
    sources: dict[str, str] = {}
    imports: dict[str, list[str]] = {}
    unread = [_ENTRY]
    while unread:
        name = unread.pop()
        if name not in sources:
            sources[name] = (files("nbexplain.templates") / "practice" / name).read_text(encoding="utf-8")
            imports[name] = [imported for _, imported in _IMPORT.findall(sources[name])]
            unread += imports[name]
    scoped = (_in_own_scope(name, sources[name]) for name in TopologicalSorter(imports).static_order())
    return "\n".join(["const modules = {};", *scoped])


def _in_own_scope(name: str, source: str) -> str:
    exported = ", ".join(declared for _, declared in _EXPORT.findall(source))
    body = _EXPORT.sub(r"\1", _IMPORT.sub(r'const \1 = modules["\2"];', source))
    return f'\nmodules["{name}"] = (() => {{\n{body}\nreturn {{ {exported} }};\n}})();'
