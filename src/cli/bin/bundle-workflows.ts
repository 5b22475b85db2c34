// An internal program. It bundles the workflows for Temporal's sandbox, so that the worker itself never loads webpack.
import { bundleWorkflowCode, DefaultLogger } from '@temporalio/worker';
import { writeAtomic } from '../../system/files.ts';

const [workflowsPath = '', output = ''] = process.argv.slice(2);
const { code } = await bundleWorkflowCode({ workflowsPath, logger: new DefaultLogger('ERROR') });
writeAtomic(output, code);
