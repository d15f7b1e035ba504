"""The kind of dictionary that results are made of."""

from typing import Any


class Fields(dict[str, Any]):
    """A dictionary whose entries are also attributes: `result.hardware.accuracy.mean`."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"no field {name!r}; there are {', '.join(self)}")
        return self[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]
