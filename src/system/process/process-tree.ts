import { livingProcesses, type ProcessId, type ProcessInfo } from './table.ts';

/** All that is known about the processes of one call. It is plain data, so that another process can end them. */
export interface ProcessTree {
  /** The name of an environment variable that only this call's processes inherit. */
  marker: string;
  /** The first process's pid, which is also its group and its session. */
  group?: number;
  /** No member started before this. */
  since?: number;
  /** The members that were alive at the last scan. */
  members: ProcessId[];
}

export interface Search {
  /** The call is running or has only just ended, so no unrelated process can have reused its group id. */
  current: boolean;
  /** Pids that are known not to belong to the call. */
  skip?: ReadonlySet<number>;
}

/** Finds the living members, and notes them so that they are still known once they are orphans. */
export function findMembers(tree: ProcessTree, search: Search): ProcessId[] {
  const noted = new Map(tree.members.map(({ pid, start }) => [pid, start]));
  const members = new Map<number, ProcessInfo>();
  const others: ProcessInfo[] = [];
  for (const info of livingProcesses(search.skip)) {
    if (info.pid === process.pid || info.start < (tree.since ?? 0)) continue;
    if (noted.get(info.pid) === info.start || info.environment().includes(`${tree.marker}=`)) {
      members.set(info.pid, info);
    } else others.push(info);
  }

  const inGroup = (info: ProcessInfo): boolean => info.group === tree.group || info.session === tree.group;
  // A group id is not reused while the group has a member.
  const ownGroup = search.current || [...members.values()].some(inGroup);
  for (let before = -1; before !== members.size; ) {
    before = members.size;
    for (const info of others) if (members.has(info.parent) || (ownGroup && inGroup(info))) members.set(info.pid, info);
  }
  tree.members = [...members.values()].map(({ pid, start }) => ({ pid, start }));
  return tree.members;
}
