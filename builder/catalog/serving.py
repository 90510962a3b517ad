"""The keys of image.yaml that say how the image starts, and what a server can do without."""

import re
import shlex
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, BeforeValidator, Field

from builder.catalog.additions import ONE_OR_MORE, Text
from builder.support.fields import Frozen

# What only a shell understands, such as a variable, a pipe or a pattern. Or a variable's assignment at the start.
SHELL_SYNTAX = r"[$`;&|<>*\n]|^\w+="
PORT = r"(?:(?P<on_host>[0-9]{1,5}):)?(?P<number>[0-9]{1,5})(?:/(?P<protocol>tcp|udp))?"
HIGHEST_PORT = 65535


class Port(NamedTuple):
    on_host: int
    number: int
    protocol: str = "tcp"

    @classmethod
    def parse(cls, text: str) -> "Port":
        parts = re.fullmatch(PORT, text.lower())
        if not parts:
            raise ValueError(f"{text[:60]!r} is not a port")
        port = cls(int(parts["on_host"] or parts["number"]), int(parts["number"]), parts["protocol"] or "tcp")
        if not all(1 <= each <= HIGHEST_PORT for each in (port.on_host, port.number)):
            raise ValueError(f"{text!r} is not a port from 1 to {HIGHEST_PORT}")
        return port

    @property
    def in_image(self) -> str:
        """As EXPOSE and `docker run` take it."""
        return str(self.number) if self.protocol == "tcp" else f"{self.number}/{self.protocol}"


def _check_port(text: str) -> str:
    Port.parse(text)
    return text


def _check_each_port_once(ports: tuple[str, ...]) -> tuple[str, ...]:
    on_host = [(port.on_host, port.protocol) for port in map(Port.parse, ports)]
    if len(set(on_host)) < len(on_host):
        raise ValueError("two entries take the same port of the host")
    return ports


def _check_program(words: tuple[str, ...]) -> tuple[str, ...]:
    if words and not words[0].strip():
        raise ValueError("its first word is empty")
    return words


def _as_command(value: Any) -> Any:
    """Give a line to a shell only if it needs one, since a shell would keep signals from the program."""
    if isinstance(value, str) and re.search(SHELL_SYNTAX, value):
        return ["/bin/sh", "-c", value]
    return _as_words(value)


def _as_words(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if re.search(SHELL_SYNTAX, value):
        raise ValueError("this line needs a shell, which would not hand the command on")
    try:
        return shlex.split(value)
    except ValueError:
        raise ValueError("a quote is not closed") from None


Words = Annotated[tuple[Text, ...], AfterValidator(_check_program)]
Ports = Annotated[tuple[Annotated[str, AfterValidator(_check_port)], ...], AfterValidator(_check_each_port_once)]


class Serving(Frozen):
    """A field's description is the remedy that an error gives for it."""

    entrypoint: Annotated[Words, BeforeValidator(_as_words)] = Field(
        (), description="List a program and its first arguments, as in `entrypoint: [/app/start.sh]`."
    )
    cmd: Annotated[Words, BeforeValidator(_as_command)] = Field(
        (), description="Write a command or list its words, as in `cmd: [python, serve.py]`."
    )
    ports: Annotated[Ports, ONE_OR_MORE] = Field(
        (), description='List each as PORT or HOST:PORT, with /udp if need be, as in `ports: [8000, "9090:90"]`.'
    )
    slim: bool = Field(False, description="Write true to leave out what only training or compiling needs.")
