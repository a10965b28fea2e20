"""With WEEBILL_FUZZ_SEEDS, the small files that the tests make are kept there for the fuzzers."""

import hashlib
import os
from pathlib import Path


def keep(kind, contents):
    if (root := os.environ.get("WEEBILL_FUZZ_SEEDS")) and len(contents) < 8192:
        Path(root, kind).mkdir(parents=True, exist_ok=True)
        Path(root, kind, hashlib.sha1(contents).hexdigest()).write_bytes(contents)
    return contents
