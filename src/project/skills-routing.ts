import type { Routing } from '../model/plan-reports.ts';
import { type Unit, unitModules } from '../model/unit.ts';
import { designSections } from './design.ts';
import type { Project } from './project.ts';
import { routeSkills } from './skills.ts';
import { mostlyInterface } from './ui-files.ts';

const SUPPORTING = /(?:^|\/)(?:tests?|__tests__|e2e|docs|public|assets)(?:\/|$)|\.(?:test|spec)\.\w+$/i;

/** What a unit's agents are given beside the plan. `named` are the `--skill` flags. */
export function routeUnit(project: Project, unit: Unit, named: string[]): Routing {
  const kind = kindOf(unit);
  return {
    kind,
    design: kind === 'general' ? null : designSections(project, unit),
    ...routeSkills(project, unit, named),
  };
}

function kindOf(unit: Unit): Routing['kind'] {
  const modules = unitModules(unit);
  if (mostlyInterface(modules)) return 'ui';
  const others = modules.filter((path) => !mostlyInterface([path]));
  if (unit.ui.routes.length > 0) return others.every((path) => SUPPORTING.test(path)) ? 'ui' : 'mixed';
  return others.length < modules.length ? 'mixed' : 'general';
}
