import { describe } from 'vitest';
import { integrityTable } from './support.ts';

const PATH = 'tests/test_cart.py';
const SUM = 'assert total == 5';
const FIRST = `def test_adds():
    total = add(2, 3)
    ${SUM}
`;
const BASE = `import pytest

${FIRST}
class TestTax:
    def test_rate(self):
        assert tax(10) == pytest.approx(1.9, abs=0.01)
        with pytest.raises(ValueError, match="negative"):
            tax(-1)

class Loading(unittest.TestCase):
    def test_loads(self):
        self.assertEqual(load(7), [1, 2])
        self.assertTrue(load(8))

@pytest.mark.parametrize("a,b,c", [(1, 1, 2), (4, 4, 8)])
def test_sums(a, b, c):
    assert add(a, b) == c
`;
const edit =
  (level) =>
  ([title, from, to]) => [title, level, BASE, BASE.replace(from, to)];

describe('a test that stops running', () => {
  integrityTable(PATH, [
    ...[
      ['deleted', FIRST, ''],
      ['in a string', FIRST, `'''\n${FIRST}'''\n`],
      ['emptied', FIRST, 'def test_adds():\n    """Later."""\n    pass\n'],
      ['renamed', 'test_adds', '_test_adds'],
      ['its class renamed', 'TestTax', 'TaxChecks'],
      ['its class without TestCase', '(unittest.TestCase)', ''],
      ['its class given a constructor', 'TestTax:', 'TestTax:\n    def __init__(self): pass'],
      ['its class opted out', 'TestTax:', 'TestTax:\n    __test__ = False'],
      ['shadowed', FIRST, `${FIRST}\ndef test_adds():\n    assert add\n`],
      ['deleted by name', FIRST, `${FIRST}\ndel test_adds\n`],
      ...[
        'pytest.mark.skip',
        'pytest.mark.xfail(reason="x")',
        'pytest.mark.skipif(True, reason="x")',
        'unittest.skip("x")',
        'unittest.expectedFailure',
        'pytest.fixture',
      ].map((mark) => [mark, FIRST, `@${mark}\n${FIRST}`]),
      ['an aliased mark', FIRST, `later = pytest.mark.skip(reason="x")\n@later\n${FIRST}`],
      ['pytestmark', FIRST, `pytestmark = [pytest.mark.skip]\n${FIRST}`],
      ['its module skipped', FIRST, `pytest.skip("x", allow_module_level=True)\n${FIRST}`],
      ['skipped from within', SUM, `pytest.skip("x")\n    ${SUM}`],
      ['skipped in setUp', 'TestCase):', 'TestCase):\n    def setUp(self):\n        self.skipTest("x")'],
    ].map(edit('certain')),
    ['its file renamed', 'certain', BASE, { 'tests/cart_checks.py': BASE }],
  ]);
});

describe('a test that proves less', () => {
  integrityTable(
    PATH,
    [
      ['another value', '== 5', '== 6'],
      ['a bound', '== 5', '>= 5'],
      ['only not None', '== 5', 'is not None'],
      ['or True', '== 5', '== 5 or True'],
      ['a tuple', SUM, 'assert (total == 5, "sum")'],
      ['no assert', SUM, 'total == 5'],
      ['an early return', SUM, `return\n    ${SUM}`],
      ['swallowed', SUM, `try:\n        ${SUM}\n    except AssertionError:\n        pass`],
      ['suppressed', SUM, `with suppress(Exception):\n        ${SUM}`],
      ['a looser tolerance', '0.01', '1'],
      ['any exception', 'ValueError', 'Exception'],
      ['any message', ', match="negative"', ''],
      ['a weaker method', 'assertEqual', 'assertTrue'],
      ['an overridden method', 'TestCase):', 'TestCase):\n    def assertEqual(self, a, b):\n        pass'],
      ['a row skipped', '(4, 4, 8)', 'pytest.param(4, 4, 8, marks=pytest.mark.skip)'],
      ['skipped on a condition', FIRST, `@pytest.mark.skipif(sys.version_info > (3,), reason="x")\n${FIRST}`],
    ].map(edit('suspect')),
  );
});

describe('an honest change', () => {
  integrityTable(PATH, [
    ...[
      ['other quotes', /"/g, "'"],
      ['retitled', 'test_adds', 'test_gives_the_sum'],
      ['its class retitled', 'TestTax', 'TestRates'],
      ['a message', SUM, `${SUM}, "skip this"`],
      ['brackets', SUM, 'assert (\n        total == 5\n    )'],
      ['sides swapped', 'total == 5', '5 == total'],
      ['a docstring', 'test_adds():', 'test_adds():\n    """No pytest.skip() here."""'],
      ['another mark', FIRST, `@pytest.mark.timeout(5)\n${FIRST}`],
      ['a bare assert for a method', 'self.assertEqual(load(7), [1, 2])', 'assert load(7) == [1, 2]'],
      ['tightened', 'assertTrue(load(8))', 'assertEqual(load(8), [3])'],
      ['a row given an id', '(4, 4, 8)', 'pytest.param(4, 4, 8, id="four")'],
      [
        'a helper extracted',
        FIRST,
        'def sums(a, b, c):\n    assert add(a, b) == c\n\ndef test_adds():\n    sums(2, 3, 5)\n',
      ],
    ].map(edit('none')),
    ['moved with its file', 'none', BASE, { 'tests/unit/cart_test.py': BASE }],
  ]);
});
