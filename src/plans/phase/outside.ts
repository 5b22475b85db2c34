import { unitState } from '../../model/unit.ts';
import { UserError } from '../../system/errors.ts';
import { normalizeId } from '../ids.ts';
import { findPhases } from './find.ts';
import { phaseSource } from './source.ts';

/** The state of a dependency such as "Phase 1" or "3.2". It is unfinished unless it can be shown to be finished. */
export function outsideDependency(workspaceRoot: string, dep: string): 'met' | 'unfinished' | 'missing' {
  const id = normalizeId(dep);
  const wholePhase = id.startsWith('phase');
  try {
    const [file, ...others] = filesOf(workspaceRoot, dep);
    if (!file) return 'missing';
    if (others.length > 0) return 'unfinished';
    const { units } = phaseSource(file).read();
    const needed = units.filter((unit) => wholePhase || unit.id === id);
    return needed.length > 0 && needed.every((unit) => unitState(unit) !== 'open') ? 'met' : 'unfinished';
  } catch (error) {
    if (error instanceof UserError) return 'unfinished';
    throw error;
  }
}

export function dependencyName(dep: string): string {
  return dep.startsWith('Phase') ? dep : `Sprint ${dep}`;
}

export function hasNoPhaseFile(workspaceRoot: string, dep: string): boolean {
  return filesOf(workspaceRoot, dep).length === 0;
}

function filesOf(workspaceRoot: string, dep: string): string[] {
  return findPhases(workspaceRoot).get(Number(/\d+/.exec(dep)?.[0])) ?? [];
}
