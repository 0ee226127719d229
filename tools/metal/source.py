"""Finds the declarations in MSL. It knows brackets and a few keywords, and leaves the rest of C++ to clang."""

import re
from typing import Iterable, Iterator, NamedTuple

TOKEN = re.compile(r"""
    \s+ | //.* | /\*(?s:.*?)\*/ | \#(?:\\\n|.)*
  | ( "(?:\\.|[^"\\\n])*" | \.?\d(?:[eEpP][-+]|[\w.])* | \w+ | \[\[ | :: | && | -> | [=!<>]= | . )
""", re.VERBOSE)
OPENERS = {"(": ")", "[": "]", "{": "}"}
STAGES = ("vertex", "fragment", "kernel", "mesh", "object")
ADDRESS_SPACES = ("thread", "threadgroup", "device", "constant", "object_data")


class Attribute(NamedTuple):
    name: str
    arguments: str
    token: int


class Variable(NamedTuple):
    """A parameter or a struct's member."""
    type: str  # with single spaces, and only between words
    name: str
    attributes: list[Attribute]
    token: int


class Function(NamedTuple):
    stage: str  # empty unless it is an entry point
    result: str
    name: str
    attributes: list[Attribute]
    parameters: list[Variable]
    tokens: range


class Unit:
    """Tokens are known by their index."""

    def __init__(self, text: str):
        self.text = text
        matches = [match for match in TOKEN.finditer(text) if match.lastindex]
        self.words = [match[1] for match in matches] + [""]
        self.spans = [match.span() for match in matches] + [(len(text), len(text))]
        self.closers = self._match_brackets()
        self.templates = {"array", "vec", "matrix", "mesh", "interpolant", "intersection_query"}
        self.structs: dict[str, list[Variable]] = {}
        self.functions: list[Function] = []
        self.globals: list[range] = []
        for declaration in self._declarations(0, len(self.words) - 1):
            self._classify(declaration)

    def line_of(self, token: int) -> int:
        return self.text.count("\n", 0, self.spans[token][0]) + 1

    def entry_points(self) -> list[Function]:
        return [function for function in self.functions if function.stage]

    def uses_simd_groups(self) -> bool:
        """A fragment function does, for its derivatives."""
        return any(word.startswith(("simd_", "quad_")) or word == "fragment" for word in self.words)

    def outer(self, start: int, end: int) -> Iterator[int]:
        """The tokens that are outside all brackets, and the opening brackets."""
        while start < end:
            yield start
            start = self.closers.get(start, start) + 1

    def join(self, tokens: Iterable[int]) -> str:
        return re.sub(r" ?([^\w ]) ?", r"\1", " ".join(self.words[token] for token in tokens))

    def _match_brackets(self) -> dict[int, int]:
        closers, open_tokens = {}, []
        for token, word in enumerate(self.words):
            if word in OPENERS:
                open_tokens.append(token)
            elif word == "[[":
                open_tokens += [token, token]
            elif word in (")", "]", "}") and open_tokens:
                closers[open_tokens.pop()] = token
        return closers

    def _declarations(self, start: int, end: int) -> Iterator[range]:
        is_function = has_value = False
        for token in self.outer(start, end):
            word = self.words[token]
            has_value |= word == "=" and self.words[start] != "template" and self.words[token - 1] != "operator"
            is_function |= word == "(" and not has_value
            if word == ";" or (word == "{" and (is_function or self.words[start] == "namespace")):
                last = self.closers.get(token, token)
                if last > start:
                    yield range(start, last + 1)
                start, is_function, has_value = last + 1, False, False

    def _classify(self, declaration: range) -> None:
        tokens = list(self.outer(declaration.start, declaration.stop))
        words = [self.words[token] for token in tokens]
        if "struct" in words and "{" in words and "(" not in words:
            name, body = words[words.index("{") - 1], tokens[words.index("{")]
            if words[0] == "template":
                self.templates.add(name)
            members = (list(self.outer(member.start, member.stop - 1))
                       for member in self._declarations(body + 1, self.closers.get(body, body)))
            self.structs[name] = [self._variable(member) for member in members
                                  if all(self.words[token] != "(" for token in member)]
        elif words[0] in ("using", "typedef", "enum", "namespace", "static_assert", "template", "struct"):
            pass
        elif words[-1] == "{" and "(" in words:
            self.functions.append(self._function(tokens, words))
        elif words[-2] != "(" or "=" in words:
            self.globals.append(declaration)

    def _function(self, tokens: list[int], words: list[str]) -> Function:
        bracket = len(words) - 1 - words[::-1].index("(")
        head = self._variable(tokens[:bracket])
        stages = [attribute.name for attribute in head.attributes if attribute.name in STAGES]
        stages += [word for word in words[:bracket - 1] if word in STAGES[:3]]
        opener = tokens[bracket]
        parameters = [self._variable(part) for part in self._split(opener + 1, self.closers.get(opener, 0))]
        return Function(stages[0] if stages else "", words[bracket - 2], head.name, head.attributes, parameters,
                        range(tokens[0], self.closers.get(tokens[-1], tokens[-1]) + 1))

    def _split(self, start: int, end: int) -> Iterator[list[int]]:
        """The outer tokens between commas, where `<` opens a template's arguments."""
        part: list[int] = []
        depth = 0
        for token in self.outer(start, end):
            depth += (self.words[token] == "<") - (self.words[token] == ">")
            if self.words[token] == "," and depth == 0:
                yield part
                part = []
            else:
                part.append(token)
        if part:
            yield part

    def _attribute(self, tokens: list[int]) -> Attribute:
        arguments = self.join(range(tokens[1] + 1, self.closers.get(tokens[1], 0))) if tokens[1:] else ""
        return Attribute(self.words[tokens[0]], arguments, tokens[0])

    def _variable(self, tokens: list[int]) -> Variable:
        attributes = [self._attribute(part) for token in tokens if self.words[token] == "[["
                      for part in self._split(token + 1, self.closers.get(token, token) - 1)]
        plain = [token for token in tokens if self.words[token] not in ("[[", "[", "(")] or tokens
        extent = "[]" if any(self.words[token] == "[" for token in tokens) else ""
        type_name = self.join(plain[:-1]).replace("metal::", "") + extent
        return Variable(type_name, self.words[plain[-1]], attributes, plain[-1])
