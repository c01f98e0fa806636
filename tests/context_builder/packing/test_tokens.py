import pytest

from lodemap.context_builder.packing.tokens import estimate_tokens

# Each text, and the o200k count of ten copies of it, from js-tiktoken.
COUNTS = [
    ("12\t    def total(self, items):\n13\t        return sum(item.price for item in items)\n", 190),
    ('40\t\tif err := s.conn.Close(); err != nil {\n41\t\t\treturn fmt.Errorf("close: %w", err)\n', 260),
    ("function(e,t){for(var n=0,r=e.length;n<r;n++)if(e[n]===t)return n;return-1},", 300),
    ("0.5772156649, 1.6180339887, 2718281828, 0x7f, 0xa3,\n", 320),
    ("9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08\n", 440),
    ("TG9kZW1hcCBwYWNrcyBjb2RlIGZvciBhZ2VudHMu\n", 270),
    ("会话过期后需要重新登录。\n", 90),
    ("龘靐齉爩鱻麤\n", 140),
    ("セッションの有効期限が切れました\n", 110),
    ("Срок действия сеанса истёк\n", 90),
    ("Die Empfängeradresse wird vor dem Versand geprüft.\n", 100),
    ("🚀🧪→✓\n", 80),
]


@pytest.mark.parametrize(("text", "real"), COUNTS, ids=range(len(COUNTS)))
def test_the_estimate_is_safe(text, real):
    assert estimate_tokens(text * 10) >= real


@pytest.mark.parametrize(("text", "real"), COUNTS[:2], ids=["python", "go"])
def test_the_estimate_wastes_little_on_code(text, real):
    assert estimate_tokens(text * 10) <= 1.25 * real
