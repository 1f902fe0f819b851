"""How much memory there is, and how a job divides it."""

import os
import re
from pathlib import Path

from ptbvec.errors import OptionError, ResourceError

MB = 1 << 20
_LIBRARIES = 128 * MB  # Python with NumPy, SciPy and Arrow loaded
_UNRETURNED = 96 * MB  # what the allocators hold on to once it is freed
_PER_THREAD = 48 * MB
_SMALLEST = 256 * MB
_UNKNOWN_MACHINE = 8192 * MB
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


class Budget:
    """`--memory` in shares: up to a quarter keeps results between steps, and most of the rest is for the step."""

    _WORKING_SHARE = 0.6

    def __init__(self, memory: int | str | None) -> None:
        self.total = max(available() // 2, _SMALLEST) if memory is None else parse_size(memory)
        if self.total < _SMALLEST:
            raise ResourceError(f"--memory {memory} is too little to start; give at least 256M")
        spare = self.total - _LIBRARIES
        self.keeping = max(spare // 4 - _UNRETURNED, spare // 16)
        self.working = int(spare * self._WORKING_SHARE)
        self.most_threads = max(2, spare // 4 // _PER_THREAD)

    def require(self, size: int, what: str, remedy: str) -> None:
        """Refuse a job whose part that must stay in memory doesn't fit."""
        if size > self.working:
            enough = int(size / self._WORKING_SHARE + _LIBRARIES) // MB + 2
            raise ResourceError(
                f"{what} won't fit in {self.total // MB}M of memory: give --memory {enough}M, or {remedy}"
            )


def parse_size(size: int | str) -> int:
    """Bytes in `512M`, `1.5 GiB` or `1000000`."""
    match = re.fullmatch(r"(\d{1,18}(?:\.\d+)?) *(?:([kmgt])i?)?b?", str(size).strip().lower())
    if not match:
        raise OptionError(f"--memory takes a size such as 512M or 2G, not {size!r}")
    return int(float(match[1]) * 1024 ** " kmgt".index(match[2] or " "))


def available() -> int:
    """What the machine has, or less if a container says so."""
    if not hasattr(os, "sysconf"):
        return _UNKNOWN_MACHINE
    limits = [Path(path).read_text().strip() for path in _CONTAINER_LIMITS if os.access(path, os.R_OK)]
    machine = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return min([machine, *(int(limit) for limit in limits if limit.isdigit())])
