import { generateKeyPairSync } from 'node:crypto';
import { expect, test } from 'vitest';
import { Ownership } from '../../src/gates/ownership.ts';
import { secretFindings } from '../../src/gates/secrets.ts';

// Built from parts, so that no scanner takes this file for a leak.
const noise = (length) => 'k3Jx9QmZp2Lw7VtB5nYc8RdF4hGs6Ae1'.repeat(4).slice(0, length);
const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 1024 });

test.each([
  ['aws', 'a.py', `key = "${'AKIA'}${noise(16).toUpperCase()}"`],
  ['github', 'a.js', `${'ghp'}_${noise(36)}`],
  ['slack', 'a.rb', `${'xoxb'}-123456789012-123456789012-${noise(24)}`],
  ['npm', '.npmrc', `//registry.example.com/:_authToken=${'npm'}_${noise(36)}`],
  ['basicauth', 'a.md', `${'https'}://deploy:${noise(12)}@example.com/x`],
  ['privatekey', 'key.txt', privateKey.export({ type: 'pkcs8', format: 'pem' })],
])('the %s rule finds its credential in %s, on the right line', async (kind, path, secret) => {
  const files = [{ path, before: null, after: `one\ntwo\n${secret}\n` }];

  const found = await secretFindings(files, new Ownership([], '/', '/'));

  expect(found).toContainEqual(expect.objectContaining({ kind, file: path, line: 3 }));
  expect(JSON.stringify(found)).not.toMatch(new RegExp(noise(12), 'i'));
});
