"""What a plain C header declares."""

import re
from pathlib import Path


class Header:
    def __init__(self, path: Path) -> None:
        self.text = re.sub(r"//.*|/\*[\s\S]*?\*/", "", path.read_text())

    def functions(self) -> dict[str, str]:
        """Each function's name and the text of its parameters."""
        return dict(re.findall(r"\b((?:xnn|weebill)_\w+)\(([^;]*)\);", self.text))

    def macros(self) -> list[str]:
        """Those that stand for a number."""
        return re.findall(r"^#define (XNN_\w+) +(?:\d|XNN_|UINT32_MAX)", self.text, re.MULTILINE)

    def typedefs(self) -> list[str]:
        return re.findall(r"^typedef [^;]*?(\w+);", self.text, re.MULTILINE)

    def enums(self) -> dict[str, list[str]]:
        """Each enum's name and its enumerators."""
        bodies = re.findall(r"\benum (\w+)\s*\{([^}]*)\}", self.text)
        return {name: re.findall(r"\bxnn_\w+", body) for name, body in bodies}

    def records(self) -> dict[str, list[str]]:
        """Each struct's or union's name and its members, those of a nested struct as `outer.inner`."""
        bodies = re.findall(r"^(?:struct|union) (\w+) \{(.*?)^\};", self.text, re.MULTILINE | re.DOTALL)
        return {name: _members(body) for name, body in bodies}


def _members(body: str) -> list[str]:
    members: list[str] = []
    for nested, outer, plain in re.findall(r"\s*(?:struct \{([^}]*)\} (\w+)|([^;]+));", body):
        if outer:
            members += [f"{outer}.{inner}" for inner in _members(nested)]
        else:
            function_pointers = re.findall(r"\(\*(\w+)\)", plain)
            members += function_pointers or re.findall(r"(\w+)(?:\[\w+\])?$", plain)
    return members
