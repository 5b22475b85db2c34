import type { Install, InstallFailure, InstallNotice } from '../../model/dependencies.ts';
import { oneLine, shellQuote } from '../../system/text.ts';
import { list, quoted, shownPath } from '../format.ts';
import { type Message, passage } from './passage.ts';

export const INSTALL_NEEDED = 'A manifest or lockfile changed, so the installed dependencies are out of date.';

export function installPassage(notice: InstallNotice): Message {
  switch (notice.kind) {
    case 'installing':
      return passage(
        'plain',
        `• Installing, as ${list(notice.manifests)} changed: ${oneLine(notice.install.command, 500)}`,
      );
    case 'install-needed':
      return passage('warn', `! ${INSTALL_NEEDED}`, notice.installs.map(installLine));
  }
}

export function installLine({ command, cwd }: Install): string {
  return oneLine(`Run: cd ${shellQuote(cwd)} && ${command}`, 4096);
}

export function installFailureLines({ command, how, excerpt, log }: InstallFailure, root: string): string[] {
  return [
    `${oneLine(command, 500)} failed (${how}); all of its output is in ${shownPath(log, root)}`,
    ...quoted(excerpt),
    'Fix that, or set `install:` in phase-run.yaml to the command that installs this project.',
  ];
}
