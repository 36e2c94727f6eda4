import pytest

from tests.support.designs import claims


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- 修改：`a/b.py`、`a/c.py`", ["modify a/b.py", "modify a/c.py"]),
        ("| 文件 | 操作 |\n|-|-|\n| a/b.py | 删除 |", ["delete a/b.py"]),
        ("在 `a/b.py` 中添加字段。", ["~modify a/b.py?"]),
        ("- `a/b.py`（新規）", ["add a/b.py"]),
        ("次に a/b.pyを修正する。", ["~modify a/b.py?"]),
        ("### 수정 파일\n- `a/b.py`", ["modify a/b.py"]),
        ("## Neue Dateien\n- `a/b.py`", ["add a/b.py"]),
        ("## Fichiers à modifier\n- `a/b.py`", ["modify a/b.py"]),
        ("- Crear: `a/b.py` y `a/c.py`", ["add a/b.py", "add a/c.py"]),
        ("- Remover: `a/b.py`", ["delete a/b.py"]),
        ("- Изменить: `a/b.py`", ["modify a/b.py"]),
        ("## 対象外\n- 修正: `a/b.py`", []),
    ],
)
def test_other_languages_give_the_same_claims(text, expected):
    assert claims(text) == expected
