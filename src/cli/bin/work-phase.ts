#!/usr/bin/env node
import { main } from '../main.ts';

const argv = process.argv.slice(2);
void main(['--version', '-V'].includes(argv[0] ?? '') ? argv : ['work', ...argv], 'work-phase');
