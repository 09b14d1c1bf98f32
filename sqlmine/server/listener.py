"""Accepts clients: TLS, the password, and the limits on connections and messages."""

import asyncio
import ipaddress
import logging
import secrets
import socket
import ssl
import struct
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from pg_mimic import PgServer, messages
from pg_mimic.auth import IdentityProvider, ScramSha256AuthPlugin
from pg_mimic.errors import PROTOCOL_VIOLATION, PgError
from pg_mimic.session import Session
from pg_mimic.stream import ConnectionClosed, PgStream
from scramp.core import saslprep

from sqlmine.server import limits
from sqlmine.server.connection import Connection
from sqlmine.server.database import USER, VERSION, Database

_PROTOCOL = 3 << 16


def is_loopback(host: str) -> bool:
    # To asyncio, no host means every address.
    addresses = socket.getaddrinfo(host, None) if host else []
    return bool(addresses) and all(ipaddress.ip_address(address[4][0]).is_loopback for address in addresses)


def tls_context(certificate: Path, key: Path | None) -> ssl.SSLContext:
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(certificate, key)
    return context


class _OneUser(IdentityProvider):
    def __init__(self, password: str) -> None:
        self._password = password
        with suppress(Exception):  # Clients, too, use a password as it is where SCRAM cannot normalise it.
            self._password = saslprep(password)

    async def get_password(self, username: str) -> str:
        """Given None for a stranger, pg-mimic would accept an empty password."""
        return self._password if username == USER else secrets.token_hex()


class _Stream(PgStream):
    limit = limits.LOGIN_MESSAGE_BYTES

    async def _read_exactly(self, n: int) -> bytes:
        if n > self.limit:
            raise PgError("54000", f"a message of {n:,} bytes is over this server's limit of {self.limit:,}.")
        return await super()._read_exactly(n)


class Listener(PgServer):
    def __init__(self, database: Database, password: str, tls: ssl.SSLContext | None) -> None:
        super().__init__(Session, lambda _: ScramSha256AuthPlugin(), _OneUser(password), VERSION)
        del self.parameter_status["TimeZone"]  # Each session reports its own.
        self._database, self._tls = database, tls
        # It would print a traceback for each wrong password.
        logging.getLogger("pg_mimic.auth").disabled = True

    def run(self, host: str, port: int, announce: Callable[[int], None]) -> None:
        """Serves until the process ends. `announce` gets the port once clients can connect."""

        async def serve() -> None:
            # A cancelled query may keep its thread for a moment.
            workers = ThreadPoolExecutor(2 * self._database.limits.max_connections)
            asyncio.get_running_loop().set_default_executor(workers)
            server = await self.start_server(host, port)
            announce(server.sockets[0].getsockname()[1])
            await self.serve_forever()

        asyncio.run(serve())

    async def _handle_client(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if len(self._writers) > self._database.limits.max_connections + limits.SPARE_SOCKETS:
            return
        stream = _Stream(reader, writer)
        try:
            async with asyncio.timeout(limits.LOGIN_SECONDS):
                connection = await self._log_in(stream)
            if connection:
                stream.limit = limits.MESSAGE_BYTES
                await self._serve(connection)
        except PgError as error:
            fields = {"S": "FATAL", "V": "FATAL", "C": error.sqlstate, "M": error.message}
            stream.write(messages.make_error_response(fields))
        except ConnectionClosed, OSError, ValueError, struct.error:
            return  # The client has gone, is too slow, or does not speak the protocol.

    async def _log_in(self, stream: _Stream) -> Connection | None:
        code, payload = await stream.read_startup_packet()
        while code in (messages.SSL_REQUEST_CODE, messages.GSSENC_REQUEST_CODE):
            await self._offer_encryption(stream, code)
            code, payload = await stream.read_startup_packet()
        if code == messages.CANCEL_REQUEST_CODE:
            self.cancel(*messages.parse_cancel_request(payload))
            return None
        if code != _PROTOCOL:
            raise PgError("0A000", "this server speaks version 3.0 of the protocol.")
        if self._tls and not stream.writer.get_extra_info("ssl_object"):
            raise PgError("28000", "this server requires TLS. Connect with sslmode=require.")
        startup = messages.parse_startup_message(payload)
        connection = Connection(stream, Session(), self, self._allocate_pid(), secrets.randbits(31), startup)
        return connection if await connection.log_in() else None

    async def _offer_encryption(self, stream: _Stream, code: int) -> None:
        if not self._tls or code != messages.SSL_REQUEST_CODE:
            stream.write(b"N")
            await stream.drain()
            return
        # Bytes sent ahead of the handshake would later be read as if they had been encrypted.
        if stream.reader._buffer:
            raise PgError(PROTOCOL_VIOLATION, "got unencrypted data after the request for TLS.")
        stream.write(b"S")
        await stream.writer.start_tls(self._tls)

    async def _serve(self, connection: Connection) -> None:
        if len(self._connections) >= (limit := self._database.limits.max_connections):
            raise PgError("53300", f"too many clients: this server's limit is {limit}.")
        self._connections[connection.pid] = connection
        try:
            await connection.serve(self._database)
        finally:
            del self._connections[connection.pid]
