"""A per-process cache for the device copy of a network or an embedding table."""

from collections.abc import Callable


class DeviceCache[T]:
    """Holds one value, for the GPUs of the latest task. It is pickled empty."""

    def __init__(self) -> None:
        self._values: dict[tuple[str, ...], T] = {}

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return DeviceCache, ()

    def get_or_create(self, gpus: tuple[str, ...], create: Callable[[], T]) -> T:
        if gpus not in self._values:
            self._values.clear()  # Spark may assign another GPU to a reused worker.
            self._values[gpus] = create()
        return self._values[gpus]
