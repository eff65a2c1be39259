"""Lets the app itself answer a request that is too large.

Waitress stores a whole body before Flask sees it. Past a limit of its own it answers in English and hangs up, which a
browser that is still sending takes for a server that is down. Here the whole body is read, and only its start kept.
"""

from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser

from nbexplain.base import limits


class _CappedBuffer(OverflowableBuffer):
    """A buffer that takes nothing more once it holds more than an upload may have."""

    def append(self, s: bytes) -> None:
        if len(self) <= limits.UPLOAD_BYTES:
            super().append(s)


class _CappedParser(HTTPRequestParser):
    """A request whose body goes into such a buffer."""

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.body_rcv is not None:
            self.body_rcv.buf = _CappedBuffer(self.adj.inbuf_overflow)


class CappedChannel(HTTPChannel):
    """A connection whose requests are read so."""

    parser_class = _CappedParser
