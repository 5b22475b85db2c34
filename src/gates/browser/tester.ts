import { cpSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseWaveTestResult, type WaveTestAnswer } from '../../agents/blocks/wave-test.ts';
import { browserTool } from '../../agents/browser-tool.ts';
import { waveTestPrompt } from '../../agents/prompts/wave-test.ts';
import type { Snapshot } from '../../git/snapshots/work-tree.ts';
import { type Finding, failureLines } from '../../model/records.ts';
import { isToDo, type Unit } from '../../model/unit.ts';
import { designSections } from '../../project/design.ts';
import { routeSkills } from '../../project/skills.ts';
import { isInside, relativePath } from '../../system/files.ts';
import { digest } from '../../system/hash.ts';
import { unique } from '../../system/text.ts';
import { finding } from '../findings.ts';
import type { GateInput } from '../gate.ts';
import { ReadOnlyCheck, voidIfTreeChanged } from '../review/read-only.ts';
import { HARNESS_DOC } from '../scope/kinds.ts';
import type { PageResult } from './smoke-watch.ts';
import { routesOf, type Tier } from './tier.ts';

export interface Sitting {
  browser: string;
  url: string;
  tier: Tier;
  units: Unit[];
  viewports: number[];
  pages: PageResult[];
  /** The tree once the app was ready. */
  ready: Snapshot;
  /** From `--skill`. */
  skills: string[];
  isolated: boolean;
}

/** Has a fresh agent use the app in a real browser. If it changes anything but its own notes, it has failed. */
export async function runTester(input: GateInput, sitting: Sitting): Promise<Finding[]> {
  const { project, tree } = input;
  const { url, tier, units, ready } = sitting;
  const harness = join(
    isInside(tree.root, project.workspaceRoot) ? project.workspaceRoot : project.appRoot,
    HARNESS_DOC,
  );
  const isMoot = (path: string): boolean => path === relativePath(tree.root, harness) || input.leftovers().has(path);
  const verified = input.progress('verify').result;
  const { failed = [], consulted } = input.progress('wave_test');
  const leftToIt = (id: string): string[] =>
    (verified?.verdicts ?? [])
      .filter(({ unit, tag, verdict }) => unit === id && verdict === 'UNVERIFIED' && tag === 'wave-test')
      .map(({ text }) => text);
  // A criterion of a sprint with no interface of its own may have been left to this test too.
  const covered = input.work
    .map(({ unit }) => unit)
    .filter((unit) => units.includes(unit) || leftToIt(unit.id).length > 0);
  const prompt = waveTestPrompt(input.skills, {
    url,
    tier,
    viewports: tier === 'light' ? sitting.viewports.slice(0, 1) : sitting.viewports,
    harness,
    units: covered.map((unit) => ({
      unit,
      routes: routesOf(unit),
      statements: [...unit.ui.asserts, ...leftToIt(unit.id)],
      design: tier === 'light' ? null : designSections(project, unit),
    })),
    pages: sitting.pages,
    failures: failureLines(failed),
    untested: tier === 'regression' && !consulted,
    specs: verified?.e2eSpecs ?? [],
    skills: unique(units.flatMap((unit) => routeSkills(project, unit, sitting.skills).test)),
  });

  const work = (await tree.changes(input.base().tree, ready.tree)).filter(({ path }) => !isMoot(path));
  // The run's folder is in the user's checkout, so an isolated tester's files go there only afterwards.
  const { dir } = input.checks.context;
  const scratch = sitting.isolated ? realpathSync(mkdtempSync(join(tmpdir(), 'phase-run-'))) : undefined;
  const answer = await input
    .consult({
      role: 'wave-test',
      key: digest(JSON.stringify([work, covered.map((unit) => unit.digest)])),
      units: covered.map((unit) => ({ unit, tasks: unit.tasks.filter(isToDo) })),
      prompt,
      env: { PHASE_RUN_URL: url },
      tools: [browserTool({ browser: sitting.browser, dir: scratch ?? dir })],
      scratch,
      parse: parseWaveTestResult,
    })
    .finally(() => {
      if (!scratch) return;
      cpSync(scratch, dir, { recursive: true });
      rmSync(scratch, { recursive: true, force: true });
    });
  const moved = (await new ReadOnlyCheck(input).changedSince(ready)).filter((path) => !isMoot(path));
  voidIfTreeChanged(input, 'wave-test', moved);
  return findingsOf(
    answer,
    input.work.map(({ unit }) => unit.id),
    units.map(({ id }) => id),
  );
}

function findingsOf(answer: WaveTestAnswer, all: string[], tested: string[]): Finding[] {
  if (answer.status === 'PASS') return [];
  const named = (text: string): string[] => all.filter((id) => text.split(/[\s,:;|*`[\]()]+/).includes(id));
  const report = (line: string, blocking: boolean): Finding => {
    const [, lead = '', rest = line] = /^([^:]{1,40}):\s+(.*)$/.exec(line) ?? [];
    const units = [named(lead), named(answer.affected), tested].find((ids) => ids.length > 0) ?? all;
    const message = named(lead).length > 0 ? rest : line;
    return finding(message, {
      check: 'browser',
      kind: blocking ? 'tester-failure' : 'tester-warning',
      blocking,
      units,
      message,
    });
  };
  const orNotes = (lines: string[]): string[] =>
    lines.length > 0 ? lines : [answer.notes || `the tester answered ${answer.status}, and gave no reason`];
  if (answer.status === 'WARN') return orNotes(answer.issues).map((line) => report(line, false));
  return [
    ...orNotes(answer.failures).map((line) => report(line, true)),
    ...answer.issues.map((line) => report(line, false)),
  ];
}
