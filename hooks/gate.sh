# Starts Node only for a session that deeploop has business with. It uses builtins alone: one fork would double its cost.
# hooks.json sources it with: the plugin's folder, a launcher entry, and "named" where a call to deeploop is business.

# The same folder as src/store/home.ts.
home=${DEEPLOOP_HOME:-${XDG_STATE_HOME:-$HOME/.local/state}/deeploop}

armed() {
  [ -n "$1" ] && { [ -d "$home/sessions/$1" ] || [ -d "$home/tickets/$1" ]; }
}

any_armed() {
  for folder in "$home"/sessions/* "$home"/tickets/*; do
    [ -d "$folder" ] && return 0
  done
  return 1
}

# `read` takes a byte at a time and a payload may be large, so first see whether the environment settles it.
# The payload's id is the one that counts: the variable may be inherited, unless Claude Code is this shell's parent.
armed "${CLAUDE_CODE_SESSION_ID-}" && exec node "$1/launcher/launch.cjs" "$2"
if [ "${3-}" != named ]; then
  [ -n "${CLAUDE_CODE_SESSION_ID-}" ] && [ "${CLAUDE_PID-}" = "$PPID" ] && exit 0
  any_armed || exit 0
fi

payload=
while IFS= read -r line; do payload=$payload$line; done
payload=$payload$line
case $payload in *'"session_id"'*) id=${payload#*\"session_id\"*\"} ;; *) exit 0 ;; esac

case ${3-}:$payload in
  named:*'"command":'*deeploop* | named:*'"command_name":'*deeploop* | named:*'"skill":'*deeploop*) ;;
  *) armed "${id%%\"*}" || exit 0 ;;
esac
exec node "$1/launcher/launch.cjs" "$2" <<PAYLOAD
$payload
PAYLOAD
