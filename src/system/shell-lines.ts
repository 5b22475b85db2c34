const TOKEN = /\\.|'[^']*'|"(?:\\.|[^"\\])*"|(?<![^\s;&|])#.*/g;

/** A script's commands, one to a line and without comments, so that they can be joined into a single line. */
export function commandLines(script: string): string[] {
  const commands: string[] = [];
  let goesOn = false;
  for (const source of script.split('\n')) {
    const line = source.replace(TOKEN, (token) => (token.startsWith('#') ? '' : token)).trim();
    if (!line) continue;
    const text = line.replace(/\s*\\$/, '');
    commands.push(goesOn ? `${commands.pop()} ${text}` : text);
    goesOn = /(?:\\|&&|\|)$/.test(line);
  }
  return commands;
}
