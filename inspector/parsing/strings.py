"""A column of strings that crosses to another process as two objects instead of a million."""

from array import array
from collections.abc import Iterator
from itertools import accumulate, pairwise


class Strings:
    """Many strings kept end to end in one."""

    def __init__(self, strings: "list[str] | Strings") -> None:
        self._joined = "".join(strings)
        self._offsets = array("i", accumulate(map(len, strings), initial=0))

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, index: int) -> str:
        return self._joined[self._offsets[index] : self._offsets[index + 1]]

    def __iter__(self) -> Iterator[str]:
        return (self._joined[start:end] for start, end in pairwise(self._offsets))
