import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Findings, Problem } from '../../model/problem.ts';
import type { Plan, Unit } from '../../model/unit.ts';
import { collecting, UserError } from '../../system/errors.ts';
import { readContract } from './contract.ts';
import { DOCUMENTS, type Feature, unitOf } from './feature.ts';
import { readGroups } from './groups.ts';
import { featureId, featureTitle } from './names.ts';
import { type Outline, readOutline } from './outline.ts';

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
  if (!steps || !contract || found.errors.length > 0) throw new UserError('plan', found.errors);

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
  const plan: Plan = { format: 'feature', path: planFile.file, title, context, units, warnings: found.warnings };
  return { id, title, folder, groups, contract, plan };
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
