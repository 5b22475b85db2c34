/** A node of a syntax tree as a plain object, so that reading it costs no call into WebAssembly. Comments are left out. */
export class Syntax {
  /** Named nodes and punctuation alike. */
  readonly children: Syntax[] = [];
  readonly type: string;
  readonly isNamed: boolean;
  /** The name of the field that it fills in its parent. */
  readonly role: string | null;
  readonly parent: Syntax | null;
  readonly source: Source;
  start = 0;
  end = 0;

  constructor(type: string, isNamed: boolean, role: string | null, parent: Syntax | null, source: Source) {
    this.type = type;
    this.isNamed = isNamed;
    this.role = role;
    this.parent = parent;
    this.source = source;
  }

  get text(): string {
    return this.source.text.slice(this.start, this.end);
  }

  get line(): number {
    return this.source.lineAt(this.start);
  }

  /** The children, without punctuation and keywords. */
  get named(): Syntax[] {
    return this.children.filter((child) => child.isNamed);
  }

  field(role: string): Syntax | undefined {
    return this.children.find((child) => child.role === role);
  }

  /** The first child of one of these types. */
  child(...types: string[]): Syntax | undefined {
    return this.children.find((child) => types.includes(child.type));
  }

  /** Itself and every descendant that passes the test, in the order of the source. */
  all(test: (node: Syntax) => boolean, found: Syntax[] = []): Syntax[] {
    if (test(this)) found.push(this);
    for (const child of this.children) child.all(test, found);
    return found;
  }
}

export class Source {
  readonly text: string;
  private readonly breaks: number[] = [];
  private readonly captured = new Map<RegExp, Set<string>>();

  constructor(text: string) {
    this.text = text;
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) this.breaks.push(at);
  }

  /** The first group of every match of a global pattern. The text is searched once for each pattern. */
  captures(pattern: RegExp): Set<string> {
    const found = this.captured.get(pattern) ?? new Set([...this.text.matchAll(pattern)].map(([, name = '']) => name));
    this.captured.set(pattern, found);
    return found;
  }

  lineAt(offset: number): number {
    let [low, high] = [0, this.breaks.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.breaks[middle] ?? 0) < offset) low = middle + 1;
      else high = middle;
    }
    return low + 1;
  }
}
