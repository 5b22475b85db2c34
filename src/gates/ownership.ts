import { join, posix } from 'node:path';
import { moduleCovers } from '../plans/modules.ts';
import { type Unit, unitModules } from '../plans/unit.ts';
import { relativePath } from '../system/files.ts';

/** Which units of a wave a path belongs to, going by their Module cells. */
export class Ownership {
  private readonly units: { id: string; modules: string[] }[];
  private readonly treeRoot: string;
  private readonly appRoot: string;

  constructor(units: Unit[], treeRoot: string, appRoot: string) {
    this.units = units.map((unit) => ({ id: unit.id, modules: unitModules(unit) }));
    this.treeRoot = treeRoot;
    this.appRoot = appRoot;
  }

  get everyone(): string[] {
    return this.units.map((unit) => unit.id);
  }

  /** A path of the tree as Module cells write it: relative to the app root. */
  inApp(path: string): string {
    return this.treeRoot === this.appRoot ? path : relativePath(this.appRoot, join(this.treeRoot, path));
  }

  /** The units whose Module cells cover the path, or else name a file that it accompanies. */
  owners(path: string): string[] {
    const local = this.inApp(path);
    const by = (test: (module: string, path: string) => boolean): string[] =>
      this.units.filter((unit) => unit.modules.some((module) => test(module, local))).map((unit) => unit.id);
    const direct = by(moduleCovers);
    return direct.length > 0 ? direct : by(accompanies);
  }

  /** Whom a finding in this file goes to: its owners, and when unsure, everyone. */
  charged(path: string): string[] {
    const owners = this.owners(path);
    return owners.length > 0 ? owners : this.everyone;
  }

  /** Whether any of the paths is this unit's. Alone in its wave, a unit made every change. */
  changedBy(id: string, paths: string[]): boolean {
    return paths.some((path) => this.units.length === 1 || this.owners(path).includes(id));
  }
}

const COMPANION =
  /(^|\/)(tests?|specs?|__tests__|__snapshots__|__mocks__|e2e|types|styles)\/|[._-](test|spec|stories|types?|styles?)\.|(^|\/)test_|(Tests?|Spec|IT)\.\w+$|\.(d\.[cm]?ts|pyi|css|scss|sass|less|snap)$/;

/** Whether the path is a test, style or type file of the file or folder that a Module cell names. */
function accompanies(module: string, path: string): boolean {
  if (!COMPANION.test(path)) return false;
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
