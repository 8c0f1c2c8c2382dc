"""Replaces PyInstaller's hook, which takes every plugin of Qt and with them QML, PDF, GTK and more."""

from pathlib import Path

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

PLUGINS = {
    *("qwindows", "qcocoa", "qxcb", "qwayland"),  # One for each kind of display,
    "qoffscreen",  # and one for --screenshot without any.
    *("qsvg", "qsvgicon"),
    *("xdg-shell", "adwaita", "bradient"),  # Wayland's windows and their frames.
    "qxdgdesktopportal",  # The desktop's own file dialogs.
    *("composeplatforminputcontextplugin", "ibusplatforminputcontextplugin"),  # Accents and CJK input.
}

hiddenimports, _plugins, datas = add_qt6_dependencies(__file__)
binaries = [entry for entry in _plugins if Path(entry[0]).stem.removeprefix("lib") in PLUGINS]
