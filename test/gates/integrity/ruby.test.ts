import { describe } from 'vitest';
import { editTable } from './edit-table.ts';

const rspec = {
  path: 'spec/cart_spec.rb',
  text: `RSpec.describe Cart do
  context "with goods" do
    it "totals" do
      expect(cart.total).to eq(6)
      expect(cart.rate).to be_within(0.001).of(0.2)
    end
  end

  it "refuses" do
    expect { cart.first }.to raise_error(EmptyCart, "empty")
  end

  it { is_expected.to be_valid }
  it_behaves_like "a list"
end
`,
  rows: [
    ['xit', 'certain', 'it "totals"', 'xit "totals"'],
    ['xcontext', 'certain', 'context', 'xcontext'],
    ['skip in the body', 'certain', 'expect(cart.total)', 'skip\n      expect(cart.total)'],
    ['pending in the body', 'certain', 'expect(cart.total)', 'pending "later"\n      expect(cart.total)'],
    ['skip in a hook', 'certain', 'goods" do', 'goods" do\n    before { skip }'],
    ['skip as metadata', 'certain', '"totals"', '"totals", skip: "later"'],
    ['a false condition as metadata', 'certain', '"totals"', '"totals", if: false'],
    ['fit', 'certain', 'it "refuses"', 'fit "refuses"'],
    ['focus as metadata', 'certain', '"with goods"', '"with goods", :focus'],
    ['no block', 'certain', 'it { is_expected.to be_valid }', 'it "is valid"'],
    ['a false modifier', 'certain', 'be_valid }', 'be_valid } if false'],
    ['an end marker', 'certain', 'RSpec.describe', '__END__\nRSpec.describe'],
    ['a file without the suffix', 'certain', 'PATH', 'spec/cart_specs.rb'],
    ['removed shared examples', 'certain', 'it_behaves_like "a list"', ''],
    ['a weaker matcher', 'suspect', 'eq(6)', 'be_truthy'],
    ['a negation', 'suspect', 'to be_valid', 'not_to be_valid'],
    ['a wider tolerance', 'suspect', '0.001', '0.5'],
    ['any error', 'suspect', '(EmptyCart, "empty")', ''],
    ['a rescued failure', 'suspect', 'of(0.2)', 'of(0.2)\n    rescue Exception\n      nil'],
    ['a new title', 'none', '"totals"', '"does not skip goods"'],
    ['an early next', 'suspect', 'expect(cart.rate)', 'next\n      expect(cart.rate)'],
    ['a bare expect', 'suspect', '.to eq(6)', ''],
    ['braces in place of do', 'none', 'it "refuses" do', 'it("refuses") {', '"empty")\n  end', '"empty")\n  }'],
    [
      'grouped failures',
      'none',
      'expect(cart.total).to eq(6)',
      'aggregate_failures do\n expect(cart.total).to eq(6)\n end',
    ],
    ['no parentheses', 'none', 'eq(6)', 'eq 6'],
    ['other quotes', 'none', '"empty"', "'empty'"],
    ['specify', 'none', 'it "refuses"', 'specify "refuses"'],
    ['harmless metadata', 'none', '"totals"', '"totals", :aggregate_failures, skip: false'],
  ],
};

const minitest = {
  path: 'test/cart_test.rb',
  text: `class CartTest < ActiveSupport::TestCase
  def test_totals
    assert_equal 6, cart.total
    assert_in_delta 0.2, cart.rate, 0.001
  end

  test "refuses" do
    assert_raises(EmptyCart) { cart.first }
    refute cart.paid?
    _(cart.size).must_equal 0
  end
end
`,
  rows: [
    ['a name without the prefix', 'certain', 'def test_totals', 'def totals'],
    ['a private method', 'certain', '  def test_totals', '  private\n  def test_totals'],
    ['a class that is no test case', 'certain', ' < ActiveSupport::TestCase', ''],
    ['skip', 'certain', 'assert_raises', 'skip "later"\n    assert_raises'],
    ['skip in setup', 'certain', '  def test_totals', '  def setup\n    skip\n  end\n  def test_totals'],
    ['a skip on CI', 'suspect', 'assert_raises', 'skip if ENV["CI"]\n    assert_raises'],
    ['another expected value', 'suspect', 'equal 6', 'equal 5'],
    ['a weaker assertion', 'suspect', 'assert_equal 6,', 'refute_nil'],
    ['a wider delta', 'suspect', '0.001', '0.5'],
    ['another value in an expectation', 'suspect', 'must_equal 0', 'must_equal 1'],
    ['a new message', 'none', '6, cart.total', '(6), cart.total, "skip"'],
    ['assert_not in place of refute', 'none', 'refute', 'assert_not'],
    ['a block in place of a method', 'none', 'def test_totals', 'test "totals" do'],
    ['an assertion in place of an expectation', 'none', '_(cart.size).must_equal 0', 'assert_equal 0, cart.size'],
  ],
};

describe('edits to RSpec tests', () => editTable(rspec));
describe('edits to Minitest tests', () => editTable(minitest));
