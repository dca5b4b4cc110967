"""What the wrappers call things: each tool's name, and the label of each option's field."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from esgpfp.settings import dashed


@dataclass(frozen=True)
class Field:
    name: str
    flag: str
    label: str
    choices: dict[str, str]  # the labels of a menu, by value


@dataclass(frozen=True)
class Form:
    tool: str
    fields: list[Field]

    @classmethod
    def read(cls, wrapper: Path) -> Form:
        tool, shared = (ElementTree.parse(path).getroot() for path in (wrapper, wrapper.with_name("macros.xml")))
        macros = {macro.attrib["name"]: macro for root in (shared, tool) for macro in root.iter("xml")}
        params = (own for inputs in tool.findall("inputs") for own in _expanded(inputs, "param", macros, {}))
        return cls(
            tool.attrib["name"], [_field(param, tokens, macros) for param, tokens in params if param.get("label")]
        )

    def field(self, flag: str) -> Field | None:
        return next((field for field in self.fields if field.flag == flag), None)


def _field(param: Element, tokens: dict[str, str], macros: Mapping[str, Element]) -> Field:
    stated = {key: tokens.get(value, value) for key, value in param.attrib.items()}
    flag = stated.get("argument") or f"--{dashed(stated['name'])}"
    options = (option for option, _ in _expanded(param, "option", macros, {}))
    choices = {option.attrib["value"]: (option.text or "").partition(":")[0] for option in options}
    return Field(stated.get("name") or flag[2:].replace("-", "_"), flag, stated["label"], choices)


def _expanded(
    parent: Element, tag: str, macros: Mapping[str, Element], tokens: dict[str, str]
) -> Iterator[tuple[Element, dict[str, str]]]:
    """The elements with this tag, also inside macros, each with the tokens that hold where it stands."""
    for child in parent:
        if child.tag == tag:
            yield child, tokens
            continue
        if child.tag == "expand":
            macro = macros[child.attrib["macro"]]
            given = {key.removeprefix("token_"): value for key, value in macro.attrib.items() if key != "name"}
            own = {f"@{key.upper()}@": tokens.get(value, value) for key, value in (given | child.attrib).items()}
            yield from _expanded(macro, tag, macros, own)
        yield from _expanded(child, tag, macros, tokens)
