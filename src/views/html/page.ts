import { createHash } from 'node:crypto';
import { type Content, Html, html } from './html.ts';
import { THEME } from './theme.ts';

export interface Page {
  title: string;
  body: Content;
  /** More for the head, such as `<meta>` elements. */
  head?: Content;
  /** Rules to follow the theme's. Never text from a plan or an agent. */
  css?: string;
  /** More directives for the policy, such as `img-src data:`. */
  allow?: string;
  /** Our own code, which the policy allows by its hash. */
  script?: string;
}

/** A whole document. Unless it asks, its policy allows only its one style sheet: no script, request or `style` attribute. */
export function page({ title, body, head, css = '', allow, script }: Page): string {
  // On one line, its hash outlives a checkout that changes the page's line ends.
  const style = (THEME + css).replace(/\s*\n\s*/g, ' ');
  const more = [allow, script && `script-src ${hashOf(script)}`].map((rule) => (rule ? `; ${rule}` : '')).join('');
  const policy = new Html(`default-src 'none'; style-src ${hashOf(style)}; base-uri 'none'; form-action 'none'${more}`);
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
${head}
<title>${title}</title>
<style>${new Html(style)}</style>
</head>
<body>
${body}${script && new Html(`<script>${script}</script>`)}
</body>
</html>
`.markup;
}

function hashOf(source: string): string {
  return `'sha256-${createHash('sha256').update(source).digest('base64')}'`;
}
