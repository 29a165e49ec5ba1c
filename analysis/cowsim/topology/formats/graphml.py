"""GraphML, read as a stream so that a fault has a line."""

from collections import defaultdict
from dataclasses import dataclass
from xml.sax import SAXParseException
from xml.sax.handler import ContentHandler, feature_external_ges
from xml.sax.xmlreader import AttributesImpl

from defusedxml import DefusedXmlException
from defusedxml.expatreader import DefusedExpatParser

from cowsim.topology.draft import MAX_NESTING, Draft
from cowsim.topology.formats.attributes import add_edge, add_node


@dataclass
class _Element:
    tag: str
    line: int | None
    xml: dict[str, str]
    data: dict[str, str]
    text: list[str]


class _Reader(ContentHandler):
    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self.draft = draft
        self.parser = DefusedExpatParser(forbid_external=False)
        # A document type may be named, but is never fetched.
        self.parser.setFeature(feature_external_ges, False)
        self.parser.setContentHandler(self)
        self.open: list[_Element] = []
        self.key_names: dict[str, str] = {}
        self.defaults: dict[str, dict[str, str]] = defaultdict(dict)
        self.graphs = 0

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        tag, line = name.rpartition(":")[2], self.parser.getLineNumber()
        if not self.open and tag != "graphml":
            self.draft.refuse(f"this XML file is <{tag}>, not GraphML", line)
        if len(self.open) == MAX_NESTING:
            self.draft.refuse(f"nested deeper than the limit of {MAX_NESTING}", line)
        self.graphs += tag == "graph"
        if tag == "hyperedge" or self.graphs > 1:
            self.draft.refuse("hyperedges, nested graphs and several graphs cannot be read as cables", line)
        self.open.append(_Element(tag, line, dict(attrs.items()), {}, []))

    def characters(self, content: str) -> None:
        if self.open[-1].tag in ("data", "default"):
            self.open[-1].text.append(content)

    def endElement(self, name: str) -> None:
        element = self.open.pop()
        if not self.open:
            return
        parent = self.open[-1]
        if element.tag == "default":
            parent.data["default"] = "".join(element.text).strip()
        elif element.tag == "key":
            self._declare_key(element)
        elif element.tag == "data":
            key = self._required(element, "key")
            parent.data[self.key_names.get(key, key.lower())] = "".join(element.text).strip()
        elif element.tag == "node" and parent.tag == "graph":
            add_node(
                self.draft, self._required(element, "id"), self.defaults["node"] | element.data, element.line
            )
        elif element.tag == "edge" and parent.tag == "graph":
            ends = self._required(element, "source"), self._required(element, "target")
            stated = element.xml.get("directed", parent.xml.get("edgedefault", ""))
            directed = stated.strip().lower() in ("true", "1", "directed")
            attributes = self.defaults["edge"] | element.xml | element.data
            add_edge(self.draft, *ends, attributes, directed, element.line)

    def _declare_key(self, key: _Element) -> None:
        identifier = self._required(key, "id")
        name = self.key_names[identifier] = key.xml.get("attr.name", identifier).lower()
        for tag in ("node", "edge"):
            if "default" in key.data and key.xml.get("for", "all") in (tag, "all"):
                self.defaults[tag][name] = key.data["default"]

    def _required(self, element: _Element, attribute: str) -> str:
        if attribute not in element.xml:
            self.draft.refuse(f"this <{element.tag}> has no {attribute}", element.line)
        return element.xml[attribute]


def read(text: str, draft: Draft) -> None:
    parser = _Reader(draft).parser
    # XML allows nothing before its declaration; keep the line numbers all the same.
    body = text.lstrip()
    blank = text[: len(text) - len(body)]
    try:
        parser.feed(body.replace(">", ">" + blank, 1))
        parser.close()
    except SAXParseException as error:
        draft.refuse(f"bad XML: {error.getMessage()}", error.getLineNumber())
    except DefusedXmlException:
        draft.refuse("XML entities are not read", parser.getLineNumber())
