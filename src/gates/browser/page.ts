/** What loading one route at one width showed. */
export interface PageResult {
  route: string;
  viewport: number;
  /** The absolute path of its screenshot, if one could be taken. */
  screenshot?: string;
  /** Each is a FAIL. `message` is one line, and names neither the route nor the app's port. */
  failures: { kind: 'server-error' | 'exception' | 'asset' | 'blank' | 'overflow' | 'unreachable'; message: string }[];
  /** What may only mean that nothing is seeded or signed in yet: a 4xx, a redirect, console errors. */
  evidence: string[];
}
