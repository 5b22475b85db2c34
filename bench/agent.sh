#!/bin/sh
# A stand-in for `claude` that does a unit's work at once, or after $BENCH_DELAY seconds. phase-run and its peer both get it.
[ "$1" = mcp ] && exit 0
[ "$1" = --version ] && echo 9.0.0 && exit
prompt=$(cat)
# BENCH_TIMES holds words such as "1.2=9": the seconds that a unit's implementer takes. The peer's prompt names the part.
for pair in $BENCH_TIMES; do
  id=${pair%=*}
  case "$PHASE_RUN_ROLE $PHASE_RUN_UNITS" in
  "implement $id") sleep "${pair#*=}" ;;
  ' ') case "$* $prompt" in *"Export part ${id#1.}."*) sleep "${pair#*=}" ;; esac ;;
  esac
done
[ -n "$BENCH_DELAY" ] && sleep "$BENCH_DELAY"
case "$PHASE_RUN_ROLE" in
implement)
  echo "export const part = '$PHASE_RUN_UNITS';" >"src/part-$PHASE_RUN_UNITS.js"
  result='SPRINT RESULT:\nCOMPLETED: 1\nNOTES: The part is exported.'
  ;;
review)
  result='VERIFY RESULT:\nCRITERIA:'
  IFS=,
  for unit in $PHASE_RUN_UNITS; do
    result="$result\\n- $unit | 1 | MET | src/part-$unit.js:1\\n- $unit | task 1 | MET | src/part-$unit.js:1"
  done
  ;;
*)
  echo "export const part = $$;" >"src/part-$$.js"
  # The peer's parallel mode merges only what its agents commit.
  [ -n "$BENCH_COMMIT" ] && git add src && git commit -qm "Part $$"
  result='Done.'
  ;;
esac
printf '{"type":"system","subtype":"init","session_id":"s%s"}\n' $$
printf '{"type":"result","subtype":"success","is_error":false,"session_id":"s%s","result":"%s","total_cost_usd":0.01,"usage":{"input_tokens":9,"output_tokens":9}}\n' $$ "$result"
