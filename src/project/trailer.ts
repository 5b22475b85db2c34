import { readText } from '../system/encoding.ts';
import type { Project } from './project.ts';

/** The line that ends every commit message: `trailer` in the config, else a Co-Authored-By line in a convention file. */
export function trailerOf({ config, conventionFiles }: Project): string | null {
  if (config.trailer) return config.trailer.trim();
  for (const file of conventionFiles) {
    const line = /Co-Authored-By: *[^\s<>`][^\n<>`]*<[^\s<>@]+@[^\s<>]+>/i.exec(readText(file));
    if (line) return line[0];
  }
  return null;
}
