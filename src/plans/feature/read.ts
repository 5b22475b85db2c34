import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Contract } from '../../model/feature.ts';
import type { Findings, Problem } from '../../model/problem.ts';
import type { LeftOut, Plan, Unit } from '../../model/unit.ts';
import { collecting, UserError } from '../../system/errors.ts';
import { bareText } from '../inline.ts';
import { leftOutOf, linesIn } from '../left-out.ts';
import { unreadablePlan } from '../source.ts';
import { checkboxOf } from '../status.ts';
import { DOCUMENTS, type Feature, unitOf } from './feature.ts';
import { readGates } from './gates.ts';
import { readGroups } from './groups.ts';
import { readItems } from './items.ts';
import { readManifest } from './manifest.ts';
import { featureId, featureTitle } from './names.ts';
import { blocksUnder, markdownOf, type Outline, readOutline, type Section, slug, tablesIn } from './outline.ts';

const PREREQUISITES = /^(?:\d+-)*pre-?(?:requisites?|requisitos?)(?:-|$)/;
const GATES = /^(?:\d+-)*(?:quality-gates?|(?:gates|portoes)-de-qualidade)(?:-|$)|^(?:\d+-)*gates$/;
const MANIFEST =
  /^(?:\d+-)*(?:coverage-(?:manifest|matrix)|manifesto-de-cobertura)(?:-|$)|^(?:\d+-)*(?:manifest|coverage)$/;

/** Reads the three documents afresh. Throws a UserError with every problem in them. */
export function readFeature(path: string): Feature {
  const folder = resolve(path);
  const found: Findings = { errors: [], warnings: [] };
  const [spec, planFile, contractFile] = DOCUMENTS.map((name) => open(folder, name, found.errors));
  const documents = [contractFile, planFile, spec].flatMap((document) => document ?? []);
  const id = featureId(folder, documents);
  const title = featureTitle(folder, id, documents);
  const steps = planFile && readGroups(planFile, id, found);
  const contract = contractFile && readContract(contractFile, found);
  if (!spec || !steps || !contract || found.errors.length > 0) {
    const source = planFile ?? documents[0];
    throw source ? unreadablePlan(source.file, found.errors) : new UserError('plan', found.errors);
  }

  const { groups, context } = steps;
  const task = { n: 1, text: 'Meet every item of the contract', line: 1 };
  const whole: Unit = {
    ...unitOf(id, title, contractFile.text, [task], 1),
    criteria: contract.manifest.map((row) => row.criterion),
    checks: contract.gates.map(({ command }) => ({ command, optional: false })),
    dependsOn: groups.map((group) => group.unit.id),
    followsPrevious: false,
  };
  const units = [...groups.map((group) => group.unit), whole];
  const leftOut = [
    ...steps.leftOut,
    ...[contractFile, spec].flatMap((document) => unevaluated(document, contract, document === contractFile)),
  ];
  const plan: Plan = {
    format: 'feature',
    path: planFile.file,
    title,
    context,
    units,
    warnings: found.warnings,
    leftOut,
  };
  return { id, title, folder, groups, contract, plan };
}

/** The boxes that are in no item of the contract, in none of its own sections, and not in its manifest. */
function unevaluated(document: Outline, { items, manifest }: Contract, isContract: boolean): LeftOut[] {
  const own = [
    ...[PREREQUISITES, GATES, MANIFEST].flatMap((name) => named(document, name)),
    ...document.sections.filter(({ heading }) => items.some(({ line }) => line === heading.line)),
  ];
  const criteria = new Set(manifest.map(({ criterion }) => bareText(criterion)));
  const used = [
    ...(isContract ? own : []).flatMap((section) => blocksUnder(document, section)),
    ...document.blocks.filter((block) => criteria.has(bareText(checkboxOf(block)?.rest ?? ''))),
  ];
  return leftOutOf(document.file, document.blocks, {
    used: linesIn(used),
    reason: () => 'in no item or criterion of the contract',
  });
}

function open(folder: string, name: string, errors: Problem[]): Outline | null {
  const file = join(folder, name);
  if (!existsSync(file)) {
    const hint = "A feature's folder holds spec.md, plan.md and contract.md.";
    errors.push({ file, message: `The feature has no ${name}.`, hint });
    return null;
  }
  return collecting(errors, () => readOutline(file)) ?? null;
}

function readContract(contract: Outline, found: Findings): Contract {
  const { file } = contract;
  const prerequisites = named(contract, PREREQUISITES);
  const gateSections = named(contract, GATES);
  const manifestSections = named(contract, MANIFEST);
  const items = readItems(contract, [...prerequisites, ...gateSections, ...manifestSections], found);
  const itemLines = new Set(items.map((item) => item.line));
  const itemSections = contract.sections.filter((section) => itemLines.has(section.heading.line));
  // An item may have prerequisites of its own, and the items may follow a section at a deeper level.
  const apart = (sections: Section[]): Section[] =>
    sections
      .filter((section) => !section.above.some((above) => itemLines.has(above.heading.line)))
      .map((section) => {
        const firstItem = itemSections.find((item) => item.above.includes(section));
        return { ...section, end: firstItem?.heading.start ?? section.end };
      });
  const blocksOf = (sections: Section[]) => apart(sections).flatMap((section) => blocksUnder(contract, section));

  if (items.length === 0) {
    const hint = 'Head each item with its id, as in "### API-UPLOAD-01", and put its given, when and then below that.';
    found.errors.push({ file, line: 1, message: 'The contract has no items.', hint });
  }
  const lines = new Map<string, number>();
  for (const { id, line } of items) {
    // The evaluator's answers are matched in any case.
    const key = id.toUpperCase();
    const message = `The item ${id} is also on line ${lines.get(key)}.`;
    if (lines.has(key)) found.errors.push({ file, line, message, hint: 'Give each item an id of its own.' });
    else lines.set(key, line);
  }
  const manifest = readManifest(tablesIn(blocksOf(manifestSections)), items, file, found);
  const covered = new Set(manifest.flatMap((row) => row.items));
  if (manifest.length === 0) {
    found.warnings.push({
      file,
      line: manifestSections[0]?.heading.line ?? 1,
      message: 'The contract has no coverage manifest, so no criterion can be verified.',
      hint: 'Under "## Coverage Manifest", add a table of criteria and the ids of the items that cover them.',
    });
  } else {
    for (const { id, line } of items.filter((item) => !covered.has(item.id))) {
      const hint = 'It is still evaluated. Add it to the coverage manifest.';
      found.warnings.push({ file, line, message: `The item ${id} belongs to no criterion.`, hint });
    }
  }
  return {
    prerequisites: apart(prerequisites)
      .map(({ heading, end }) => markdownOf(contract, heading.end, end))
      .join('\n\n'),
    gates: readGates(blocksOf(gateSections), file, found),
    manifest,
    items,
  };
}

function named({ sections }: Outline, name: RegExp): Section[] {
  const matching = sections.filter((section) => name.test(slug(section.name)));
  return matching.filter((section) => !section.above.some((above) => matching.includes(above)));
}
