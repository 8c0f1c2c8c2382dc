"""Small pages and captures, built as the programs that write them do."""

import gzip
import json
import sys
import zlib

import brotli
import pytest

from inspector.errors import InspectorError
from inspector.loading.sources import open_source
from inspector.page import load

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

TEXT = "<!doctype html><title>Shop</title><table><tr><td>Crème</td></tr></table>"
PAGE = TEXT.encode()
LEGACY = "<p>Кофе и чай</p>"
"""Comes out right in KOI8-R only if the header is heeded."""

COMPRESSIONS = {
    "gzip": gzip.compress,
    "deflate": zlib.compress,
    "br": lambda data: brotli.compress(data, quality=4),
    "zstd": zstd.compress,
}


def written(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def response_of(source, index=0, **options):
    return open_source(source, **options).read(index)


def refusal_of(source, **options):
    with pytest.raises(InspectorError) as caught:
        load(source, **options)
    return caught.value.message


def message(body=PAGE, *headers, status="200 OK"):
    return "\r\n".join([f"HTTP/1.1 {status}", *headers, "", ""]).encode() + body


def chunked(body, size=16):
    pieces = [body[start : start + size] for start in range(0, len(body), size)]
    return b"".join(b"%x\r\n%b\r\n" % (len(piece), piece) for piece in [*pieces, b""])


def warc_record(url, block, kind="response", *fields):
    lines = ["WARC/1.0", f"WARC-Type: {kind}", f"WARC-Target-URI: <{url}>", *fields]
    return "\r\n".join([*lines, f"Content-Length: {len(block)}", "", ""]).encode() + block + b"\r\n\r\n"


def har_entry(url, content, status=200, content_type="text/html", **headers):
    fields = [
        {"name": name, "value": value} for name, value in {"content-type": content_type, **headers}.items()
    ]
    return {"request": {"url": url}, "response": {"status": status, "headers": fields, "content": content}}


def har(*entries):
    return json.dumps(
        {"log": {"version": "1.2", "creator": {"name": "test"}, "entries": entries}}, ensure_ascii=False
    )


def cache_response(cache, name, body=PAGE, headers="Content-Type: text/html", status=200, time=0, wrap=bytes):
    """Write a response as Scrapy's file-system cache does, and return its folder."""
    url = f"https://shop.example/{name}"
    meta = {"url": url, "method": "GET", "status": status, "response_url": url, "timestamp": time}
    folder = cache / "shop" / name[:2] / name
    files = {"meta": repr(meta).encode(), "response_headers": headers.encode(), "response_body": body}
    for file, content in (files | {"pickled_meta": b"no pickle"}).items():
        written(folder / file, wrap(content))
    return folder
