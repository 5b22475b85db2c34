import type { Entry } from '../journal/events.ts';
import { isManifest } from '../plans/modules.ts';
import { unique } from '../system/text.ts';

export interface DependencyState {
  /** The manifests and lockfiles that parking or undo has changed since the last install. */
  stale: string[];
  /** The ones that each wave changed, by the wave's id. */
  changedBy: Map<string, string[]>;
}

/** `wave` is the id of the open wave. */
export function applyToDependencies(state: DependencyState, entry: Entry, wave: string | undefined): void {
  switch (entry.type) {
    case 'gate.finished': {
      const manifests = entry.result.changed.filter(isManifest);
      if (wave && manifests.length > 0)
        state.changedBy.set(wave, unique([...(state.changedBy.get(wave) ?? []), ...manifests]));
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
      // Older journals record no installs. What they parked before later work is long settled.
      if (entry.workflow !== 'verify') state.stale = [];
      break;
  }
}
