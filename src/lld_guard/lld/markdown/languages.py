"""The words of other languages that claims are made with, each with the English that the readers know."""

import re
from functools import lru_cache

from lld_guard.lld.markdown.inline import UNSPACED
from lld_guard.patterns import regex

# German, Dutch, French, Spanish, Portuguese, Italian, Polish, Russian and Ukrainian; then Chinese, Japanese
# and Korean. An underscore stands for a space. No English word may stand here: see `_ALSO_ENGLISH`.
_GLOSSARY = {
    "new": "neu neue neuer neues neuen nieuw nieuwe nouveau nouveaux nouvelle nouvelles nouvel nuevo nuevos "
    "nueva nuevas novo novos nova novas nuovo nuovi nuova nowy nowe nowa новый новые новая новий нові "
    "新規 新しい 新规 新 신규 새로운 새",
    "create": "erstellen erstelle erstellt erstellte erstellende anlegen angelegt erzeugen aanmaken maak "
    "créer crée créez créé créés création crear crea creado creados creación criar crie criado criados "
    "criação creare creato creati utwórz utworzyć utworzenia создать создай создание создаваемые створити "
    "创建 創建 新建 建立 作成 新設 생성",
    "add": "hinzufügen hinzugefügt füge toevoegen toegevoegd voeg ajouter ajoute ajoutez ajout ajouté "
    "ajoutés añadir añade añadido agregar agrega agregado adicionar adicione adicionado aggiungere aggiungi "
    "aggiunto dodaj dodać добавить добавь добавлен додати 新增 添加 增加 加入 追加 追記 추가",
    "modify": "ändern ändere ändernde anpassen angepasst anzupassende bearbeiten aktualisieren aktualisiere "
    "aktualisiert erweitern erweitere erweitert ergänzen ergänze wijzigen wijzig aanpassen bijwerken "
    "modifie modifiez mettre_à_jour mise_à_jour mettez_à_jour étendre modificar modifica modifique "
    "modificación actualizar actualiza editar edita ampliar alterar altere atualizar atualize "
    "modificare aggiornare aggiorna estendere zmień zmienić zmodyfikuj zmodyfikować modyfikacja modyfikacji "
    "zaktualizuj изменить измени обновить обнови исправить доработать расширить змінити оновити "
    "修改 更新 编辑 編輯 扩展 擴充 重构 重構 调整 調整 改造 修正 編集 拡張 改修 置換 수정 업데이트 확장 편집",
    "modified": "geändert geänderte gewijzigd gewijzigde modifié modifiés modifiée modificado modificados "
    "alterado alterados modificato modificati zmieniony zmienione zmodyfikowane изменён изменен изменённые "
    "измененные изменяемые змінені",
    "change": "änderung änderungen wijziging changement changements cambio cambios cambiar alteração "
    "alterações mudança modifiche zmiana zmiany изменение изменения изменений зміни 变更 變更 改动 変更 변경",
    "delete": "löschen lösche gelöscht gelöschte löschende entfernen entferne entfernt verwijderen verwijder "
    "verwijderd supprimer supprime supprimez supprimé supprimés eliminar elimina eliminado "
    "eliminados borrar remova removido removidos excluir eliminare rimuovere rimuovi usuń usunąć "
    "usunięcia удалить удали удалён удаление удаляемые видалити 删除 刪除 移除 削除 삭제 제거",
    "rename": "umbenennen umbenannt verschieben hernoemen verplaatsen renommer renommé déplacer renombrar "
    "renomear rinominare spostare przenieś переименовать переместить перейменувати "
    "重命名 改名 移动 移動 リネーム 名前変更 이름_변경 이동",
    "implement": "implementieren implementiere implementeren implémenter implementar implementa implementare "
    "zaimplementuj реализовать написать 实现 實作 實現 编写 実装 定義 初期化 初始化 구현 작성",
    "existing": "bestehend bestehende bestaande existant existants existente existentes esistente "
    "istniejący существующий существующие 现有 現有 已有 既存 기존",
    "unchanged": "unverändert keine_änderung keine_änderungen ongewijzigd inchangé sin_cambios "
    "sem_alterações invariato bez_zmian без_изменений 不变 不變 无需修改 不修改 変更なし 変更不要 변경_없음",
    "affected": "betroffene betroffen concernés impactés affectés afectados afetados impactados interessati "
    "coinvolti затронутые затрагиваемые 涉及 受影响 影响 影響 対象 대상 영향",
    "files": "datei dateien bestand bestanden fichier fichiers archivo archivos fichero ficheros arquivo "
    "arquivos ficheiro ficheiros plik pliki plików файл файлы файле файлов файли 文件 檔案 ファイル 파일",
    "path": "pfad chemin ruta caminho percorso ścieżka путь шлях 路径 路徑 パス 경로",
    "directory": "verzeichnis ordner répertoire dossier directorio carpeta diretório pasta cartella katalog "
    "каталог папка 目录 目錄 文件夹 ディレクトリ フォルダ 디렉터리 디렉토리 폴더",
    "list": "liste lijst lista elenco список 清单 清單 列表 一覧 목록",
    "type": "typ änderungsart tipo rodzaj тип 类型 類型 種別 種類 区分 유형 구분",
    "action": "aktion actie acción ação azione akcja действие дія 操作 动作 작업",
    "status": "statut estado stato статус 状态 狀態 状態 상태",
    "structure": "struktur structuur estructura estrutura struttura struktura "
    "структура 结构 結構 構成 構造 구조",
    "test": "prueba pruebas teste testes testy тест тесты 测试 測試 テスト 테스트",
    "see": "siehe zie voir véase veja vedi zobacz см 参考 參考 参照 参见 참고 참조",
    "related": "verwandte relevante connexes relacionados correlati связанные 相关 相關 関連 관련",
    "alternatives": "alternativen alternatieven alternativas alternatywy "
    "альтернативы 备选 替代方案 代替案 대안",
    "out of scope": "nicht_ziele hors_périmètre fuera_de_alcance fora_do_escopo fora_de_escopo "
    "非目标 非目標 范围外 対象外 スコープ外 범위_외",
    "not": "nicht keine niet pas não nie не 不要 不需要 无需 無需 しない 不要 않",
    "if": "falls wenn indien si jeśli если якщо 如果 若 場合 경우",
    "and": "und et y oraz и 并 並 和 及 以及 및",
    "or": "oder ou oppure lub или або 或 または 또는",
    "in": "im dans en em na nel nella w в 在 に で の 中 里 에 에서 의",
    "to": "zu te à au al para da для 到",
    "of": "der des de du del dei van",
    "from": "aus desde из 从 從 から",
    "the": "das den dem eine einen het een le la les un une el los las una um uma os il "
    "を は も する した される 的 需要 将 將 을 를 할 된 될 한",
}
_ENGLISH = {word.replace("_", " "): english for english, words in _GLOSSARY.items() for word in words.split()}
# Each of these verbs is an English noun too. In another language, a synonym is read in its place.
_ALSO_ENGLISH = {
    "modifier": "modifiez",
    "suppression": "supprimer",
    "remover": "excluir",
    "mover": "renomear",
    "extender": "ampliar",
}
_HOMOGRAPH = regex(rf"(?i)`[^`\n]*`|(?<![\w./-])({'|'.join(_ALSO_ENGLISH)})(?![\w/-]|\.\w)")
_PLAINLY_ENGLISH = {"the", "and", "to", "of", "with", "for", "is", "it", "that", "modify", "create"}
_RUN_TOGETHER = sorted(
    (w for w in _ENGLISH if " " in w or re.match(f"[{UNSPACED}]", w)), key=len, reverse=True
)
_PHRASE = regex("|".join(_RUN_TOGETHER))
_WORD = regex(r"(?<![\w./-])[^\W\d_]++(?![\w-]|\.\w)")
_PUNCTUATION = str.maketrans("（）【】［］：，、；。／", "()[][]:,,;./")


