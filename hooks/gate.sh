# Starts Node only for a session that deeploop has business with, so that other sessions pay for no more than a shell.
# hooks.json sources it with: the plugin's folder, a launcher entry, and "named" where a call to deeploop is business.

# The same folder as src/store/home.ts.
home=${DEEPLOOP_HOME:-${XDG_STATE_HOME:-$HOME/.local/state}/deeploop}
payload=$(command -p cat)

concerns_deeploop() {
  for folder in "$home"/sessions/* "$home"/tickets/*; do
    case $payload in *\""${folder##*/}"\"*) [ -d "$folder" ] && return 0 ;; esac
  done
  [ "${1-}" = named ] || return 1
  case $payload in *'"command":'*deeploop* | *'"command_name":'*deeploop* | *'"skill":'*deeploop*) return 0 ;; esac
  return 1
}

concerns_deeploop "${3-}" || exit 0
exec node "$1/launcher/launch.cjs" "$2" <<PAYLOAD
$payload
PAYLOAD
