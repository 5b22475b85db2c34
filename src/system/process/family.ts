import { livingProcesses, type ProcessId, type ProcessInfo } from './table.ts';

/** All that is known about the processes of one call. It is plain data, so that another process can end them. */
export interface Family {
  /** The name of an environment variable that only this call's processes inherit. */
  marker: string;
  /** The first process's pid, which is also its group and its session. */
  group?: number;
  /** No member started before this. */
  since?: number;
  /** The members alive at the last look. */
  members: ProcessId[];
}

export interface Search {
  /** The call is running or has only just ended, so its group's number cannot have gone to a stranger. */
  current: boolean;
  /** Pids that are known to be strangers. */
  skip?: ReadonlySet<number>;
}

/** Finds the living members, and notes them so that they are still known once they are orphans. */
export function findMembers(family: Family, search: Search): ProcessId[] {
  const noted = new Map(family.members.map(({ pid, start }) => [pid, start]));
  const members = new Map<number, ProcessInfo>();
  const others: ProcessInfo[] = [];
  for (const info of livingProcesses(search.skip)) {
    if (info.pid === process.pid || info.start < (family.since ?? 0)) continue;
    if (noted.get(info.pid) === info.start || info.environment().includes(`${family.marker}=`)) {
      members.set(info.pid, info);
    } else others.push(info);
  }

  const inGroup = (info: ProcessInfo): boolean => info.group === family.group || info.session === family.group;
  // A group's number is not given out again while the group has a member.
  const ownGroup = search.current || [...members.values()].some(inGroup);
  for (let before = -1; before !== members.size; ) {
    before = members.size;
    for (const info of others) if (members.has(info.parent) || (ownGroup && inGroup(info))) members.set(info.pid, info);
  }
  family.members = [...members.values()].map(({ pid, start }) => ({ pid, start }));
  return family.members;
}
