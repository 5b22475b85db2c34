import { join } from 'node:path';
import type { Repo } from '../git/repo.ts';
import { fileSizes, MAX_TEXT_BYTES } from '../git/snapshots/objects.ts';
import type { Change } from '../git/snapshots/work-tree.ts';
import type { Finding } from '../model/records.ts';
import { readIfExists, relativePath } from '../system/files.ts';
import { changedTexts } from './changed-texts.ts';
import { finding } from './findings.ts';
import type { FileChange, Flag } from './integrity/flag.ts';
import { integrityFlags } from './integrity/integrity.ts';
import type { Ownership } from './ownership.ts';
import { ignoringFindings } from './scope/ignoring.ts';
import { isEnvFile } from './scope/kinds.ts';
import { scopeFindings } from './scope/scope.ts';
import { unseenFindings } from './scope/unseen.ts';
import { secretFindings } from './secrets.ts';
import type { MechanicalInput } from './work.ts';

/** All that code can find in a diff by itself: test integrity, scope and secrets. */
export async function mechanicalReview(input: MechanicalInput): Promise<Finding[]> {
  const { project, tree, base, snapshot, changes, ownership, commands } = input;
  const { repo } = tree;
  if (!repo) return secretFindings(newFiles(tree.root, changes), ownership);
  const files = await changedTexts(repo, changes);
  const appDir = relativePath(tree.root, project.appRoot);
  const flags = await integrityFlags({ repo, range: [base.tree, snapshot.tree], changes, files, commands, appDir });
  const findings = [
    ...flags.map((flag) => flagFinding(flag, ownership)),
    ...(await scopeFindings(input, files)),
    ...unseenFindings(snapshot, base, ownership),
    ...(await ignoringFindings(repo, input)),
    ...(await secretFindings(files, ownership)),
    ...(await tooLarge(repo, changes, files, ownership)),
  ];
  if (base.confidence === 'high' || !ownership.declared) return findings;
  // With an uncertain base, the diff may include other people's work. A finding blocks only in a unit's own scope,
  // or in a file that changed during the job.
  const since = new Set((await tree.changes(base.start, snapshot.tree)).map(({ path }) => path));
  return findings.map((item) =>
    item.file && !since.has(item.file) && ownership.owners(item.file).length === 0
      ? { ...item, blocking: false, flag: undefined }
      : item,
  );
}

function flagFinding({ level, kind, file, line, key, message }: Flag, ownership: Ownership): Finding {
  const units = ownership.charged(file);
  const place = line ? `${file}:${line}` : file;
  return finding(key, {
    check: 'integrity',
    kind,
    blocking: true,
    flag: level,
    units,
    file,
    line,
    message: `${message} — ${place}`,
  });
}

/** Outside git there is no old text to compare with, so only new files are scanned. Env files may hold credentials. */
function newFiles(root: string, changes: Change[]): FileChange[] {
  return changes
    .filter(
      ({ path, status, after }) =>
        status === 'added' && !isEnvFile(path) && Number.parseInt(after?.id ?? '', 10) <= MAX_TEXT_BYTES,
    )
    .map(({ path }) => ({ path, before: null, after: readIfExists(join(root, path))?.toString() ?? null }));
}

async function tooLarge(repo: Repo, changes: Change[], files: FileChange[], ownership: Ownership): Promise<Finding[]> {
  const read = new Set(files.filter((file) => file.after !== null).map((file) => file.path));
  const unread = changes.filter(({ path, after }) => after && !read.has(path));
  const sizes = await fileSizes(
    repo,
    unread.map(({ after }) => after?.id ?? ''),
  );
  return unread
    .filter((_, at) => (sizes[at] ?? 0) > MAX_TEXT_BYTES)
    .map(({ path }) => {
      const message = `${path} is over ${MAX_TEXT_BYTES / 2 ** 20} MB, and was not searched for credentials`;
      return finding('', {
        check: 'secret',
        kind: 'unreadable',
        blocking: false,
        units: ownership.charged(path),
        file: path,
        message,
      });
    });
}
