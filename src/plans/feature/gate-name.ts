import { slug } from './outline.ts';

/** A gate's name, from its label or else its command. It goes into statuses such as `fail-gate-<name>`. */
export function gateName(text: string): string {
  return slug(text).slice(0, 40).replace(/-$/, '') || 'gate';
}
