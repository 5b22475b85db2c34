import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseXml, XmlElement } from '@rgrove/parse-xml';
import { globSync } from 'tinyglobby';
import { isOutsideTests, type TestResult } from '../../../model/tests.ts';
import { readText } from '../../../system/encoding.ts';
import { plain } from '../../../system/text.ts';
import { JUNIT, type Report } from './report.ts';

/** Notes the files that match `glob` now. The function that it returns reads those written since, as one report. */
export function watchJunit(glob: string, cwd: string): (known: TestResult[]) => Report | null {
  const before = versions(glob, cwd);
  return (known) => {
    const titles = new Set(known.map(lastWord));
    // What a hook calls `(did not load)` or `(hooks)` has some other name in XML.
    const unnamed = known.filter(isOutsideTests).length;
    const report: Report = { runner: JUNIT, tests: [] };
    for (const [path, version] of versions(glob, cwd)) {
      if (before.get(path) === version) continue;
      try {
        const { tests, incomplete } = readJunit(readText(resolve(cwd, path)), cwd);
        // A runner that is hooked may write JUnit XML as well.
        if (known.length > 0 && tests.filter((test) => !titles.has(lastWord(test))).length <= unnamed) continue;
        report.tests = report.tests.concat(tests);
        report.incomplete ??= incomplete;
      } catch {
        report.incomplete = `${path} is not JUnit XML that can be read`;
      }
    }
    return report.tests.length > 0 || report.incomplete ? report : null;
  };
}

function lastWord({ name }: TestResult): string | undefined {
  return name.split(/[ /]/).at(-1);
}

function versions(glob: string, cwd: string): Map<string, bigint | undefined> {
  const paths = globSync(glob, { cwd, dot: true, ignore: ['**/node_modules/**', '**/.git/**'] }).sort();
  return new Map(
    paths.map((path) => [path, statSync(resolve(cwd, path), { bigint: true, throwIfNoEntry: false })?.ctimeNs]),
  );
}

function readJunit(xml: string, cwd: string): Omit<Report, 'runner'> {
  // Runners copy colour codes into their reports, which XML forbids.
  const { root } = parseXml(plain(xml), { ignoreUndefinedEntities: true });
  if (!root || !/^testsuites?$/.test(root.name)) throw new Error('It has no test suite.');
  const tests: TestResult[] = [];
  let incomplete: string | undefined;
  const visit = (suite: XmlElement, titles: string[], file?: string): void => {
    for (const child of elements(suite)) {
      const { name = '', classname, file: own = file } = child.attributes;
      if (child.name === 'testsuite') visit(child, [...titles, name], own);
      if (/^(error|failure)$/.test(child.name)) incomplete = 'the JUnit XML has an error outside any test';
      if (child.name !== 'testcase') continue;
      const failures = elements(child).filter((each) => /^(error|failure)$/.test(each.name));
      const skipped = elements(child).some((each) => each.name === 'skipped');
      tests.push({
        name: [...new Set([...titles, classname, name])].filter(Boolean).join(' > '),
        file: own && resolve(cwd, own),
        status: failures.length > 0 ? 'failed' : skipped ? 'skipped' : 'passed',
        message: failures.map(failureText).join('\n'),
      });
    }
  };
  visit(root, root.name === 'testsuite' ? [root.attributes.name ?? ''] : [], root.attributes.file);
  return { tests, incomplete };
}

function elements({ children }: XmlElement): XmlElement[] {
  return children.filter((child) => child instanceof XmlElement);
}

function failureText({ attributes: { message = '' }, text }: XmlElement): string {
  return text.includes(message) ? text : `${message}\n${text}`;
}
