#!/bin/sh
# Installs Cutaway for this user, or removes it with --uninstall. Projects, settings and models are left alone.
set -eu

here=$(dirname "$(readlink -f "$0")")
program="$HOME/.local/lib/cutaway"
commands="$HOME/.local/bin"
data="${XDG_DATA_HOME:-$HOME/.local/share}"
entry="$data/applications/cutaway.desktop"
file_type="$data/mime/packages/cutaway.xml"
icon="$data/icons/hicolor/scalable/apps/cutaway.svg"

refuse() {
  printf '%s\n' "$1" >&2
  exit 2
}

is_ours() { [ "$(readlink "$commands/$1")" = "$program/$1" ]; }

install() {
  [ -x "$here/cutaway" ] || refuse "Run the install.sh that is inside a built bundle."
  for name in cutaway cutaway-gui; do
    if [ -e "$commands/$name" ] && ! is_ours "$name"; then
      refuse "$commands/$name is another installation's. Remove it, and run this again."
    fi
  done
  if [ -e "$program" ] && [ ! -d "$program/_internal" ]; then
    refuse "$program is not an installed bundle. Move it away, and run this again."
  fi
  mkdir -p "${program%/*}" "$commands" "${entry%/*}" "${file_type%/*}" "${icon%/*}"

  # Copied aside first, so that a full disk leaves the installed version working.
  copy=$(mktemp -d "$program.XXXXXX")
  trap 'rm -rf "$copy"' EXIT
  trap 'exit 1' HUP INT TERM
  cp -a "$here/." "$copy"
  rm -rf "$program"
  mv "$copy" "$program"

  ln -sf "$program/cutaway" "$program/cutaway-gui" "$commands"
  cp "$program/share/cutaway.xml" "$file_type"
  cp "$program/share/cutaway.svg" "$icon"
  # An entry's command is unescaped twice. GLib looks for its first word before it expands %%, hence env.
  # shellcheck disable=SC2016
  quoted=$(printf %s "$program/cutaway-gui" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
  { grep -v '^Exec=' "$program/share/cutaway.desktop" && printf 'Exec=env "%s" %%F\n' "$quoted"; } >"$entry"
  printf '%s\n' "Cutaway is in the applications menu, and its commands are in $commands." \
    "To remove it: \"$program/install.sh\" --uninstall"
}

uninstall() {
  for name in cutaway cutaway-gui; do
    if is_ours "$name"; then rm "$commands/$name"; fi
  done
  if [ -d "$program/_internal" ]; then rm -r "$program"; fi
  rm -f "$entry" "$file_type" "$icon"
  echo "Cutaway is removed. Your projects, settings and models are where they were."
}

case "$*" in
  "") install ;;
  --uninstall) uninstall ;;
  *) refuse "Usage: install.sh [--uninstall]" ;;
esac
# A machine without a desktop has neither these tools nor a use for them.
update-mime-database "$data/mime" >/dev/null 2>&1 || true
update-desktop-database "$data/applications" >/dev/null 2>&1 || true
touch -c "$data/icons/hicolor"
