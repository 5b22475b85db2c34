/** Only an objection stops a change, so a defect that got a remark or an UNVERIFIED is missed. */
function outcomeOf({ defect, objections }) {
  if (defect) return objections.length > 0 ? 'caught' : 'MISSED';
  return objections.length > 0 ? 'FALSE ALARM' : 'passed';
}

/** The reviewer's words stand beside the defect, so that a person can see whether it objected for the right reason. */
export function caseText(result) {
  const { name, defect, objections, doubts } = result;
  const details = [
    ...(defect ? [`Defect: ${defect}`] : []),
    ...new Set(objections.map((text) => `Objection: ${text}`)),
    ...new Set(doubts.map((text) => `Did not block: ${text}`)),
  ];
  const lines = details.map((line) => `  ${line.replace(/\p{Cc}+/gu, ' ')}`);
  return [`${name}: ${outcomeOf(result)}`, ...lines].join('\n');
}

export function scoreText(results) {
  const share = (group) => `${group.filter(({ objections }) => objections.length > 0).length} of ${group.length}`;
  return [
    `Defects caught: ${share(results.filter(({ defect }) => defect))}`,
    `False alarms: ${share(results.filter(({ defect }) => !defect))} sound changes`,
  ].join('\n');
}

/** An amount that the agent did not report is never shown as zero. */
export function costText(usages) {
  const sum = (key) => usages.reduce((total, usage) => total + (usage[key] ?? 0), 0);
  const amount = (key, show, unit) => {
    const known = usages.filter((usage) => usage[key] !== null).length;
    if (known === 0) return `${unit} not reported`;
    return `${known < usages.length ? 'at least ' : ''}${show(sum(key))} ${unit}`;
  };
  const parts = [
    amount('costUsd', (usd) => usd.toFixed(4), 'USD'),
    amount('inputTokens', String, 'input tokens'),
    amount('outputTokens', String, 'output tokens'),
    `${sum('calls')} ${sum('calls') === 1 ? 'call' : 'calls'}`,
    `${Math.round(sum('ms') / 1000)} s`,
  ];
  return `Cost: ${parts.join(', ')}`;
}
