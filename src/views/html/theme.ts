/** The colours, type and small parts that every page shares. A `.good`, `.busy`, `.warn` or `.bad` sets `--tone`. */
export const THEME = `
:root {
  color-scheme: light dark;
  --page: #f8f7f4; --card: #ffffff; --inset: #efede8; --line: #e0ddd5;
  --text: #22252a; --muted: #62666e; --accent: #2f5bc4;
  --good: #1d7548; --warn: #8f5b00; --bad: #b5352c;
  --sans: system-ui, -apple-system, "Segoe UI", Roboto, "Noto Sans", "Helvetica Neue", Arial, sans-serif;
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "Liberation Mono", monospace;
  --radius: 10px;
  --tone: var(--muted);
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #14161a; --card: #1c1f25; --inset: #272b33; --line: #31363f;
    --text: #e3e5e9; --muted: #9ba2ae; --accent: #8fb0ff;
    --good: #63c794; --warn: #e3b25a; --bad: #f28b82;
  }
}
.good { --tone: var(--good); }
.busy { --tone: var(--accent); }
.warn { --tone: var(--warn); }
.bad { --tone: var(--bad); }
*, ::before, ::after { box-sizing: border-box; }
body {
  margin: 0; background: var(--page); color: var(--text); font: 1rem/1.6 var(--sans);
  overflow-wrap: break-word; -webkit-text-size-adjust: 100%;
}
h1, h2, h3, h4, h5, h6 { margin: 1.5em 0 .5em; line-height: 1.25; font-weight: 650; break-after: avoid; }
h1 { font-size: clamp(1.6rem, 4vw, 2.25rem); letter-spacing: -.02em; }
h2 { font-size: 1.3rem; letter-spacing: -.01em; }
h3 { font-size: 1.08rem; }
h4, h5, h6 { font-size: .95rem; }
p, ul, ol, pre, blockquote, .table { margin: 0 0 .85rem; }
ul, ol { padding-left: 1.4rem; }
li { margin: .35rem 0; }
li::marker { color: var(--muted); }
li p, li ul, li ol { margin-bottom: .35rem; }
a { color: var(--accent); text-underline-offset: .15em; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
code, pre, .raw { font-family: var(--mono); font-size: .86em; }
code { padding: .12em .35em; border-radius: 5px; background: var(--inset); }
pre { padding: .85rem 1rem; border-radius: var(--radius); background: var(--inset); overflow-x: auto; line-height: 1.5; }
pre code { padding: 0; background: none; font-size: 1em; }
.raw { color: var(--muted); white-space: pre-wrap; }
blockquote { padding-left: 1rem; border-left: 3px solid var(--line); color: var(--muted); }
hr { margin: 1.5rem 0; border: 0; border-top: 1px solid var(--line); }
.table { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: .92rem; }
th, td { padding: .45rem 1rem .45rem 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top; }
th { color: var(--muted); font-weight: 600; }
progress {
  appearance: none; display: block; width: 100%; height: .5rem; border: 0; border-radius: 1rem;
  background: var(--line); overflow: hidden;
}
progress::-webkit-progress-bar { background: var(--line); }
progress::-webkit-progress-value { background: var(--good); border-radius: 1rem; }
progress::-moz-progress-bar { background: var(--good); border-radius: 1rem; }
.badge {
  display: inline-block; padding: .1rem .6rem; border-radius: 1rem; font-size: .78rem; font-weight: 600;
  color: var(--tone); background: color-mix(in srgb, var(--tone) 12%, transparent);
}
li.task { display: flex; gap: .65rem; }
li.task > div { min-width: 0; }
ul > li.task { margin-left: -1.4rem; }
.tick { flex: none; position: relative; width: 1.1rem; height: 1.1rem; margin-top: .25rem; border: 1.5px solid var(--muted); border-radius: 5px; }
.ticked { border-color: var(--good); background: var(--good); }
.ticked::after {
  content: ""; position: absolute; left: 32%; top: 10%; width: 36%; height: 64%;
  border: solid var(--card); border-width: 0 2px 2px 0; transform: rotate(45deg);
}
@media print {
  :root { --page: #ffffff; font-size: 10.5pt; print-color-adjust: exact; -webkit-print-color-adjust: exact; }
  pre { white-space: pre-wrap; }
  tr { break-inside: avoid; }
}
`;
