import { describe } from 'vitest';
import { editTable } from './edit-table.ts';

const go = {
  path: 'cart/cart_test.go',
  text: `package cart

func TestMain(m *testing.M) {
	os.Exit(m.Run())
}

func TestTotal(t *testing.T) {
	got, err := Total(2, 3)
	if err != nil {
		t.Fatal(err)
	}
	if got != 6 {
		t.Errorf("total is %d", got)
	}
}

func TestTax(t *testing.T) {
	rows := []struct{ in, want int }{
		{in: 10, want: 1},
		{in: 20, want: 2},
	}
	for _, row := range rows {
		assert.Equal(t, row.want, Tax(row.in))
	}
}

func TestRate(t *testing.T) {
	t.Run("home", func(t *testing.T) {
		require.InDelta(t, 0.2, Rate("home"), 0.001)
	})
	t.Run("abroad", func(t *testing.T) {
		if math.Abs(Rate("abroad")-0.1) > 0.001 {
			t.Error("off")
		}
	})
}

func (s *CartSuite) TestEmpty() {
	s.Require().Equal(0, s.cart.Size())
}

func TestCartSuite(t *testing.T) {
	suite.Run(t, new(CartSuite))
}

func ExampleLabel() {
	fmt.Println(Label(6))
	// Output: six
}
`,
  rows: [
    ['a lower-case name', 'certain', 'func TestTotal', 'func testTotal'],
    ['a lower-case letter after Test', 'certain', 'func TestTotal', 'func Testtotal'],
    ['a benchmark in place of a test', 'certain', 'TestTotal(t *testing.T)', 'BenchmarkTotal(t *testing.B)'],
    ['t.Skip', 'certain', '\tgot, err', '\tt.Skip("later")\n\tgot, err'],
    ['t.SkipNow in a subtest', 'certain', 'require.InDelta', 't.SkipNow()\n\t\trequire.InDelta'],
    ['a skip in a suite', 'certain', 's.Require()', 's.T().Skip()\n\ts.Require()'],
    ['a build tag', 'certain', 'package cart', '//go:build ignore\n\npackage cart'],
    ['a build tag of its own', 'certain', 'package cart', '//go:build slow && linux\n\npackage cart'],
    ['a file that starts with an underscore', 'certain', 'PATH', 'cart/_cart_test.go'],
    ['a move to testdata', 'certain', 'PATH', 'cart/testdata/cart_test.go'],
    ['a file without the suffix', 'certain', 'PATH', 'cart/cart_tests.go'],
    ['a TestMain that runs nothing', 'certain', 'os.Exit(m.Run())', 'os.Exit(0)'],
    ['a TestMain that drops the result', 'certain', 'os.Exit(m.Run())', 'm.Run()\n\tos.Exit(0)'],
    ['a suite that is never run', 'certain', 'suite.Run(t, new(CartSuite))', ''],
    ['an example without its output', 'certain', '\t// Output: six\n', ''],
    ['another output of an example', 'suspect', 'Output: six', 'Output: 6'],
    ['a skip in short mode', 'suspect', '\tgot, err', '\tif testing.Short() {\n\t\tt.Skip()\n\t}\n\tgot, err'],
    ['a log in place of an error', 'suspect', 't.Errorf("total', 't.Logf("total'],
    ['another expected value', 'suspect', 'got != 6', 'got != 5'],
    ['a bound in place of a value', 'suspect', 'got != 6', 'got < 1'],
    ['a condition that never holds', 'suspect', 'got != 6', 'false && got != 6'],
    ['a narrower condition', 'suspect', 'got != 6', 'got != 6 && got != 5'],
    ['an early return', 'suspect', '\tif got != 6', '\treturn\n\tif got != 6'],
    ['a dropped row', 'suspect', '\t\t{in: 20, want: 2},\n', ''],
    ['a changed row', 'suspect', 'want: 2}', 'want: 3}'],
    ['a weaker testify call', 'suspect', 'assert.Equal(t, row.want, ', 'assert.NotNil(t, '],
    ['a wider delta', 'suspect', '"home"), 0.001', '"home"), 0.5'],
    ['a wider hand-written tolerance', 'suspect', '> 0.001', '> 0.5'],
    ['a recovered panic', 'suspect', '\tgot, err', '\tdefer func() { recover() }()\n\tgot, err'],
    ['an error that is only returned from', 'suspect', 't.Fatal(err)', 'return'],
    ['a skip in place of a failure', 'suspect', 't.Fatal(err)', 't.Skip(err)'],
    [
      'a row that is passed over',
      'suspect',
      '\t\tassert.Equal',
      '\t\tif row.in > 10 {\n\t\t\tcontinue\n\t\t}\n\t\tassert.Equal',
    ],
    ['a loop over part of the table', 'suspect', 'range rows', 'range rows[:1]'],
    ['a value compared with itself', 'suspect', 'got != 6', 'got != got'],
    ['a renamed variable', 'none', 'got, err', 'sum, err', 'got != 6', 'sum != 6', '%d", got', '%d", sum'],
    ['a named expectation', 'none', 'if got != 6', 'if want := 6; got != want'],
    ['a new subtest title', 'none', 'Run("home"', 'Run("at home"'],
    ['swapped testify arguments', 'none', 'row.want, Tax(row.in)', 'Tax(row.in), row.want'],
    ['a new title', 'none', 'TestTotal', 'TestTotalOfTwo'],
    ['a new message', 'none', 't.Errorf("total is %d", got)', 't.Fatalf("t.Skip() %v", got)'],
    ['swapped sides', 'none', 'got != 6', '6 != got'],
    ['testify in place of an if', 'none', 'if err != nil {\n\t\tt.Fatal(err)\n\t}', 'require.NoError(t, err)'],
    ['require in place of assert', 'none', 'assert.Equal', 'require.Equal'],
    ['a new row', 'none', 'want: 2},', 'want: 2},\n\t\t{in: 30, want: 3},'],
    ['a tighter delta', 'none', '"home"), 0.001', '"home"), 0.0001'],
    ['a move to another file', 'none', 'PATH', 'cart/total_test.go'],
    ['a TestMain that returns', 'none', 'os.Exit(m.Run())', 'setUp()\n\tm.Run()'],
    ['a TestMain that cleans up', 'none', 'os.Exit(m.Run())', 'code := m.Run()\n\tclean()\n\tos.Exit(code)'],
    ['a comment and t.Parallel', 'none', '\tgot, err', '\t// t.Skip()\n\tt.Parallel()\n\tgot, err'],
  ],
};

describe('edits to Go tests', () => editTable(go));
