"""An X id begins with its time in milliseconds, so an id can stand for a moment."""

_EPOCH_MS = 1288834974657
_SERIAL_BITS = 22


def id_at(seconds: float) -> int:
    return max(int(seconds * 1000) - _EPOCH_MS, 0) << _SERIAL_BITS


def time_of(id: int) -> float:
    return ((id >> _SERIAL_BITS) + _EPOCH_MS) / 1000
