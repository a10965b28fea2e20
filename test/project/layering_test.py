"""Who may include what."""

import re
import unittest
from collections.abc import Iterator
from pathlib import Path

from build_tree import SOURCE_DIR

SRC = SOURCE_DIR / "src"
LAYERS = [
    *("base", "microkernels", "amalgam", "dispatch", "operators", "graph"),
    *("model", "builder", "formats", "backends", "quantize", "api"),
]


def includes(*folders: str) -> Iterator[tuple[Path, str]]:
    """Each source file in the folders, with each name that it includes."""
    for folder in folders:
        for file in sorted((SOURCE_DIR / folder).rglob("*.[ch]*")):
            if file.suffix not in (".c", ".cc", ".h"):
                continue
            for name in re.findall(r'^\s*#\s*include\s*[<"](.+?)[>"]', file.read_text(), re.MULTILINE):
                yield file, name


def layer_of(file: Path) -> str:
    return file.resolve().relative_to(SRC).parts[0]


def included_layer(file: Path, name: str) -> str | None:
    """None for a header from outside src/."""
    for header in (file.parent / name, SRC / name, SOURCE_DIR / name):
        if header.is_file():
            return layer_of(header) if header.resolve().is_relative_to(SRC) else None
    return None


class LayeringTest(unittest.TestCase):
    def test_a_layer_includes_only_those_before_it(self) -> None:
        edges = [(file, name, layer) for file, name in includes("src") if (layer := included_layer(file, name))]
        self.assertTrue(edges)
        upward = [(file, name) for file, name, layer in edges if LAYERS.index(layer) > LAYERS.index(layer_of(file))]
        self.assertEqual(upward, [])

    def test_clients_use_the_public_headers_alone(self) -> None:
        clients = includes("common", "include", "examples", "tools", "python")
        self.assertEqual([(file, name) for file, name in clients if included_layer(file, name)], [])

    def test_only_dispatch_knows_about_the_cpu(self) -> None:
        askers = {layer_of(file) for file, name in includes("src") if name in ("cpuinfo.h", "cpuid.h", "sys/auxv.h")}
        self.assertEqual(askers, {"dispatch"})

    def test_only_kernels_use_intrinsics(self) -> None:
        users = {layer_of(file) for file, name in includes("src") if re.search(r"intrin\.h|arm_neon\.h", name)}
        self.assertEqual(users - {"amalgam"}, {"microkernels"})

    def test_microkernels_are_headers(self) -> None:
        self.assertEqual(list((SRC / "microkernels").rglob("*.cc")), [])

    def test_the_library_has_no_iostreams(self) -> None:
        self.assertEqual([(file, name) for file, name in includes("src") if re.fullmatch(r"\w*stream", name)], [])
