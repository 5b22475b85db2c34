import type { TaskStatus } from '../../model/unit.ts';

/** What a page shows of a plan, whatever its format. Texts are markdown. */
export interface Outline {
  /** "Step plan", "Phase 2". */
  kind: string;
  noun: 'step' | 'task';
  title: string;
  status: string | null;
  facts: [key: string, value: string][];
  before: Section[];
  groups: Group[];
  after: Section[];
}

export interface Section {
  heading: string;
  /** Its class in the page. */
  role?: 'objective' | 'context' | 'decisions' | 'files' | 'criteria' | 'report';
  text?: string;
  items?: { text: string; ticked?: boolean }[];
}

export interface Group {
  /** "Phase 1", "Sprint 2.1". Empty, like the name, for the steps of a plan that has no phases. */
  label: string;
  name: string;
  /** What stands between it and the group before it. */
  lead?: string;
  intro: string;
  cards: Card[];
  /** What follows its cards. */
  rest: string;
}

export interface Card {
  n: number;
  state: TaskStatus;
  text: string;
  why?: string;
  verify?: string;
  files?: string[];
  references?: string[];
  notes?: [name: string, text: string][];
  /** A heading for the cards from this one on. */
  caption?: string;
}
