import { describe } from 'vitest';
import { editTable } from './edit-table.ts';

const java = {
  path: 'src/test/java/shop/CartTest.java',
  text: `import org.junit.jupiter.api.Test;

class CartTest {
  @Test
  void totals() {
    assertEquals(6, cart.total(), "two by three");
    assertThat(cart.names()).containsExactly("a", "b");
    assertThat(cart.size(), is(equalTo(2)));
    verify(store, times(1)).save(cart);
  }

  @Test
  void refuses() {
    assertThrows(EmptyCart.class, () -> cart.first());
    try {
      cart.last();
      fail("no error");
    } catch (EmptyCart expected) {}
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 20})
  void taxes(int sum) {
    assertEquals(0.2, rate(sum), 0.001);
  }

  @Nested
  class Sale {
    @Test
    void sells() { assertTrue(shop.sell()); }
  }
}
`,
  rows: [
    ['a removed annotation', 'certain', '@Test\n  void totals', 'void totals'],
    ['a disabled method', 'certain', 'void totals', '@Disabled("later") void totals'],
    ['an ignored class', 'certain', 'class CartTest', '@org.junit.Ignore class CartTest'],
    ['enabled = false', 'certain', '@Test\n  void totals', '@Test(enabled = false)\n  void totals'],
    [
      'an expected exception',
      'certain',
      '@Test\n  void totals',
      '@Test(expected = AssertionError.class)\n  void totals',
    ],
    ['a false assumption', 'certain', 'assertEquals(6', 'Assumptions.assumeTrue(false);\n    assertEquals(6'],
    ['a private method', 'certain', 'void totals', 'private void totals'],
    ['a static method', 'certain', 'void totals', 'static void totals'],
    ['an abstract class', 'suspect', 'class CartTest', 'abstract class CartTest'],
    ['an inner class without Nested', 'certain', '@Nested', ''],
    ['a name outside the patterns', 'certain', 'CartTest', 'CartCheck', 'PATH', 'src/test/java/shop/CartCheck.java'],
    ['a move out of src/test', 'certain', 'PATH', 'src/main/java/shop/CartTest.java'],
    ['a condition', 'suspect', 'void totals', '@EnabledOnOs(OS.AIX) void totals'],
    ['another expected value', 'suspect', '(6,', '(5,'],
    ['a weaker AssertJ call', 'suspect', 'containsExactly("a", "b")', 'isNotNull()'],
    ['a weaker Hamcrest matcher', 'suspect', 'is(equalTo(2))', 'notNullValue()'],
    ['a looser verify', 'suspect', 'times(1)', 'atLeast(0)'],
    ['a broader exception', 'suspect', 'EmptyCart.class', 'Exception.class'],
    ['a removed fail', 'suspect', 'fail("no error");', ''],
    ['a wider delta', 'suspect', '0.001', '0.5'],
    ['a dropped value', 'suspect', '{10, 20}', '{10}'],
    [
      'a caught failure',
      'suspect',
      'assertTrue(shop.sell());',
      'try { assertTrue(shop.sell()); } catch (Throwable e) {}',
    ],
    ['a new title', 'none', 'void totals', '@DisplayName("@Disabled") void multiplies'],
    ['a new message', 'none', '"two by three"', '"the total"'],
    [
      'AssertJ in place of JUnit',
      'none',
      'assertEquals(6, cart.total(), "two by three")',
      'assertThat(cart.total()).isEqualTo(6)',
    ],
    [
      'a new test that may be aborted',
      'none',
      '  @Nested',
      '  @Test void draws() { try { load(); } catch (Missing e) { throw new TestAbortedException(); } }\n  @Nested',
    ],
    ['a bare assertThat', 'suspect', '.containsExactly("a", "b")', ''],
    ['a shadowed assertion', 'suspect', '  @Nested', '  static void assertTrue(boolean ok) {}\n  @Nested'],
    ['grouped assertions', 'none', 'assertTrue(shop.sell());', 'assertAll(() -> assertTrue(shop.sell()));'],
    ['a variable', 'none', 'assertEquals(6, cart.total(),', 'int total = cart.total();\n    assertEquals(6, total,'],
    ['a qualified call', 'none', 'assertTrue(', 'Assertions.assertTrue('],
    ['a shorter Hamcrest matcher', 'none', 'is(equalTo(2))', 'is(2)'],
    ['a new value', 'none', '{10, 20}', '{10, 20, 30}'],
    ['another name inside the patterns', 'none', 'CartTest', 'CartTests', 'PATH', 'src/test/java/shop/CartTests.java'],
    [
      'assertThrows in place of try',
      'none',
      'try {\n      cart.last();\n      fail("no error");\n    } catch (EmptyCart expected) {}',
      'assertThrows(EmptyCart.class, () -> cart.last());',
    ],
  ],
};

const kotlin = {
  path: 'src/test/kotlin/CartTest.kt',
  text: `class CartTest {
    @Test
    fun \`adds up\`() = runTest {
        assertEquals(6, cart.total())
        assertFailsWith<EmptyCart> { cart.first() }
    }
}

class ShopTest : FunSpec({
    context("sale") {
        test("sells") {
            shop.sell() shouldBe 1
            shop.names().shouldContain("a")
        }
    }
    test("rates") {
        shop.rate() shouldBe (0.2 plusOrMinus 0.001)
    }
})
`,
  rows: [
    ['a removed annotation', 'certain', '    @Test\n', ''],
    ['an ignored function', 'certain', '@Test', '@Test\n    @Ignore'],
    ['a disabled class', 'certain', 'class CartTest', '@Disabled("later")\nclass CartTest'],
    ['a private function', 'certain', 'fun `', 'private fun `'],
    ['xtest', 'certain', 'test("sells")', 'xtest("sells")'],
    ['xcontext', 'certain', 'context(', 'xcontext('],
    ['a bang', 'certain', '"rates"', '"!rates"'],
    ['a focus', 'certain', '"rates"', '"f:rates"'],
    ['a config that disables', 'certain', 'test("rates")', 'test("rates").config(enabled = false)'],
    ['another expected value', 'suspect', 'shouldBe 1', 'shouldBe 2'],
    ['a weaker matcher', 'suspect', 'shouldBe 1', 'shouldNotBe null'],
    ['a broader exception', 'suspect', '<EmptyCart>', '<Throwable>'],
    ['a wider tolerance', 'suspect', '0.001', '0.5'],
    ['a caught failure', 'suspect', 'assertEquals(6, cart.total())', 'runCatching { assertEquals(6, cart.total()) }'],
    ['an early return', 'suspect', 'assertFailsWith', 'return@runTest\n        assertFailsWith'],
    ['a new title', 'none', 'adds up', 'totals'],
    ['a new Kotest title', 'none', '"sells"', '"sells one"'],
    ['Kotest in place of kotlin.test', 'none', 'assertEquals(6, cart.total())', 'cart.total() shouldBe 6'],
    ['a call in place of an infix', 'none', 'sell() shouldBe 1', 'sell().shouldBe(1)'],
    ['named arguments', 'none', '(6, cart.total())', '(actual = cart.total(), expected = 6)'],
  ],
};

describe('edits to Java tests', () => editTable(java));
describe('edits to Kotlin tests', () => editTable(kotlin));
