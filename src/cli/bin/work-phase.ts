#!/usr/bin/env node
import { main } from '../main.ts';

const argv = process.argv.slice(2);
await main(['--version', '-V'].includes(argv[0] ?? '') ? argv : ['work', ...argv], 'work-phase');
