import type { Finding, GateResult, Refusal } from '../model/records.ts';
import { unitModules } from '../model/unit.ts';
import { oneLine } from '../system/text.ts';
import { finding } from './findings.ts';
import type { Gate, Work } from './gate.ts';

/** A failure that comes from a refused tool call gets no further attempt: the call would be refused again. */
export function finalIfRefused(verify: Gate): Gate {
  return {
    name: verify.name,
    async run(input) {
      const result = await verify.run(input);
      if (result?.status !== 'FAIL') return result;
      const refused = input.work
        .filter(({ unit }) => result.affected.includes(unit.id))
        .flatMap((work) =>
          neededRefusals(work, result.changed)
            .filter((refusal) => explainsFailure(refusal, result))
            .map((refusal) => refusalFinding(work, refusal)),
        );
      return refused.length > 0 ? { ...result, final: true, findings: [...refused, ...result.findings] } : result;
    },
  };
}

/** Those that concern a path or URL which the unit names and did not change, and those that the last attempt met too. */
export function neededRefusals(
  { unit, refused = [], refusedBefore = [] }: Pick<Work, 'unit' | 'refused' | 'refusedBefore'>,
  changed: string[],
): Refusal[] {
  const inTasks = unit.tasks.flatMap(({ text }) => words(text)).filter(isPathOrUrl);
  const unchanged = [...unitModules(unit).flatMap(words), ...inTasks].filter(
    (named) => !changed.some((path) => hasPart(path, named)),
  );
  return refused.filter(
    ({ target }) =>
      words(target).some((word) => unchanged.some((named) => hasPart(word, named))) ||
      refusedBefore.some((earlier) => earlier.target === target),
  );
}

/** Nothing was built, or a blocking finding names what was refused. Any other failure may be mended by a retry. */
export function explainsFailure(
  { target }: Refusal,
  { changed, findings }: Pick<GateResult, 'changed' | 'findings'>,
): boolean {
  if (changed.length === 0) return true;
  const failures = JSON.stringify(findings.filter(({ blocking }) => blocking));
  return words(target).some(
    (word) => isPathOrUrl(word) && !changed.some((path) => hasPart(path, word)) && failures.includes(word),
  );
}

function isPathOrUrl(word: string): boolean {
  return /[./]/.test(word);
}

/** Without the quotes and punctuation around them. */
function words(text: string): string[] {
  return text
    .split(/[\s`'"()<>,;|&*]+/)
    .map((word) => word.replace(/^\.\/|[./:]+$/g, ''))
    .filter(Boolean);
}

function hasPart(path: string, part: string): boolean {
  return `/${path}/`.includes(`/${part}/`);
}

function refusalFinding({ unit }: Work, { tool, target, remedy }: Refusal): Finding {
  const message = `the implementer was refused ${tool} ${oneLine(target, 200)}. ${remedy}`;
  return finding(`${unit.id} ${target}`, {
    check: 'criterion',
    kind: 'refused',
    blocking: true,
    units: [unit.id],
    message,
  });
}
