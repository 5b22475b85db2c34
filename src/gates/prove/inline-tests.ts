import { parserFor } from '../integrity/tests/parser.ts';

/** A Rust file in two parts. */
export interface InlineTests {
  source: string;
  /** Its top-level items that are marked `#[cfg(test)]` or `#[test]`. */
  tests: string;
}

const TEST_MARK = /^#\[\s*(cfg\s*\(\s*(all\s*\(\s*)?test\b|(\w+::)*test\b)/;

export async function splitInlineTests(text: string): Promise<InlineTests> {
  const { root } = (await parserFor('rust'))(text);
  const parts = { source: '', tests: '' };
  let from = 0;
  let isTest = false;
  for (const node of root.named) {
    if (node.type === 'attribute_item') {
      isTest ||= TEST_MARK.test(node.text);
      continue;
    }
    parts[isTest ? 'tests' : 'source'] += `${text.slice(from, node.end)}\n`;
    from = node.end;
    isTest = false;
  }
  return parts;
}
