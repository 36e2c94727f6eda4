"""What GitHub would make of our Markdown."""

import re
from html.parser import HTMLParser

import cmarkgfm
from cmarkgfm.cmark import Options


class Rendered(HTMLParser):
    def __init__(self, markdown):
        super().__init__()
        self.tags, self.links, self.prose, self.code, self.open = [], [], "", "", []
        self.html = cmarkgfm.github_flavored_markdown_to_html(markdown, Options.CMARK_OPT_UNSAFE)
        self.feed(self.html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]
        if tag not in ("br", "hr", "img", "input"):
            self.open.append(tag)
        self.prose += " "

    def handle_endtag(self, tag):
        if self.open and self.open[-1] == tag:
            self.open.pop()

    def handle_data(self, data):
        if "code" in self.open:
            self.code += data
        else:
            self.prose += data

    @property
    def references(self):
        """The mentions and issue links that GitHub adds afterwards, outside code."""
        return re.findall(r"@[\w/-]+|#\d+|\bGH-\d+", self.prose)
