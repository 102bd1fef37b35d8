"""Frames: ``$``, a sequence number and words, ``*``, a CRC-32 and a line feed. Both ends use this module."""

from binascii import crc32

MAX_FRAME = 600
"""The most bytes between ``$`` and the line's end."""
MAX_SEQUENCE = 9999
NOTICE = 0
"""The sequence number of a frame that answers no command."""

_START, _STAR, _ENDS = 0x24, 0x2A, (0x0A, 0x0D)


def _checksum(body: bytes) -> bytes:
    return f"{crc32(body):08X}".encode()


def _is_text(body: bytes) -> bool:
    return all(0x20 <= byte < 0x7F and byte != _START and byte != _STAR for byte in body)


def frame(sequence: int, words: list[str]) -> bytes:
    """Encode one frame. Raises `ValueError` unless `Deframer` would give back the same number and words."""
    body = " ".join([str(sequence)] + words).encode()
    line = body + b"*" + _checksum(body)
    if len(line) > MAX_FRAME or _parse(line) != (sequence, words):
        raise ValueError("these words cannot be framed")
    return b"$" + line + b"\n"


def _parse(line: bytes) -> tuple[int, list[str]] | None:
    body = line[:-9]
    if line[-9:] != b"*" + _checksum(body) or not _is_text(body):
        return None
    words = body.decode().split(" ")
    if len(words) < 2 or "" in words or not words[0].isdigit() or int(words[0]) > MAX_SEQUENCE:
        return None
    return int(words[0]), words[1:]


class Deframer:
    """Finds the sound frames in a stream and drops all else. It holds at most `MAX_FRAME` bytes."""

    def __init__(self) -> None:
        self._line: bytearray | None = None

    def feed(self, data: bytes) -> list[tuple[int, list[str]]]:
        """Return the sequence number and words of each frame that these bytes complete."""
        frames = []
        for byte in data:
            if byte == _START:
                self._line = bytearray()
            elif self._line is None:
                continue
            elif byte in _ENDS:
                found = _parse(bytes(self._line))
                self._line = None
                if found:
                    frames.append(found)
            elif len(self._line) < MAX_FRAME:
                self._line.append(byte)
            else:
                self._line = None
        return frames
