"""Draws the application's icon in each system's format. ICO and ICNS files are lists of PNG images."""

import struct

from PySide6.QtCore import QBuffer, QSize
from PySide6.QtGui import QImageReader, QImageWriter

from product import NAME, ROOT

SVG = ROOT / "resources" / "icons" / f"{NAME}.svg"
SIZES = (16, 24, 32, 48, 64, 128, 256)
"""In pixels, for Linux and Windows."""
_ICNS_TYPES = {b"ic11": 32, b"ic12": 64, b"ic07": 128, b"ic08": 256, b"ic09": 512, b"ic10": 1024}


def png(size: int) -> bytes:
    reader, buffer = QImageReader(str(SVG)), QBuffer()
    reader.setScaledSize(QSize(size, size))
    if not QImageWriter(buffer, b"png").write(reader.read()):
        raise SystemExit(f"Cannot draw {SVG}: {reader.errorString()}")
    return bytes(buffer.data().data())


def ico() -> bytes:
    directory, images = struct.pack("<3H", 0, 1, len(SIZES)), b""
    start = len(directory) + 16 * len(SIZES)
    for size in SIZES:
        image, side = png(size), size % 256  # One byte, in which 0 stands for 256.
        directory += struct.pack("<4B2H2I", side, side, 0, 0, 1, 32, len(image), start + len(images))
        images += image
    return directory + images


def icns() -> bytes:
    def chunk(kind: bytes, content: bytes) -> bytes:
        return kind + struct.pack(">I", 8 + len(content)) + content

    return chunk(b"icns", b"".join(chunk(kind, png(size)) for kind, size in _ICNS_TYPES.items()))
