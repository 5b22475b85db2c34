/** A config file as dotted keys, each with its values. A value that is code and no literal starts with CODE. */
export type Settings = Map<string, string[]>;
export const CODE = '`';

export function put(settings: Settings, key: string, value: string): void {
  const values = settings.get(key);
  if (values) values.push(value);
  else settings.set(key, [value]);
}
