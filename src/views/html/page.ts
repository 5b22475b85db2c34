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
}

/** A whole document. Its policy allows its one style sheet and nothing else: no script, request or `style` attribute. */
export function page({ title, body, head, css = '' }: Page): string {
  // On one line, its hash outlives a checkout that changes the page's line ends.
  const style = (THEME + css).replace(/\s*\n\s*/g, ' ');
  const hash = createHash('sha256').update(style).digest('base64');
  const policy = new Html(`default-src 'none'; style-src 'sha256-${hash}'; base-uri 'none'; form-action 'none'`);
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
${body}
</body>
</html>
`.markup;
}
