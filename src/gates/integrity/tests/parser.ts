import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { gunzipSync } from 'node:zlib';
import type { Parser, Tree } from 'web-tree-sitter';
import { Source, Syntax } from './syntax.ts';
import modules from './wasm.json' with { type: 'json' };

export interface Parsed {
  root: Syntax;
  /** The line of the first syntax error. */
  errorLine?: number;
}

export type Parse = (text: string) => Parsed;

/** Deeper nodes are kept as one token, so that no reader runs out of stack. */
const MAX_DEPTH = 400;

let runtime: Promise<typeof import('web-tree-sitter')> | undefined;
const parsers = new Map<string, Promise<Parse>>();

/** The parser for a grammar named in wasm.json. Nothing is loaded before the first call. */
export function parserFor(grammar: string): Promise<Parse> {
  const parser = parsers.get(grammar) ?? load(grammar);
  parsers.set(grammar, parser);
  return parser;
}

async function load(grammar: string): Promise<Parse> {
  runtime ??= import('web-tree-sitter').then(async (library) => {
    await library.Parser.init({ wasmBinary: wasm('runtime') });
    return library;
  });
  const library = await runtime;
  const language = await library.Language.load(wasm(grammar));
  const parser: Parser = new library.Parser().setLanguage(language);
  const kinds: Kind[] = [];
  const kindOf = (id: number): Kind => {
    const type = language.types[id] ?? 'ERROR';
    return {
      type,
      isNamed: type === 'ERROR' || language.nodeTypeIsNamed(id),
      isComment: /comment$|^line_continuation$/.test(type),
    };
  };
  return (text) => {
    const tree = parser.parse(text);
    if (!tree) throw new Error(`The ${grammar} parser gave no result.`);
    try {
      const root = copy(tree, new Source(text), (id) => (kinds[id] ??= kindOf(id)));
      if (!tree.rootNode.hasError) return { root };
      const [error] = root.all((node) => node.type === 'ERROR' || node.start === node.end);
      return { root, errorLine: error?.line ?? 1 };
    } finally {
      tree.delete();
    }
  };
}

interface Kind {
  type: string;
  isNamed: boolean;
  isComment: boolean;
}

function copy(tree: Tree, source: Source, kindOf: (id: number) => Kind): Syntax {
  const cursor = tree.walk();
  const visit = (parent: Syntax | null, { type, isNamed }: Kind, depth: number): Syntax => {
    const node = new Syntax(type, isNamed, cursor.currentFieldName, parent, source);
    node.start = cursor.startIndex;
    node.end = cursor.endIndex;
    if (depth < MAX_DEPTH && !isLeaf(node) && cursor.gotoFirstChild()) {
      do {
        const kind = kindOf(cursor.nodeTypeId);
        if (!kind.isComment) node.children.push(visit(node, kind, depth + 1));
      } while (cursor.gotoNextSibling());
      cursor.gotoParent();
    }
    return node;
  };
  try {
    return visit(null, kindOf(cursor.nodeTypeId), 0);
  } finally {
    cursor.delete();
  }
}

function isLeaf({ type, isNamed, start, end }: Syntax): boolean {
  return isNamed ? type === 'property_identifier' || type === 'string_fragment' : end - start < 3;
}

/** A build has the modules beside it, compressed; the source takes them from their packages. */
function wasm(name: string): Uint8Array {
  for (const folder of ['./grammars', '../grammars']) {
    const packed = new URL(`${folder}/${name}.wasm.gz`, import.meta.url);
    if (existsSync(packed)) return gunzipSync(readFileSync(packed));
  }
  const module = (modules as Record<string, string>)[name];
  if (!module) throw new Error(`There is no grammar named ${name}.`);
  return readFileSync(createRequire(import.meta.url).resolve(module));
}
