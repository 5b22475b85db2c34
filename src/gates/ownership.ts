import { join, posix } from 'node:path';
import { type Unit, unitModules } from '../model/unit.ts';
import { moduleCovers } from '../plans/modules.ts';
import { relativePath } from '../system/files.ts';

/** Which units of a job a path belongs to, going by their Module cells. */
export class Ownership {
  private readonly units: { id: string; modules: string[]; wrote: Set<string>; stems: Set<string> }[];
  private readonly treeRoot: string;
  private readonly appRoot: string;

  constructor(work: { unit: Unit; wrote: string[] }[], treeRoot: string, appRoot: string) {
    this.units = work.map(({ unit, wrote }) => ({
      id: unit.id,
      modules: unitModules(unit),
      wrote: new Set(wrote),
      stems: new Set(),
    }));
    this.treeRoot = treeRoot;
    this.appRoot = appRoot;
  }

  get everyone(): string[] {
    return this.units.map((unit) => unit.id);
  }

  /** False when a unit has no Module cells, and so no scope to keep to. */
  get declared(): boolean {
    return this.units.every((unit) => unit.modules.length > 0);
  }

  /** A path of the tree as Module cells write it: relative to the app root. */
  inApp(path: string): string {
    return this.treeRoot === this.appRoot ? path : relativePath(this.appRoot, join(this.treeRoot, path));
  }

  /** Records the job's changes. A unit that changed a file in its own folder also owns that file's tests. */
  learn(changed: string[]): void {
    const locals = changed.map((path) => this.inApp(path));
    for (const unit of this.units) {
      unit.stems = new Set(
        locals.filter((path) => unit.modules.some((module) => moduleCovers(module, path))).map(stem),
      );
    }
  }

  /** The units whose Module cells cover the path, or else a file that it accompanies. */
  owners(path: string): string[] {
    const local = this.inApp(path);
    const direct = this.units.filter((unit) => unit.modules.some((module) => moduleCovers(module, local)));
    if (direct.length > 0 || !COMPANION.test(local)) return direct.map((unit) => unit.id);
    return this.units
      .filter((unit) => unit.stems.has(stem(local)) || unit.modules.some((module) => accompanies(module, local)))
      .map((unit) => unit.id);
  }

  /** The units whose agents were seen to write the path. */
  writers(path: string): string[] {
    return this.units.filter((unit) => unit.wrote.has(path)).map((unit) => unit.id);
  }

  /** The units to blame for a finding in this file: its writers, else its owners, else all of them. */
  charged(path: string): string[] {
    return [this.writers(path), this.owners(path)].find((ids) => ids.length > 0) ?? this.everyone;
  }

  /** The unit with a Module cell that shares the most folders with the path. */
  nearest(path: string): string {
    const parts = this.inApp(path).split('/');
    const shared = (module: string): number => [...module.split('/'), null].findIndex((part, at) => part !== parts[at]);
    const score = (unit: { modules: string[] }): number => Math.max(0, ...unit.modules.map(shared));
    return this.units.toSorted((a, b) => score(b) - score(a))[0]?.id ?? '';
  }

  /** Whether any of the paths is this unit's. If it is the job's only unit, all of them are. */
  changedBy(id: string, paths: string[]): boolean {
    return paths.some((path) => this.units.length === 1 || [...this.owners(path), ...this.writers(path)].includes(id));
  }
}

const COMPANION =
  /(^|\/)(tests?|specs?|__tests__|__snapshots__|__mocks__|e2e|types|styles)\/|[._-](test|spec|stories|types?|styles?)\.|(^|\/)test_|(Tests?|Spec|IT)\.\w+$|\.(d\.[cm]?ts|pyi|css|scss|sass|less|snap)$/;

/** Whether a test, style or type file belongs to the file or folder that a Module cell names. */
function accompanies(module: string, path: string): boolean {
  const name = stem(module.replace(/(\/\*\*?)*\/?$/, ''));
  if (name === '' || name.includes('*')) return false;
  const isFolder = !posix.basename(module).includes('.');
  return stem(path) === name || (isFolder && path.toLowerCase().split('/').includes(name));
}

/** `Invoice` for Invoice.tsx, Invoice.module.css, InvoiceTest.java, test_invoice.py and invoice_spec.rb. */
function stem(path: string): string {
  const name = posix.basename(path).split('.')[0] ?? '';
  return name
    .replace(/^test_|[_-](test|spec)$|(?<=[a-z0-9])(Tests?|Spec|IT)$/g, '')
    .replaceAll('_', '-')
    .toLowerCase();
}
