import { join } from 'node:path';
import type { Inbox, InboxItem } from '../journal/inbox.ts';
import type { Store } from '../journal/store/store.ts';
import type { Emit } from '../model/events.ts';
import type { UnitRef } from '../model/steering.ts';
import type { State } from '../state/state.ts';
import { Halt } from './halt.ts';

const POLL_MS = 200;

/** Breaks off a call, a wait or a question whose unit the user has skipped. The job's attempt loop then parks the unit. */
export class UnitSkipped extends Error {}

interface Parts {
  id: string;
  treeRoot: string;
  store: Store;
  inbox: Inbox;
  state: State;
  emit: Emit;
  /** False for a run that calls no implementer, which leaves notes in the inbox. */
  takesNotes: boolean;
  /** Does what Ctrl-C does. */
  interrupt(): void;
}

export type JobSteering = Pick<Steering, 'stopping' | 'skipping' | 'skippedIn' | 'receive'>;

/** Moves the user's requests from the inbox into the journal, and signals to whatever they break off. */
export class Steering {
  private readonly parts: Parts;
  private readonly stop = new AbortController();
  private readonly skips = new Map<string, AbortController>();
  private readonly reported = new Set<string>();
  private timer?: NodeJS.Timeout;

  constructor(parts: Parts) {
    this.parts = parts;
  }

  /** Aborts with a Halt once the user has asked the run to stop. */
  get stopping(): AbortSignal {
    return this.stop.signal;
  }

  /** Aborts with UnitSkipped once the user has skipped one of these units. `plan` is an absolute path. */
  skipping(plan: string, units: string[]): AbortSignal {
    return AbortSignal.any(units.map((unit) => this.skipOf(plan, unit).signal));
  }

  /** The units of this plan that the user has left out of this run. */
  skippedIn(plan: string): string[] {
    return this.parts.state.steering.skipped.filter((one) => this.pathOf(one) === plan).map(({ unit }) => unit);
  }

  start(): void {
    this.timer = setInterval(() => {
      try {
        this.receive();
      } catch {
        // The request stays in the inbox, and the run meets the same error at its next step.
      }
    }, POLL_MS).unref();
  }

  close(): void {
    clearInterval(this.timer);
    const { inbox } = this.parts;
    for (const item of inbox.list()) if (this.isAnswered(item.id)) inbox.remove(item);
  }

  /** Takes in what has come. Call it just before a step that a request must not miss. */
  receive(): void {
    for (const item of this.parts.inbox.list()) this.take(item);
    this.reportLateNotes();
  }

  private take(item: InboxItem): void {
    const { id: run, store, inbox, state, emit, interrupt } = this.parts;
    const { id, file, request } = item;
    if (!request) {
      if (this.isUnreported(id)) emit({ type: 'notice', notice: { kind: 'request-unreadable', file } });
      return;
    }
    const { received } = state.steering;
    if (request.kind === 'note') {
      // A note stays in the inbox until its unit has passed with it, as another worktree may be the one to build that.
      if (!received.has(id) && this.builds(request)) emit({ type: 'request.received', id, request });
      else if (this.isAnswered(id)) inbox.remove(item);
      return;
    }
    if (request.to.store !== store.dir) return;
    // What is left of an earlier run, or was journalled just before a kill, is only removed.
    const isNew = !received.has(id) && request.to.run === run;
    if (isNew) emit({ type: 'request.received', id, request });
    inbox.remove(item);
    if (!isNew) return;
    if (request.kind === 'skip') this.skipOf(this.pathOf(request), request.unit).abort(new UnitSkipped());
    else if (request.now) interrupt();
    else this.stop.abort(new Halt({ kind: 'stop-requested' }));
  }

  /** Whether the request is in the journal, and is no note that still waits for its unit to pass. */
  private isAnswered(id: string): boolean {
    const { received, notes } = this.parts.state.steering;
    return received.has(id) && !notes.some((note) => note.id === id);
  }

  /** Whether this run has the unit ahead of it, or under way. */
  private builds(ref: UnitRef): boolean {
    const { plans } = this.parts.state.summary;
    const schedule = plans.find(({ plan }) => plan.path === this.pathOf(ref))?.schedule;
    if (!schedule || !this.parts.takesNotes) return false;
    return schedule.waves.flat().includes(ref.unit) || this.isUnderWay(ref);
  }

  private reportLateNotes(): void {
    const { id: run, state, emit } = this.parts;
    for (const note of state.steering.notes) {
      const hasPassed = state.plans.get(this.pathOf(note))?.passed.get(note.unit)?.run === run;
      if (hasPassed && !this.isUnderWay(note) && this.isUnreported(note.id))
        emit({ type: 'notice', notice: { kind: 'note-too-late', unit: note.unit, text: note.text } });
    }
  }

  private isUnderWay(ref: UnitRef): boolean {
    const jobs = [...this.parts.state.jobs.values()];
    return jobs.some(({ plan, units }) => plan.path === this.pathOf(ref) && units.has(ref.unit));
  }

  /** True only the first time for each id. */
  private isUnreported(id: string): boolean {
    return !this.reported.has(id) && Boolean(this.reported.add(id));
  }

  private skipOf(plan: string, unit: string): AbortController {
    const key = JSON.stringify([plan, unit]);
    const controller = this.skips.get(key) ?? new AbortController();
    this.skips.set(key, controller);
    return controller;
  }

  private pathOf({ plan }: UnitRef): string {
    return join(this.parts.treeRoot, plan);
  }
}
