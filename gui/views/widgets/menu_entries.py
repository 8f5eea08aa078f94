"""Helpers for menus that are filled afresh each time that they open."""

from collections.abc import Callable

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from gui.views.widgets.basic import no_mnemonic


def add_choice(menu: QMenu, text: str, checked: bool, choose: Callable[[], None]) -> QAction:
    """Adds a checkable action that calls `choose`."""
    action = menu.addAction(no_mnemonic(text))
    action.setCheckable(True)
    action.setChecked(checked)
    action.triggered.connect(lambda: choose())
    return action


def clear_menu(menu: QMenu) -> None:
    """Empties a menu and deletes its submenus, which `QMenu.clear` would keep alive."""
    for submenu in menu.findChildren(QMenu):
        submenu.deleteLater()
    menu.clear()


def scrolling(menu: QMenu) -> QMenu:
    """Makes a long menu scroll, where it would otherwise fill the screen."""
    menu.setStyleSheet("QMenu { menu-scrollable: 1; }")
    return menu
