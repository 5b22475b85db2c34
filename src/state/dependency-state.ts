import type { Entry } from '../model/events.ts';
import { isManifest } from '../plans/modules.ts';
import { unique } from '../system/text.ts';

export interface DependencyState {
  /** The manifests and lockfiles that parking, undo or a landing has changed in the checkout since the last install. */
  stale: string[];
  /** The ones that each job changed, by the job's id. */
  changedBy: Map<string, string[]>;
  /** The latest job was isolated. Such runs never install in the checkout, and cannot tell whether the user has. */
  isolated?: boolean;
  /** An isolated run has said what to install, and nothing has changed since. */
  reported?: boolean;
}

/** `isIsolated`: the entry belongs to an open job that has a workspace of its own. */
export function applyToDependencies(state: DependencyState, entry: Entry, isIsolated = false): void {
  const { job } = entry;
  const markStale = (paths: string[] = []): void => {
    if (paths.length > 0) Object.assign(state, { stale: unique([...state.stale, ...paths]), reported: false });
  };
  switch (entry.type) {
    case 'gate.finished': {
      const manifests = entry.result.changed.filter(isManifest);
      if (job && manifests.length > 0)
        state.changedBy.set(job, unique([...(state.changedBy.get(job) ?? []), ...manifests]));
      break;
    }
    case 'park.started':
      if (!isIsolated) markStale(entry.paths.filter(isManifest));
      break;
    case 'landing.written':
      markStale(state.changedBy.get(job ?? ''));
      break;
    case 'notice':
      if (entry.notice.kind === 'install-needed' && state.isolated) state.reported = true;
      break;
    case 'wave.undone':
      markStale(state.changedBy.get(entry.wave));
      break;
    case 'dependencies.installed':
      state.stale = [];
      break;
    case 'wave.opened':
      state.isolated = entry.placement !== undefined;
      // Older journals record no installs. If a later job opened, assume that the dependencies were installed.
      if (entry.workflow !== 'verify' && !state.isolated) state.stale = [];
      break;
  }
}
