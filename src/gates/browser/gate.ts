import { type Finding, type GateResult, isFailure } from '../../model/records.ts';
import type { Unit } from '../../model/unit.ts';
import { UserError } from '../../system/errors.ts';
import { unique } from '../../system/text.ts';
import { applyWaivers, finding } from '../findings.ts';
import type { Gate, GateInput } from '../gate.ts';
import { leftoversOf } from '../work.ts';
import { findBrowser } from './find.ts';
import type { PageResult } from './smoke-watch.ts';
import { routesOf, tierOf, viewportsOf } from './tier.ts';

export interface WaveTestOptions {
  /** Every unit of the plan. */
  plan: Unit[];
  /** The folder for this job's screenshots. */
  screenshots: string;
  /** The job runs in a pooled workspace. */
  isolated: boolean;
  /** False leaves the smoke pass alone, with no model call. */
  tester: boolean;
  strict: boolean;
  skills: string[];
}

const START_TIMEOUT_MS = 120_000;

/** Serves the app, loads its pages in a real browser, and if code finds nothing wrong, has an agent use it. */
export function waveTestGate(options: WaveTestOptions): Gate {
  return {
    name: 'wave_test',
    async run(input) {
      const { tree } = input;
      const units = input.work.map(({ unit }) => unit).filter((unit) => unit.ui.enabled);
      const verified = await input.snapshot();
      const worked = await tree.changes(input.base().tree, verified.tree);
      const facts = {
        isRetry: input.progress('wave_test').failed !== undefined,
        addsFiles: worked.some(({ status }) => status === 'added'),
      };
      const plan = {
        tier: tierOf(options.plan, units, facts),
        routes: unique(units.flatMap(routesOf)),
        viewports: viewportsOf(units),
      };
      /** What the app has written for itself is charged to nobody, like a check's leftovers. */
      const settleTree = async (): ReturnType<GateInput['snapshot']> => {
        const now = await input.snapshot();
        const hidden = now.hidden.filter((path) => !verified.hidden.includes(path));
        await input.moveIntoBase(
          leftoversOf(await tree.changes(verified.tree, now.tree), worked, input.leftovers()),
          now.tree,
          hidden,
        );
        return now;
      };
      const { findings, pages, reviewed } = await input.checks.savingUserWork(verified, () =>
        test(input, options, units, plan, settleTree),
      );
      const all = applyWaivers(findings, input.waived, options.strict);
      const failures = all.filter(isFailure);
      return {
        gate: 'wave_test',
        status: failures.length > 0 ? 'FAIL' : all.length > 0 ? 'WARN' : 'PASS',
        tree: (await input.snapshot()).tree,
        checks: [],
        verdicts: [],
        findings: all,
        affected: input.work
          .map(({ unit }) => unit.id)
          .filter((id) => failures.some((item) => item.units.includes(id))),
        changed: [],
        reviewed,
        browser: { ...plan, screenshots: pages.flatMap((page) => page.screenshot ?? []) },
      };
    },
  };
}

async function test(
  input: GateInput,
  options: WaveTestOptions,
  units: Unit[],
  { tier, routes, viewports }: Omit<NonNullable<GateResult['browser']>, 'screenshots'>,
  settleTree: GateInput['snapshot'],
): Promise<{ findings: Finding[]; pages: PageResult[]; reviewed: boolean }> {
  const { project } = input;
  const { dir, env, signal, timeoutMs } = input.checks.context;
  const browser = findBrowser(project.config.ui?.browser, env);
  if (!browser) {
    throw new UserError('agent', {
      message: 'No Chrome or Chromium was found for the wave test.',
      hint: 'Install one, set ui.browser, or add --no-wave-test.',
    });
  }
  const [{ appOutput, serveApp }, { smokePass }, { runTester }] = await Promise.all([
    import('./serve.ts'),
    import('./smoke.ts'),
    import('./tester.ts'),
  ]);
  const app = await serveApp({
    project,
    env,
    routes,
    dir,
    timeoutMs: Math.min(START_TIMEOUT_MS, timeoutMs),
    signal,
  });
  if (!app.ok) {
    await settleTree();
    return { findings: [appFailure(input, 'app-not-started', app.message, app.output)], pages: [], reviewed: false };
  }
  try {
    const { screenshots, isolated } = options;
    const pages = await smokePass({ browser, url: app.url, routes, viewports, screenshots, signal });
    const ready = await settleTree();
    const findings = smokeFindings(pages, units);
    const reviewed = options.tester && findings.every(({ id }) => input.waived.includes(id)) && (await app.isUp());
    if (reviewed)
      findings.push(
        ...(await runTester(input, {
          browser,
          url: app.url,
          tier,
          units,
          viewports,
          pages,
          ready,
          skills: options.skills,
          isolated,
        })),
      );
    if (!(await app.isUp()))
      findings.push(appFailure(input, 'app-died', 'The app died during the test.', appOutput(dir)));
    return { findings, pages, reviewed };
  } finally {
    await app.stop();
  }
}

/** Any unit may have broken the app, so all are charged. */
function appFailure({ work }: GateInput, kind: string, message: string, detail: string): Finding {
  return finding('', {
    check: 'browser',
    kind,
    blocking: true,
    units: work.map(({ unit }) => unit.id),
    message,
    detail,
  });
}

/** One finding for each fault of a route, with the widths at which it showed. */
function smokeFindings(pages: PageResult[], units: Unit[]): Finding[] {
  const faults = new Map<string, { route: string; kind: string; message: string; seen: PageResult[] }>();
  for (const page of pages) {
    for (const { kind, message } of page.failures) {
      const key = `${page.route} ${message}`;
      faults.set(key, { route: page.route, kind, message, seen: [...(faults.get(key)?.seen ?? []), page] });
    }
  }
  return [...faults].map(([key, { route, kind, message, seen }]) =>
    finding(key, {
      check: 'browser',
      kind,
      blocking: true,
      units: units.filter((unit) => routesOf(unit).includes(route)).map(({ id }) => id),
      message: `${route} at ${unique(seen.map((page) => page.viewport)).join(', ')} px: ${message}`,
      detail: unique(
        seen.flatMap((page) => [...page.evidence, ...(page.screenshot ? [`[screenshot: ${page.screenshot}]`] : [])]),
      ).join('\n'),
    }),
  );
}
