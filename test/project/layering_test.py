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

SYSTEM_HEADER = re.compile(
    r"(sys|linux|mach|android|emscripten)/.*"
    r"|(dirent|dlfcn|fcntl|fnmatch|glob|libgen|malloc|poll|pthread|pwd|sched|spawn|strings|termios|unistd|windows)\.h"
)
# What the C library's standard headers declare beyond the standard, and the files that only one system has.
SYSTEM_CALL = (
    r"(?<![\w.>])(?:clock_gettime|fdopen|fileno|fmemopen|getpid|isatty|mkstemp|nanosleep|popen|posix_\w+|pthread_\w+"
    r'|realpath|setenv|sigaction|strdup|strn?casecmp|sysconf)\(|"/(?:dev|proc|sys)/'
)


def matches(pattern: str, *folders: str) -> Iterator[tuple[Path, str]]:
    """Each source file in the folders, with each match in it."""
    for folder in folders:
        for file in sorted((SOURCE_DIR / folder).rglob("*.[ch]*")):
            if file.suffix in (".c", ".cc", ".h"):
                yield from ((file, found) for found in re.findall(pattern, file.read_text(), re.MULTILINE))


def includes(*folders: str) -> Iterator[tuple[Path, str]]:
    return matches(r'^\s*#\s*include\s*[<"](.+?)[>"]', *folders)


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
        clients = includes("common", "include", "examples", "plugins", "tools", "python")
        self.assertEqual([(file, name) for file, name in clients if included_layer(file, name)], [])

    def test_only_dispatch_knows_about_the_cpu(self) -> None:
        askers = {layer_of(file) for file, name in includes("src") if name in ("cpuinfo.h", "cpuid.h")}
        self.assertEqual(askers, {"dispatch"})

    def test_one_layer_knows_the_system(self) -> None:
        folders = ("common", "include", "plugins", "python", "src", "tools")
        headers = [(file, name) for file, name in includes(*folders) if SYSTEM_HEADER.fullmatch(name)]
        uses = [*headers, *matches(SYSTEM_CALL, *folders)]
        self.assertTrue(uses)
        self.assertEqual([(file, use) for file, use in uses if file.parent.parent != SOURCE_DIR / "common/system"], [])

    def test_only_kernels_use_intrinsics(self) -> None:
        users = {layer_of(file) for file, name in includes("src") if re.search(r"intrin\.h|arm_neon\.h", name)}
        self.assertEqual(users - {"amalgam"}, {"microkernels"})

    def test_microkernels_are_headers(self) -> None:
        self.assertEqual(list((SRC / "microkernels").rglob("*.cc")), [])

    def test_the_library_has_no_iostreams(self) -> None:
        self.assertEqual([(file, name) for file, name in includes("src") if re.fullmatch(r"\w*stream", name)], [])
