import { worstState } from '../body.ts';
import type { Language, TestCase } from '../model.ts';
import { norm } from '../tokens.ts';
import { elements } from './class-body.ts';
import { type Conventions, type Member, readClasses } from './classes.ts';

const TEST_MARK = /^(\w*Test|TestFactory|TestTemplate|Theory|Property)$/;
const SUREFIRE = /^Test|(Tests?|TestCase|IT|ITCase|Spec)$/;

export const java: Language = {
  grammarFor: (path) => (path.endsWith('.java') ? 'java' : null),
  isCollected: (path) => inTestSources(path) && SUREFIRE.test(path.replace(/^.*\/|\.java$/g, '')),
  mayHoldTests: (text) => /@\w*Test\b|extends TestCase/.test(text),
  read: (root, path) => readClasses(root, jvmConventions(path, root.source.text)),
};

/** Maven and Gradle compile tests from `src/test`, `src/androidTest` and the like. Other builds keep no such rule. */
export function inTestSources(path: string): boolean {
  if (/(^|\/)src\/(main|\w+Main|test\/resources)\//.test(path)) return false;
  return /(^|\/)(\w*[tT]ests?|it)\/|(Tests?|IT|Spec)\.\w+$/.test(path);
}

/** JUnit 3, 4 and 5, TestNG and kotlin.test. */
export function jvmConventions(path: string, text: string): Conventions {
  const isJUnit4 = /^import org\.junit\.Test\b/m.test(text) && path.endsWith('.java');
  const isTestNg = text.includes('org.testng');
  return {
    ofClass(owner, isNested) {
      const { name, modifiers, marks } = owner;
      const isBase = modifiers.includes('abstract') || owner.node.type === 'interface_declaration';
      const isInner =
        isNested && (path.endsWith('.kt') ? modifiers.includes('inner') : !modifiers.includes('static') && !isBase);
      const isFound = !isInner || marks.some((mark) => mark.name === 'Nested');
      const isSeen = isFound && inTestSources(path) && !modifiers.includes('private');
      // An abstract class runs only if another extends it; one outside Surefire's patterns, only under Gradle.
      const isUnsure = isBase || (!isNested && !SUREFIRE.test(name));
      return worstState(isSeen ? 'runs' : 'unseen', isUnsure ? 'conditional' : 'runs', markedState(owner));
    },
    ofMethod(method, owner) {
      const { name, modifiers, marks } = method;
      const isPublic = modifiers.includes('public');
      const isJUnit3 =
        name.startsWith('test') &&
        isPublic &&
        !!owner.node.field('superclass') &&
        !/^import org\.junit\.(jupiter|Test)/m.test(text);
      const isByClass = isTestNg && isPublic && marks.length === 0 && owner.marks.some((mark) => mark.name === 'Test');
      if (
        !isJUnit3 &&
        !isByClass &&
        !marks.some((mark) => TEST_MARK.test(mark.name) && !/^(Before|After)/.test(mark.name))
      )
        return undefined;
      const isHidden = modifiers.some((word) => /^(private|static|abstract)$/.test(word)) || (isJUnit4 && !isPublic);
      return isHidden ? 'unseen' : markedState(method);
    },
    rowsOf({ name, args, options }) {
      if (!/^(Value|Csv|Enum|Null|Empty|NullAndEmpty)Source$/.test(name)) return [];
      const values = [...args, ...options.values()].flatMap((value) => elements(value) ?? [value]);
      const rows = values.flatMap((value) =>
        value.text.startsWith('"""') ? norm(value).slice(1, -1).split('\\n') : [norm(value)],
      );
      return values.length === 0 ? [name] : rows.map((row) => row.replaceAll('\u2420', '')).filter(Boolean);
    },
  };
}

function markedState({ marks }: Member): TestCase['state'] {
  return worstState(
    ...marks.map(({ name, options }) => {
      const isOff = norm(options.get('enabled')) === 'false' || norm(options.get('invocationCount')) === '0';
      if (isOff || /^(Disabled|Ignored?)$/.test(name)) return 'skipped';
      if (name === 'ExpectedToFail') return 'expected-to-fail';
      return /^(Disabled|Enabled)[A-Z]/.test(name) ? 'conditional' : 'runs';
    }),
  );
}
