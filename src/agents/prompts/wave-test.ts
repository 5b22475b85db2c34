import type { Unit } from '../../model/unit.ts';
import { compose, instructions, render, type Skills } from './skills.ts';
import { clip, commaList, inline } from './template.ts';

export interface WaveTestBrief {
  url: string;
  tier: 'full' | 'light' | 'regression';
  viewports: number[];
  harness: string;
  /** `statements` are the unit's asserts, and the criteria that the reviewer left to this test. */
  units: { unit: Unit; routes: string[]; statements: string[]; design: { path: string; headings: string[] } | null }[];
  pages: { route: string; viewport: number; screenshot?: string; evidence: string[] }[];
  failures: string[];
  /** The earlier attempts all ended in the smoke pass. */
  untested: boolean;
  specs: string[];
  skills: string[];
}

const EVIDENCE_LENGTH = 2000;

export function waveTestPrompt(skills: Skills, brief: WaveTestBrief): string {
  const { tier, pages } = brief;
  const assignment = render(skills, 'wave-test/brief.md', {
    url: inline(brief.url),
    viewports: commaList(brief.viewports),
    harness: inline(brief.harness),
    full: tier === 'full',
    light: tier === 'light',
    regression: tier === 'regression',
    failures: brief.failures.map((line) => ({ line: inline(line) })),
    untested: brief.untested,
    specs: commaList(brief.specs),
    skills: commaList(brief.skills),
    units: brief.units.map(({ unit, routes, statements, design }) => ({
      id: inline(unit.id),
      title: inline(unit.title),
      goal: inline(unit.goal),
      routes: commaList(routes),
      design: design
        ? inline(design.path + (design.headings.length > 0 ? ` (${commaList(design.headings)})` : ''))
        : '',
      statements: statements.map((text) => ({ text: inline(text) })),
    })),
    pages: pages.map(({ route, viewport, screenshot, evidence }) => ({
      route: inline(route),
      viewport,
      screenshot: inline(screenshot ?? ''),
      evidence: clip(evidence.join('\n'), Math.max(200, EVIDENCE_LENGTH / pages.length)),
    })),
  });
  return compose(skills, 'wave-test', [instructions(skills, 'wave-test'), assignment]);
}
