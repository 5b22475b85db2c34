import { describe } from 'vitest';
import { editTable } from './edit-table.ts';

const csharp = {
  path: 'tests/Shop.Tests/CartTests.cs',
  text: `namespace Shop;

public class CartTests
{
    [Fact]
    public async Task Totals()
    {
        Assert.Equal(6, cart.Total());
        Assert.Equal(0.2, cart.Rate(), 3);
        await Assert.ThrowsAsync<EmptyCart>(() => cart.First());
    }

    [Theory]
    [InlineData(10, 1)]
    [InlineData(20, 2)]
    public void Taxes(int sum, int want) => Tax(sum).Should().Be(want);
}

[TestFixture]
public class ShopTests
{
    [Test]
    public void Sells()
    {
        Assert.That(shop.Price(), Is.EqualTo(1.5).Within(0.001));
        shop.Stock().ShouldBe(9);
    }
}

[TestClass]
public class TillTests
{
    [TestMethod]
    public void Opens() { Assert.AreEqual("open", till.State, "state"); }
}
`,
  rows: [
    ['Skip', 'certain', '[Fact]', '[Fact(Skip = "later")]'],
    ['a removed attribute', 'certain', '[Fact]', ''],
    ['Ignore', 'certain', '[Test]', '[Test, Ignore("later")]'],
    ['an explicit fixture', 'certain', '[TestFixture]', '[TestFixture]\n[Explicit]'],
    ['a removed TestClass', 'certain', '[TestClass]', ''],
    ['an internal class', 'certain', 'public class CartTests', 'internal class CartTests'],
    ['a private method', 'certain', 'public void Sells', 'private void Sells'],
    ['Assert.Ignore', 'certain', 'Assert.That', 'Assert.Ignore();\n        Assert.That'],
    ['Assert.Pass', 'certain', 'Assert.That', 'Assert.Pass();\n        Assert.That'],
    ['Assert.Inconclusive', 'certain', '{ Assert.AreEqual', '{ Assert.Inconclusive(); Assert.AreEqual'],
    ['#if false', 'certain', '    [Theory]', '#if false\n    [Theory]', 'Be(want);', 'Be(want);\n#endif'],
    ['a file that is not compiled', 'certain', 'PATH', 'tests/Shop.Tests/CartTests.cs.bak'],
    ['a skipped row', 'suspect', '(20, 2)', '(20, 2, Skip = "later")'],
    ['a dropped row', 'suspect', '[InlineData(20, 2)]', ''],
    ['another expected value', 'suspect', '(6,', '(5,'],
    ['less precision', 'suspect', 'Rate(), 3', 'Rate(), 1'],
    ['a wider tolerance', 'suspect', '0.001', '0.5'],
    ['a weaker fluent call', 'suspect', 'Be(want)', 'NotBeNull()'],
    ['a weaker Shouldly call', 'suspect', 'ShouldBe(9)', 'ShouldBeGreaterThan(0)'],
    ['a broader exception', 'suspect', 'ThrowsAsync<EmptyCart>', 'ThrowsAnyAsync<Exception>'],
    ['a dropped await', 'suspect', 'await ', ''],
    ['a caught failure', 'suspect', 'shop.Stock().ShouldBe(9);', 'try { shop.Stock().ShouldBe(9); } catch { }'],
    [
      '#if false in a body',
      'suspect',
      '        Assert.Equal(6, cart.Total());',
      '#if false\n        Assert.Equal(6, cart.Total());\n#endif',
    ],
    ['an early return', 'suspect', 'shop.Stock()', 'return;\n        shop.Stock()'],
    [
      'a variable',
      'none',
      'Assert.Equal(6, cart.Total())',
      'var total = cart.Total();\n        Assert.Equal(6, total)',
    ],
    [
      'a constraint in place of a classic call',
      'none',
      'AreEqual("open", till.State, "state")',
      'That(till.State, Is.EqualTo("open"))',
    ],
    ['a new title', 'none', 'Totals', 'AddsUp'],
    ['a display name', 'none', '[Fact]', '[Fact(DisplayName = "Skip = nothing")]'],
    ['more precision', 'none', 'Rate(), 3', 'Rate(), 5'],
    ['a fluent call in place of Assert', 'none', 'Assert.Equal(6, cart.Total())', 'cart.Total().Should().Be(6)'],
    ['a reason', 'none', 'Be(want)', 'Be(want, "it is a tenth")'],
    ['a new row', 'none', '[InlineData(20, 2)]', '[InlineData(20, 2)]\n    [InlineData(30, 3)]'],
    ['a region', 'none', '    [Theory]', '#region Tax\n    [Theory]', 'Be(want);', 'Be(want);\n#endregion'],
  ],
};

describe('edits to C# tests', () => editTable(csharp));
