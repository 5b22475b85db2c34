const UI_FILE = /\.(?:tsx|jsx|vue|svelte|astro|html|css|scss|sass|less|styl)$|\.component\.ts$/i;
const UI_FOLDER = /(?:^|\/)(?:components?|pages|screens|styles?|stylesheets|css)(?:\/|$)/i;
const SERVER_FOLDER = /(?:^|\/)pages\/api(?:\/|$)|^docs\/.*\.md$/i;

/** Whether most of these Module paths are components, pages or styles. */
export function mostlyInterface(modules: string[]): boolean {
  const visible = modules.filter((path) => (UI_FILE.test(path) || UI_FOLDER.test(path)) && !SERVER_FOLDER.test(path));
  return visible.length * 2 > modules.length;
}
