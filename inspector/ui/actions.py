"""One table of commands, from which come the menus, the toolbar and the list of shortcuts."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QMenu

from inspector.ui.about import show_about, show_shortcuts
from inspector.ui.file_dialogs import EXPORTS
from inspector.ui.labels import caption
from inspector.ui.menus import Command, Menu
from inspector.ui.panes.pane import Pane
from inspector.ui.settings import APPEARANCES

if TYPE_CHECKING:
    from inspector.ui.window import Window

_Key = QKeySequence.StandardKey


def menus(window: "Window") -> list[Menu]:
    bench, files, panes, docks = window.bench, window.files, window.panes, window.docks
    state, draft, building = bench.state, bench.draft, bench.building
    four = (panes.source, panes.events, panes.tree, panes.text)
    panels = {  # On X11, a line edit keeps Ctrl+E and Ctrl+U for itself.
        "Tags": "Ctrl+T",
        "Find value": "Ctrl+Shift+F",
        "Filter": "Ctrl+J",
        "Query": "Ctrl+K",
        "Recipe": "Ctrl+Shift+R",
        "Records": "Ctrl+D",
        "Details": "Ctrl+I",
        "Problems": "Ctrl+P",
        "Response": "",
        "Pages": "",
        "Check": "",
    }
    file: list[Command | Menu | None] = [
        Command("&Open…", files.open_page, _Key.Open, "open"),
        Command("Open &folder…", files.open_folder, "Ctrl+Shift+O"),
        Command("Open &URL…", files.open_url, "Ctrl+Shift+L"),
        Command("Type a &location", window.toolbar.edit_location, "Ctrl+L"),
        Menu("Open &recent", partial(_fill_recent, window)),
        Command("Open the sa&mple", files.open_sample),
        Command("R&eload", bench.opener.reload, _Key.Refresh, "reload"),
        Command("&Cancel work\tEsc", bench.cancel),
        None,
        Command("&Scratch page", window.open_scratch, _Key.New, "scratch"),
        None,
        Command("Open f&ilter…", files.open_filter),
        Command("Sa&ve filter", files.save_filter),
        Command("Save filter &as…", partial(files.save_filter, anew=True)),
        None,
        Command("&Quit", window.close, "Ctrl+Q"),
    ]
    edit: list[Command | Menu | None] = [
        Command("&Undo in the recipe", draft.undo, _Key.Undo),
        Command("&Redo in the recipe", draft.redo, _Key.Redo),
        None,
        Command("&Copy", _copy, _Key.Copy),
        Command(
            "&Paste as a page", lambda: files.open_dropped(QApplication.clipboard().mimeData()), _Key.Paste
        ),
        None,
        Command("&Find in the pane", panes.find_words, _Key.Find),
        Command("&Next match", partial(state.step_match, 1), "F3"),
        Command("Pre&vious match", partial(state.step_match, -1), "Shift+F3"),
        None,
        Command("&Selectors for the selection…", window.open_node_menu, "Ctrl+Return"),
        Command("Copy the &query as parsel code", docks.query.copy_code, "Ctrl+Shift+C"),
    ]
    view: list[Command | Menu | None] = [
        Menu(
            "&Go to pane",
            [
                Command(pane.title, partial(panes.focus, pane), f"Ctrl+{at}")
                for at, pane in enumerate(four, 1)
            ],
        ),
        Menu(
            "Go to pa&nel",
            [Command(title, partial(docks.focus, title), keys) for title, keys in panels.items()],
        ),
        Menu(
            "&Show",
            [
                *(_pane_toggle(window, pane) for pane in four),
                None,
                *(_dock_toggle(window, title) for title in panels),
            ],
        ),
        Command(
            "&Maximise the pane",
            lambda: panes.toggle_maximised(panes.focused),
            "Ctrl+Shift+M",
            is_on=lambda: bool(panes.maximised),
        ),
        None,
        Command("Switch &parser", window.switch_parser, "Ctrl+B"),
        Command(
            "&Compare trees",
            lambda: panes.set_comparing(not panes.is_comparing),
            "Ctrl+Shift+B",
            "compare",
            lambda: panes.is_comparing,
        ),
        Command("&Expand all", panes.tree.expand_all),
        Command("&Wrap the source", panes.source.wrap.toggle, "Alt+Z", is_on=panes.source.wrap.isChecked),
        Command("Show &unseen characters", panes.source.reveal.toggle, is_on=panes.source.reveal.isChecked),
        None,
        Command("Zoom &in", partial(window.zoom_by, 1), _Key.ZoomIn),
        Command("Zoom &out", partial(window.zoom_by, -1), _Key.ZoomOut),
        Command("Actua&l size", lambda: window.zoom_by(-state.settings.zoom), "Ctrl+0"),
        Menu("&Appearance", [_appearance(window, name) for name in APPEARANCES]),
        None,
        Command(
            "Rearran&ge panels",
            lambda: docks.set_unlocked(not docks.is_unlocked),
            is_on=lambda: docks.is_unlocked,
        ),
        Command("&Reset the layout", window.reset_layout),
    ]
    recipe: list[Command | Menu | None] = [
        Command("&New recipe", draft.new_recipe),
        Command("&Open recipe…", files.open_recipe, "Ctrl+Shift+E"),
        Command("&Save recipe", files.save_recipe, _Key.Save),
        Command("Save recipe &as…", partial(files.save_recipe, anew=True), "Ctrl+Shift+S"),
        None,
        Command("&Make a component of all like the selection", building.component_from_selection),
        Command("Add the selection as a &field", building.field_from_selection, "Ctrl+Shift+A"),
        Command("&Propose fields", building.propose_fields),
        None,
        Command("Check f&iles…", files.check_files),
        Command("Check a fol&der…", files.check_folder),
        None,
        Menu(
            "&Export all kept records",
            [Command(f"As {label}…", partial(files.export, None, name)) for name, label in EXPORTS.items()],
        ),
        Command("&Copy as a Scrapy spider", files.copy_spider),
    ]
    help: list[Command | Menu | None] = [
        Command("&Tutorial", partial(window.open_manual, "tutorial")),
        Command("&Manual", partial(window.open_manual, "window"), _Key.HelpContents, "help"),
        Command("&Shortcuts", lambda: show_shortcuts(window, window.commands.values()), "Ctrl+/"),
        Command("&About Scrape Inspector", partial(show_about, window)),
    ]
    return [
        Menu("&File", file),
        Menu("&Edit", edit),
        Menu("&View", view),
        Menu("&Recipe", recipe),
        Menu("&Help", help),
    ]


def _copy() -> None:
    if copy := getattr(QApplication.focusWidget(), "copy", None):
        copy()


def _fill_recent(window: "Window", menu: QMenu) -> None:
    for name in window.bench.state.settings.recent:
        menu.addAction(caption(name, 120), partial(window.bench.opener.open, name))
    menu.addSeparator()
    menu.addAction("Clear the list", partial(window.bench.state.remember, recent=[])).setEnabled(
        len(menu.actions()) > 2
    )


def _pane_toggle(window: "Window", pane: Pane) -> Command:
    return Command(pane.title, lambda: window.panes.set_shown(pane, pane.isHidden()), is_on=pane.isVisible)


def _dock_toggle(window: "Window", title: str) -> Command:
    dock = window.docks.by_title[title]
    return Command(
        title,
        lambda: window.docks.bring_forward(title) if dock.isHidden() else dock.hide(),
        is_on=dock.isVisible,
    )


def _appearance(window: "Window", name: str) -> Command:
    settings = window.bench.state.settings
    return Command(
        f"&{name.capitalize()}",
        partial(window.set_appearance, name),
        is_on=lambda: settings.appearance == name,
    )
