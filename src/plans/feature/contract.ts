import type { Contract } from '../../model/feature.ts';
import type { Findings } from '../../model/problem.ts';
import { readGates } from './gates.ts';
import { readItems } from './items.ts';
import { readManifest } from './manifest.ts';
import { blocksUnder, markdownOf, type Outline, type Section, slug, tablesIn } from './outline.ts';

const PREREQUISITES = /^(?:\d+-)*pre-?(?:requisites?|requisitos?)(?:-|$)/;
const GATES = /^(?:\d+-)*(?:quality-gates?|(?:gates|portoes)-de-qualidade)(?:-|$)|^(?:\d+-)*gates$/;
const MANIFEST =
  /^(?:\d+-)*(?:coverage-(?:manifest|matrix)|manifesto-de-cobertura)(?:-|$)|^(?:\d+-)*(?:manifest|coverage)$/;

export function readContract(contract: Outline, found: Findings): Contract {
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
    const hint = 'Head each item with its id, as in "### API-UPLOAD-01", over given, when and then.';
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
