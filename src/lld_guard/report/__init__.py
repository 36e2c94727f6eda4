"""Everything we show: formats, templates, escaping and size budgets."""
