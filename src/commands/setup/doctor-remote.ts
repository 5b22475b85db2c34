import { checkPush, FIRST_CONTACT_MS, listRefs } from '../../git/remotes/shared-refs.ts';
import { withoutPassword } from '../../git/remotes/url.ts';
import { CONFIG_FILE } from '../../project/config.ts';
import type { Project } from '../../project/project.ts';
import { loadClient } from '../../remote/packages.ts';
import { REF_PREFIX } from '../../remote/protocol.ts';
import { type NamedRemote, noWorker } from '../../remote/workers.ts';
import { UserError } from '../../system/errors.ts';
import { type Diagnosis, faultOf } from './diagnosis.ts';

/** The Temporal packages, the server, the workers and the git remote, as far as the flags and the config name them. */
export async function examineRemote(project: Project, named: NamedRemote): Promise<Diagnosis[]> {
  if (!named.address && !named.repo) return [];
  return (await Promise.all([examineTemporal(named), examineRepo(project, named.repo)])).flat();
}

/** Each step needs the one before, so the first fault is the last line. */
async function examineTemporal({ address, repo = 'GIT_URL', namespace, taskQueue }: NamedRemote): Promise<Diagnosis[]> {
  if (!address)
    return [{ name: 'server', status: 'note', detail: 'none is named, so units are built on this machine' }];
  const found: Diagnosis[] = [];
  const nameOfNext = (): string => ['temporal', 'server', 'workers'][found.length] as string;
  const passed = (detail: string): void => void found.push({ name: nameOfNext(), status: 'ok', detail });
  try {
    const { TaskClient } = await loadClient();
    passed('its packages are installed');
    const client = await TaskClient.connect({ address, namespace }, taskQueue);
    passed(`${address} answers`);
    const workers = await client.liveWorkers().finally(() => client.close());
    if (workers.length === 0)
      throw noWorker({ address, repo: withoutPassword(repo), namespace: client.namespace, taskQueue });
    passed(`${workers.join(', ')} (namespace "${client.namespace}", task queue "${taskQueue}")`);
    return found;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return [...found, faultOf(nameOfNext(), error)];
  }
}

async function examineRepo({ repoRoot, workspaceRoot }: Project, url?: string): Promise<Diagnosis> {
  const name = 'remote';
  if (!url) {
    const fix = `Name it with --repo GIT_URL, or as temporal.repo in ${CONFIG_FILE}. Uncommitted work is pushed to it too.`;
    return { name, status: 'fail', detail: 'workers need a git remote, and none is named', fix };
  }
  const remote = { repo: { root: repoRoot ?? workspaceRoot }, url, timeoutMs: FIRST_CONTACT_MS };
  try {
    await listRefs(remote, 'HEAD');
    await checkPush(remote, `${REF_PREFIX}/doctor`);
    return { name, status: 'ok', detail: `${withoutPassword(url)} can be read, and accepts a dry run of a push` };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return faultOf(name, error);
  }
}
