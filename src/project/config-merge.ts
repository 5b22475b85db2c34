import type { Role } from '../model/records.ts';
import type { Config } from './schema.ts';

export interface ConfigLayer {
  file: string;
  config: Config;
}

/** A value in force. `key` is dotted, such as `budget.time`. */
export interface ConfigValue {
  key: string;
  value: unknown;
  file: string;
}

type Mapping = Record<string, unknown>;

/** Later layers win, key by key. A list is one value. */
export function mergeLayers(layers: ConfigLayer[]): Config {
  return layers.reduce<Config>((below, { config }) => merge(withoutStaleModels(below, config), config), {});
}

/** Each value in force, with the file that sets it. */
export function valuesInForce(layers: ConfigLayer[]): ConfigValue[] {
  const files = new Map(layers.flatMap(({ file, config }) => leaves(config).map(([key]) => [key, file] as const)));
  return leaves(mergeLayers(layers)).map(([key, value]) => ({ key, value, file: files.get(key) as string }));
}

/** A model name applies only to the agent that it was set for, so it goes where the layer above names another agent. */
function withoutStaleModels(below: Config, above: Config): Config {
  const kept = structuredClone(below);
  const differ = (was?: string, is?: string): boolean => was !== undefined && is !== undefined && was !== is;
  if (differ(below.agent, above.agent)) delete kept.model;
  for (const [name, role] of Object.entries(kept.roles ?? {})) {
    const agent = above.roles?.[name as Role]?.agent ?? role?.agent ?? above.agent;
    if (differ(role?.agent ?? below.agent, agent)) delete role?.model;
  }
  return kept;
}

function merge(below: Mapping, above: Mapping): Mapping {
  const merged = Object.entries(above).map(([key, value]) => {
    const under = below[key];
    return [key, isMapping(under) && isMapping(value) ? merge(under, value) : value];
  });
  return { ...below, ...Object.fromEntries(merged) };
}

function leaves(mapping: Mapping, prefix = ''): [string, unknown][] {
  return Object.entries(mapping).flatMap(([key, value]): [string, unknown][] =>
    isMapping(value) ? leaves(value, `${prefix}${key}.`) : [[prefix + key, value]],
  );
}

function isMapping(value: unknown): value is Mapping {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
