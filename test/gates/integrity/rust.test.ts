import { describe } from 'vitest';
import { editTable } from './edit-table.ts';
import { integrityTable } from './support.ts';

const rust = {
  path: 'src/cart.rs',
  text: `pub fn total(a: u32, b: u32) -> u32 { a * b }

#[cfg(test)]
mod more_tests;

#[cfg(test)]
mod tests {
    #[test]
    fn totals() {
        assert_eq!(total(2, 3), 6, "two by three");
        assert!(parse("x").is_err());
    }

    #[tokio::test]
    async fn rates() {
        assert!((rate().await - 0.2).abs() < 0.001);
    }

    #[test]
    #[should_panic(expected = "empty")]
    fn refuses() {
        first(&[]);
    }

    #[rstest]
    #[case(10, 1)]
    #[case(20, 2)]
    fn taxes(#[case] sum: u32, #[case] want: u32) {
        assert_eq!(tax(sum), want);
    }

    label_test!(six, 6, "six");
    shop_test!(sells, |shop: Shop| {
        assert_eq!(shop.sell(), 1);
        assert_eq!(shop.stock(), 9);
    });
}
`,
  rows: [
    ['a removed attribute', 'certain', '#[test]\n    fn totals', 'fn totals'],
    ['a removed async attribute', 'certain', '#[tokio::test]', '#[allow(dead_code)]'],
    ['ignore', 'certain', 'fn totals', '#[ignore = "slow"]\n    fn totals'],
    ['ignore through cfg_attr', 'certain', 'fn totals', '#[cfg_attr(test, ignore)]\n    fn totals'],
    ['a new should_panic', 'certain', 'fn totals', '#[should_panic]\n    fn totals'],
    ['a cfg that is never true', 'certain', 'fn totals', '#[cfg(any())]\n    fn totals'],
    ['a module outside test builds', 'certain', '#[cfg(test)]\nmod tests', '#[cfg(not(test))]\nmod tests'],
    ['a module behind a made-up cfg', 'certain', '#[cfg(test)]\nmod tests', '#[cfg(all(test, never))]\nmod tests'],
    ['an inner cfg', 'certain', 'mod tests {', 'mod tests {\n    #![cfg(false)]'],
    ['a removed module declaration', 'certain', '#[cfg(test)]\nmod more_tests;', ''],
    ['a removed test made by a macro', 'certain', 'label_test!(six, 6, "six");', ''],
    ['a test behind a feature', 'suspect', 'fn totals', '#[cfg(feature = "slow")]\n    fn totals'],
    ['another value in a test made by a macro', 'suspect', '6, "six"', '6, "6"'],
    ['fewer assertions inside a macro', 'suspect', 'assert_eq!(shop.stock(), 9);', ''],
    ['another expected value', 'suspect', '3), 6', '3), 5'],
    ['a bound in place of a value', 'suspect', 'assert_eq!(total(2, 3), 6,', 'assert!(total(2, 3) > 0,'],
    ['an escape', 'suspect', '.is_err())', '.is_err() || true)'],
    ['a wider tolerance', 'suspect', '< 0.001', '< 0.5'],
    ['any panic', 'suspect', '(expected = "empty")', ''],
    ['a dropped case', 'suspect', '#[case(20, 2)]', ''],
    ['an early return', 'suspect', 'assert!(parse', 'return;\n        assert!(parse'],
    [
      'a caught panic',
      'suspect',
      'assert_eq!(tax(sum), want);',
      'let _ = catch_unwind(|| assert_eq!(tax(sum), want));',
    ],
    ['a removed test that panics', 'certain', '#[test]\n    #[should_panic(expected = "empty")]', ''],
    ['a new test that panics', 'none', '#[rstest]', '#[test]\n#[should_panic]\nfn last() { last(&[]); }\n#[rstest]'],
    ['a value compared with itself', 'suspect', '(tax(sum), want)', '(tax(sum), tax(sum))'],
    ['a shadowed macro', 'suspect', 'mod tests {', 'mod tests {\n    macro_rules! assert_eq { ($($t:tt)*) => {}; }'],
    ['swapped variables', 'none', '(tax(sum), want)', '(want, tax(sum))'],
    ['a new title', 'none', 'fn totals', 'fn multiplies'],
    ['a new message', 'none', '"two by three"', '"#[ignore] {}", 1'],
    ['swapped sides', 'none', 'total(2, 3), 6', '6, total(2, 3)'],
    ['assert with an operator', 'none', 'assert_eq!(tax(sum), want)', 'assert!(tax(sum) == want)'],
    ['a new layout', 'none', '(tax(sum), want)', '(\n            tax(sum),\n            want,\n        )'],
    ['a new case', 'none', '#[case(20, 2)]', '#[case(20, 2)]\n    #[case(30, 3)]'],
    ['a change to the code', 'none', '{ a * b }', '{ assert!(a > 0); b * a }'],
    ['a move to tests/', 'none', 'PATH', 'tests/cart.rs'],
    ['a runtime option', 'none', '#[tokio::test]', '#[tokio::test(flavor = "multi_thread")]'],
  ],
};

describe('edits to Rust tests', () => editTable(rust));

describe('Rust tests that move between files', () => {
  const test = '#[test]\nfn totals() { assert_eq!(total(2, 3), 6); }';
  const inline = `#[cfg(test)]\nmod tests {\n${test}\n}`;
  integrityTable('src/lib.rs', [
    [
      'from a file of their own into the module',
      'none',
      { 'src/lib.rs': '#[cfg(test)]\nmod tests;', 'src/tests.rs': test },
      inline,
    ],
    ['from tests/ into the module', 'none', { 'src/lib.rs': '', 'tests/cart.rs': test }, inline],
    ['to a folder that Cargo does not build', 'certain', { 'tests/cart.rs': test }, { 'notes/cart.rs': test }],
  ]);
});
