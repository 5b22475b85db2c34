import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { mask, maskStream, secretValues } from '../../src/system/mask.ts';

afterEach(() => vi.unstubAllEnvs());

test.each([
  ['ANTHROPIC_API_KEY', 'sk-ant-12345678', 'key=sk-ant-12345678.', 'key=[masked].'],
  ['PGPASSWORD', 'a"b\\c$&d.*', JSON.stringify({ p: 'a"b\\c$&d.*' }), '{"p":"[masked]"}'],
  ['AWS_SECRET_ACCESS_KEY', '/k3Jq/9xPzL0aB7c', '/k3Jq/9xPzL0aB7c', '[masked]'],
  ['npm_config__authToken', 'abcd-1234', 'abcd-1234abcd-1234', '[masked][masked]'],
  ['DATABASE_URL', 'postgres://app:p%40ss-w0rd@db/app', 'app:p%40ss-w0rd@db p@ss-w0rd', 'app:[masked]@db [masked]'],
  ['REDIS_URL', 'redis://admin:abc@cache', 'abc redis://admin:abc@cache', 'abc redis://[masked]@cache'],
  ['DEPLOY_KEY', 'first line\nQUJDREVGR0hJSktMTU5PUFFS', '  QUJDREVGR0hJSktMTU5PUFFS', '  [masked]'],
])('%s is masked', (name, value, text, masked) => {
  vi.stubEnv(name, value);
  expect(mask(text)).toBe(masked);
});

test.each([
  ['PWD', '/no/such/project'],
  ['OLDPWD', '/no/such/project'],
  ['SSH_AUTH_SOCK', '/no/such/agent'],
  ['GIT_AUTHOR_NAME', 'Some Author'],
  ['GIT_CONFIG_KEY_0', 'safe.directory'],
  ['GOOGLE_APPLICATION_CREDENTIALS', '/no/such/creds.json'],
  ['MAX_THINKING_TOKENS', '12000000'],
  ['KEYBOARD_LAYOUT', 'us-international'],
  ['API_KEY', 'short'],
  ['DB_PASSWORD', 'postgres'],
  ['USE_AUTH', 'disabled'],
  ['API_URL', 'http://localhost:3000/a@b'],
])('%s=%s is no secret', (name, value) => {
  expect(secretValues({ [name]: value })).toEqual([]);
});

test('a stream is masked the same wherever it is cut, and other bytes pass unchanged', () => {
  const secrets = ['sk-sécret-1', 'sk-sécret-1-longer'];
  const piece = fc.constantFrom(...[...secrets, 'sk-s', ' ', '\n', [0xff, 0]].map((part) => Buffer.from(part)));
  const property = fc.property(fc.array(piece), fc.integer({ min: 1, max: 30 }), (pieces, size) => {
    const bytes = Buffer.concat(pieces);
    const stream = maskStream(secrets);
    const out = [];
    for (let at = 0; at < bytes.length; at += size) out.push(stream.push(bytes.subarray(at, at + size)));
    const expected = pieces.map((part) => (secrets.includes(part.toString()) ? Buffer.from('[masked]') : part));
    expect(Buffer.concat([...out, stream.flush()])).toEqual(Buffer.concat(expected));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
