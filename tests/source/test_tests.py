import pytest

from lld_guard.source.tests import declares_a_test


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("test_cart.py", "class TestCart:\r\n    async def test_total(self):\r\n"),
        ("cart.test.ts", "describe('Cart', () => {\n  it.each([1, 2])('adds %d', () => {"),
        ("cart_test.go", "func TestTotal(t *testing.T) {"),
        ("cart.rs", "#[tokio::test]\nasync fn adds() {"),
        ("CartTest.java", "  @ParameterizedTest\n  void adds(int n) {"),
        ("CartTest.kt", "  @Test fun `adds the lines`() {"),
        ("CartTests.cs", "  [Fact]\n  public void Adds()"),
        ("cart_spec.rb", "  it 'adds' do"),
        ("CartTests.swift", "  func testTotal() throws {"),
        ("cart_test.dart", "  testWidgets('adds', (tester) async {"),
        ("cart_test.exs", '  test "adds" do'),
        ("CartTest.php", "  public function testTotal(): void"),
        ("cart_test.cc", "TEST_F(Cart, Adds) {"),
        ("cart_test.cpp", 'TEST_CASE("adds") {'),
        ("cart.bats", '@test "adds" {'),
    ],
)
def test_a_test_is_declared(path, code):
    assert declares_a_test(path, code)


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("test_cart.py", '"""\ndef test_total():\n"""\n# def test_sum():\ndef helper(): ...'),
        ("cart.test.ts", "describe('Cart', () => {\n  it.todo('adds');\n  xit('sums', () => {});\n});"),
        ("cart.spec.ts", "test.beforeEach(() => {});\n/*\ntest('adds', () => {});\n*/"),
        ("cart_test.go", "func TestMain(m *testing.M) {"),
        ("cart.rs", "#[cfg(test)]\nmod tests {}"),
        ("CartTest.java", "@SpringBootTest\nclass CartTest {}"),
        ("cart_spec.rb", "describe Cart do\n  xit 'adds' do\n  end\nend"),
    ],
)
def test_no_test_runs(path, code):
    assert not declares_a_test(path, code)