def with_ascii_punctuation(text: str) -> str:
    """Of the same length, with `,` for `、` and the like."""
    return text if text.isascii() else text.translate(_PUNCTUATION)


@lru_cache(maxsize=4096)
def in_english(text: str) -> str:
    """In lower case, word for word: "Fichiers à modifier" gives "files to modify"."""
    text = with_ascii_punctuation(text).lower()
    text = _PHRASE.sub(lambda phrase: f" {_ENGLISH[phrase[0]]} ", text)
    return " ".join(_WORD.sub(lambda word: _ENGLISH.get(word[0], word[0]), text).split())


def is_foreign(text: str) -> bool:
    """Whether it has a word that `in_english` translates."""
    return in_english(text) != " ".join(with_ascii_punctuation(text).lower().split())


def without_homographs(lines: list[str]) -> list[str]:
    """An English document stays as it is. In any other, the verbs that look English are replaced."""
    text = "\n".join(lines).lower()
    if not any(word in text for word in _ALSO_ENGLISH):
        return lines
    words = _WORD.findall(text)
    foreign = sum(word in _ENGLISH for word in words) + sum(f"- {word}:" in text for word in _ALSO_ENGLISH)
    if foreign <= sum(word in _PLAINLY_ENGLISH for word in words):
        return lines
    return [_HOMOGRAPH.sub(lambda m: _ALSO_ENGLISH.get((m[1] or "").lower(), m[0]), line) for line in lines]
