# The process behind the scripted agent. It hands its call to the test over a socket and does what it is told.
# It is a shell script because a node process for each call would cost as much as the run that makes the calls.
# $1 is a file with the test's port, and a word that no prompt holds.
read -r _stub_port _stub_end < "$1"
exec 3<> "/dev/tcp/127.0.0.1/$_stub_port" || exit 70

{
  printf '%s\0' "$$" "$(pwd -P)" "$(< "$PHASE_RUN_REQUEST")"
  # The names of the exported variables.
  for _stub_name in $(compgen -e); do printf '%s=%s\0' "$_stub_name" "${!_stub_name}"; done
  printf '\0'
  cat
  printf '%s\n' "$_stub_end"
} >&3

# An order is one line: a word, and a text in the escapes of printf's %b.
while IFS= read -r _stub_order <&3; do
  _stub_text=${_stub_order#* }
  case $_stub_order in
    sh\ *)
      printf -v _stub_line %b "$_stub_text"
      # The shell's output goes to stderr, since stdout is the final message.
      sh -c "$_stub_line" < /dev/null >&2 3>&-
      printf '%s%s\n' "$?" "$_stub_end" >&3
      ;;
    err\ *) printf %b "$_stub_text" >&2 ;;
    out\ *) printf %b "$_stub_text" ;;
    exit\ *) exit "$_stub_text" ;;
  esac
done
exit 70
