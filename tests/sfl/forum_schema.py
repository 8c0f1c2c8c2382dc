"""The names and types that the tests of SFL write their scripts against."""

from inspector.sfl.schema import Component, Schema, Type

POST = {
    "title": Type.TEXT,
    "score": Type.NUMBER,
    "labels": Type.LIST,
    "pinned": Type.BOOLEAN,
    "sizes": Type.NUMBERS,
}
ELEMENT = {"tag": Type.TEXT, "depth": Type.NUMBER}
SCHEMA = Schema({"post": Component(POST), "element": Component(ELEMENT, Type.ATTRIBUTE)}, {"least": 10})
