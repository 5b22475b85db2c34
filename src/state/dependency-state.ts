import type { Entry } from '../model/events.ts';
import { isManifest } from '../plans/modules.ts';
import { unique } from '../system/text.ts';

export interface DependencyState {
  /** The manifests and lockfiles that parking or undo has changed since the last install. */
  stale: string[];
  /** The ones that each job changed, by the job's id. */
  changedBy: Map<string, string[]>;
}

export function applyToDependencies(state: DependencyState, entry: Entry): void {
  const { job } = entry;
  switch (entry.type) {
    case 'gate.finished': {
      const manifests = entry.result.changed.filter(isManifest);
      if (job && manifests.length > 0)
        state.changedBy.set(job, unique([...(state.changedBy.get(job) ?? []), ...manifests]));
      break;
    }
    case 'park.started':
      state.stale = unique([...state.stale, ...entry.paths.filter(isManifest)]);
      break;
    case 'wave.undone':
      state.stale = unique([...state.stale, ...(state.changedBy.get(entry.wave) ?? [])]);
      break;
    case 'dependencies.installed':
      state.stale = [];
      break;
    case 'wave.opened':
      // Older journals record no installs. If a later job opened, assume that the dependencies were installed.
      if (entry.workflow !== 'verify') state.stale = [];
      break;
  }
}
