#!/bin/sh
# Adds PhyloGUI, where it now lies, to this user's menu, file types and commands. With --remove, takes it out again.
set -eu
here=$(dirname "$(readlink -f "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}
command=$HOME/.local/bin/phylogui
entry=$data/applications/phylogui.desktop
types=$data/mime/packages/phylogui.xml
icon=$data/icons/hicolor/scalable/apps/phylogui.svg

case ${1:-} in
"")
    mkdir -p "${command%/*}" "${entry%/*}" "${types%/*}" "${icon%/*}"
    ln -sf "$here/phylogui" "$command"
    install -m 644 "$here/phylogui.xml" "$types"
    install -m 644 "$here/_internal/phylogui/resources/icons/phylogui.svg" "$icon"
    # A desktop may not have the link's folder on its PATH.
    { grep -v '^Exec=' "$here/phylogui.desktop" && printf 'Exec="%s" %%F\n' "$command"; } >"$entry"
    echo "PhyloGUI is in the menu. Leave it in $here, or run this again after moving it."
    ;;
--remove)
    if [ "$(readlink "$command")" = "$here/phylogui" ]; then rm "$command"; fi
    rm -f "$entry" "$types" "$icon"
    echo "PhyloGUI is out of the menu. You can now delete $here."
    ;;
*)
    echo "Usage: $0 [--remove]" >&2
    exit 2
    ;;
esac
if command -v update-mime-database >/dev/null; then update-mime-database "$data/mime"; fi
if command -v update-desktop-database >/dev/null; then update-desktop-database "$data/applications"; fi
