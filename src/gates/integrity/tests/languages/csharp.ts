import { worstState } from '../body.ts';
import type { Language, TestCase } from '../model.ts';
import { norm } from '../tokens.ts';
import { type Conventions, type Mark, type Member, readClasses } from './classes.ts';

const TEST_MARK = /^(\w*(Fact|Theory|TestMethod)|Test|TestCase|TestCaseSource)$/;
const ROW = /^(InlineData|TestCase|DataRow)$/;

export const csharp: Language = {
  grammarFor: (path) => (path.endsWith('.cs') ? 'c-sharp' : null),
  isCollected: (path) => /(Tests?|Specs?)(\/|\.cs$)/.test(path),
  runsInline: (path) => /test|spec/i.test(path.replace(/[^/]*$/, '')),
  mayHoldTests: (text) => /[[,.] ?\w*(Fact|Theory|Test(Case|Method)?)[\](,]/.test(text),
  read: (root) => readClasses(root, conventions),
};

/** xUnit, NUnit and MSTest. */
const conventions: Conventions = {
  ofClass: (owner) => worstState(markedState(owner), owner.modifiers.includes('abstract') ? 'conditional' : 'runs'),
  ofMethod(method, owner) {
    const mark = method.marks.find(({ name }) => TEST_MARK.test(name))?.name;
    if (!mark) return undefined;
    const isShared = owner.modifiers.some((word) => word === 'partial' || word === 'abstract');
    const isNUnit = /^Test(Case(Source)?)?$/.test(mark);
    const isXUnit = /(Fact|Theory)$/.test(mark);
    const isClassSeen =
      isShared ||
      isNUnit ||
      (owner.modifiers.includes('public') && (isXUnit || owner.marks.some(({ name }) => name.endsWith('TestClass'))));
    return isClassSeen && method.modifiers.includes('public') ? markedState(method) : 'unseen';
  },
  rowsOf: (mark) =>
    ROW.test(mark.name) && !isOff(mark) ? [norm(...mark.args, mark.options.get('ExpectedResult'))] : [],
};

function markedState({ marks }: Member): TestCase['state'] {
  const rows = marks.filter(({ name }) => ROW.test(name));
  if (rows.length > 0 && rows.every(isOff)) return 'skipped';
  return worstState(
    ...marks.map((mark) => {
      if (mark.name === 'Platform' || mark.options.has('SkipUnless') || mark.options.has('SkipWhen'))
        return 'conditional';
      return !ROW.test(mark.name) && isOff(mark) ? 'skipped' : 'runs';
    }),
  );
}

function isOff({ name, options }: Mark): boolean {
  const isSet = (key: string): boolean => !/^(null|false|)$/.test(norm(options.get(key)));
  return name === 'Ignore' || name === 'Explicit' || ['Skip', 'Ignore', 'IgnoreReason', 'Explicit'].some(isSet);
}
