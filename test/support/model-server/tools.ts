import { resolve } from 'node:path';

export function toolNames(body) {
  const input = Array.isArray(body.input) ? body.input : [];
  return names([
    ...(body.tools ?? []),
    ...input.filter(({ type }) => type === 'additional_tools').flatMap(({ tools }) => tools),
  ]);
}

/** A step as the tool call that one CLI understands, or null for a step that is only text. */
export function toolCall(step, cli, repo, tools) {
  if (step.tool) return { name: step.tool, args: step.args, raw: step.raw, namespace: step.namespace };
  if (!step.write && !step.shell) return null;
  const file = step.write && resolve(repo, step.write);
  const content = step.content ?? 'hello\n';
  if (cli === 'codex') return codexCall(step, content, tools);
  const [write, pathKey, shell, contentKey = 'content'] = {
    claude: ['Write', 'file_path', 'Bash'],
    gemini: ['write_file', 'file_path', 'run_shell_command'],
    opencode: ['write', 'filePath', 'bash'],
    copilot: ['create', 'path', 'bash', 'file_text'],
  }[cli];
  if (file) return { name: write, args: { [pathKey]: file, [contentKey]: content } };
  return { name: shell, args: { command: step.shell, description: 'scripted', ...step.args } };
}

function codexCall(step, content, tools) {
  const patch = `*** Begin Patch\n*** Add File: ${step.write}\n${content.trimEnd().replace(/^/gm, '+')}\n*** End Patch\n`;
  const shell = { cmd: step.shell, login: false, yield_time_ms: 30000, ...step.args };
  const offered = (name) => tools.some((tool) => tool === name || tool.endsWith(`.${name}`));
  // Some models get one JavaScript tool, through which they reach the others.
  if (offered('exec') && !offered('exec_command')) {
    const inner = step.write ? `apply_patch(${JSON.stringify(patch)})` : `exec_command(${JSON.stringify(shell)})`;
    return { name: 'exec', raw: `text(await tools.${inner});` };
  }
  if (!step.write) return { name: 'exec_command', args: shell };
  if (offered('apply_patch')) return { name: 'apply_patch', raw: patch };
  return { name: 'exec_command', args: { cmd: `apply_patch <<'P'\n${patch}P`, login: false } };
}

function names(tools) {
  return tools.flatMap((tool) => {
    if (tool.functionDeclarations) return tool.functionDeclarations.map(({ name }) => name);
    if (tool.tools) return names(tool.tools).map((name) => `${tool.name}.${name}`);
    return tool.name ?? tool.function?.name ?? tool.type;
  });
}
