"""Light and dark looks. Widgets that paint themselves read their palette, and redraw on `QEvent.PaletteChange`."""

from string import Template
from typing import NamedTuple

import qtawesome
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from phylogui.gui.preferences import preferences

THEMES = ("system", "light", "dark")


class Colors(NamedTuple):
    window: str
    base: str
    stripe: str
    button: str
    line: str
    text: str
    muted: str
    accent: str
    on_accent: str
    warning: str
    problem: str


_LIGHT = Colors(
    "#f4f5f7", "#ffffff", "#f7f8fa", "#fbfbfc", "#d5d9df", "#1d232b", "#5d6673", "#0b6bb5", "#ffffff", "#fdf3d8",
    "#b3261e",
)  # fmt: skip
_DARK = Colors(
    "#25292f", "#1a1d21", "#202328", "#343941", "#414750", "#e4e7eb", "#a0a8b4", "#62aeea", "#10151b", "#453a1c",
    "#ff9c94",
)  # fmt: skip

# Little but widgets with a `role` is styled, so that all others keep the platform's metrics and follow the palette.
_STYLE = Template("""
QDialogButtonBox { dialogbuttonbox-buttons-have-icons: 0; }
QLabel[role="hint"] { color: $muted; }
QLabel[role="problem"] { color: $problem; }
QLabel[role="heading"] { font-weight: 600; }
QFrame[role="notice"] { background: $warning; border-bottom: 1px solid $line; }
QFrame[role="strip"] { background: $window; border-bottom: 1px solid $line; }
QFrame[role="foot"] { border-top: 1px solid $line; }
QTabBar[role="views"]::tab { color: $muted; border-bottom: 2px solid transparent; padding: 7px 5px 5px; }
QTabBar[role="views"]::tab:selected { color: $text; border-bottom-color: $accent; }
QTabBar[role="views"]::tab:hover, QTabBar[role="views"]::tab:selected:focus { color: $text; background: $base; }
QCheckBox::indicator:unchecked, QRadioButton::indicator:unchecked, QListView::indicator:unchecked {
    width: 12px; height: 12px; border: 1px solid $muted; border-radius: 2px; background: $base;
}
QRadioButton::indicator:unchecked { border-radius: 7px; }
QCheckBox::indicator:unchecked:focus, QRadioButton::indicator:unchecked:focus { border-color: $accent; }
QTableView[role="table"]::item { padding: 0 6px; }
QTableView[role="table"] QHeaderView::section {
    background: $window; border: none; border-bottom: 1px solid $line; padding: 4px 9px;
}
QPushButton[role="primary"] {
    background: $accent; color: $on_accent; border: 2px solid $accent; border-radius: 5px;
    padding: 6px 16px; font-weight: 600;
}
QPushButton[role="primary"]:focus, QPushButton[role="primary"]:hover { border-color: $text; }
QPushButton[role="primary"]:disabled { background: $line; border-color: $line; color: $muted; }
QPushButton[role="link"] {
    color: $accent; border: 1px solid transparent; border-radius: 4px; padding: 4px 6px; text-align: left;
}
QPushButton[role="link"]:hover { background: $window; }
QPushButton[role="link"]:focus { border-color: $accent; }
""")


def is_dark() -> bool:
    return QGuiApplication.palette().window().color().lightness() < 128


def colors() -> Colors:
    return _DARK if is_dark() else _LIGHT


def icon(name: str) -> QIcon:
    """A Material Design icon, such as "folder-open-outline", in a grey that reads in both themes."""
    return qtawesome.icon(
        f"mdi6.{name}", color="#7c8694", color_selected=colors().on_accent, color_disabled=QColor(124, 134, 148, 90)
    )


def apply_theme(theme: str) -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    schemes = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
    hints = application.styleHints()
    hints.setColorScheme(schemes.get(theme, Qt.ColorScheme.Unknown))
    chosen = _DARK if schemes.get(theme, hints.colorScheme()) == Qt.ColorScheme.Dark else _LIGHT
    application.setStyleSheet("")  # widgets under a style sheet would keep their old palette
    application.setStyle("Fusion")
    application.setPalette(_palette(chosen))
    application.setStyleSheet(_STYLE.substitute(chosen._asdict()))


def _palette(chosen: Colors) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.button), QColor(chosen.window))
    texts = role.WindowText, role.Text, role.ButtonText, role.ToolTipText
    for color, roles in (
        (chosen.base, (role.Base, role.ToolTipBase)),
        (chosen.stripe, (role.AlternateBase,)),
        (chosen.line, (role.Mid,)),
        (chosen.text, texts),
        (chosen.muted, (role.PlaceholderText,)),
        (chosen.accent, (role.Highlight, role.Accent, role.Link)),
        (chosen.on_accent, (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(color))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor("#858d98"))
    return palette


def chosen_theme() -> str:
    return str(preferences().value("theme", "system"))


def choose_theme(theme: str) -> None:
    preferences().setValue("theme", theme)
    apply_theme(theme)


def follow_system(scheme: Qt.ColorScheme) -> None:
    if chosen_theme() == "system" and (scheme == Qt.ColorScheme.Dark) != is_dark():
        apply_theme("system")
