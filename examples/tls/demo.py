#!/usr/bin/env python3
"""TLS 1.3 with X25519MLKEM768 and ML-DSA-65, from wolfSSL on the simulated SoC to OpenSSL on this machine.

It needs a wolfSSL 5.9 source tree, and OpenSSL 3.5 or later on PATH. The server listens on loopback only, and
answers each line with the same line backwards. wolfSSL is under the GPL, and so is a firmware linked with it.
"""

import argparse
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

SEND, RECEIVE = b"\1", b"\2"  # As in main.c.
TIMEOUT = 60


def certify(keys: Path, name: str, subject: str, authority: str | None = None) -> None:
    """Write NAME.key and NAME.pem. Without an authority, the certificate is that of a new one."""
    command = f"openssl req -x509 -config /dev/null -newkey ML-DSA-65 -noenc -subj /CN={subject}"
    command += f" -keyout {name}.key -out {name}.pem"
    if authority:
        command += f" -CA {authority}.pem -CAkey {authority}.key -addext subjectAltName=DNS:{subject}"
        command += " -addext authorityKeyIdentifier=none"  # So that only its signature gives a forgery away.
    else:
        command += " -addext basicConstraints=critical,CA:TRUE -addext keyUsage=critical,keyCertSign"
    done = subprocess.run(command.split(), cwd=keys, capture_output=True, text=True, timeout=TIMEOUT)
    if done.returncode:
        sys.exit(
            f"{done.stderr}OpenSSL could not make an ML-DSA certificate; put version 3.5 or later on PATH"
        )


def prepare(folder: Path, wolfssl: Path, authority: Path) -> None:
    """Make the firmware's folder: this example's files, a link to wolfSSL, and the certificate to trust."""
    own = [file for file in Path(__file__).parent.iterdir() if file.suffix in (".c", ".h", ".S", ".yml")]
    link = folder / "wolfssl"
    if folder.exists() and any(folder.iterdir()) and not link.is_symlink():
        sys.exit(f"{folder} has files that this script did not make; choose another --folder")
    folder.mkdir(parents=True, exist_ok=True)
    link.unlink(missing_ok=True)
    link.symlink_to(wolfssl.resolve())
    for file in own:
        shutil.copy(file, folder)
    convert = ["openssl", "x509", "-in", authority, "-outform", "DER", "-out", folder / "ca.der"]
    subprocess.run(convert, timeout=TIMEOUT, check=True)


@contextmanager
def connection_to_a_server(keys: Path) -> Iterator[socket.socket]:
    command = "openssl s_server -accept 127.0.0.1:0 -naccept 1 -tls1_3 -groups X25519MLKEM768 -rev"
    command += " -cert server.pem -key server.key -num_tickets 0"
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command.split(), cwd=keys, **options) as server:
        try:
            address = next((line for line in server.stdout if line.startswith("ACCEPT")), None)
            if not address:
                sys.exit("OpenSSL's server did not start")
            with socket.create_connection(
                ("127.0.0.1", int(address.rpartition(":")[2])), TIMEOUT
            ) as connection:
                yield connection
        finally:
            server.kill()


def relay(output: IO[bytes], answers: IO[bytes], connection: socket.socket) -> None:
    """Serve the firmware's requests, and show its text, until it ends."""
    while byte := output.read(1):
        if byte not in (SEND, RECEIVE):
            sys.stdout.buffer.write(byte)
            sys.stdout.buffer.flush()
            continue
        length, received = int.from_bytes(output.read(2), "little"), b""
        with suppress(ConnectionError):  # The firmware learns of it from an empty answer.
            if byte == SEND:
                connection.sendall(output.read(length))
            else:
                received = connection.recv(length)
        if byte == RECEIVE:
            answers.write(len(received).to_bytes(2, "little") + received)
            answers.flush()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wolfssl", type=Path, help="the top of a wolfSSL source tree")
    parser.add_argument("--folder", type=Path, default=Path("build/tls"), help="where to put the firmware")
    parser.add_argument(
        "--without-coprocessor", action="store_true", help="use wolfSSL's own ML-KEM and ML-DSA"
    )
    parser.add_argument(
        "--certificate",
        choices=("right", "forged", "misnamed"),
        default="right",
        help="what the server presents: the last two are signed by an impostor, and made out to another host",
    )
    args = parser.parse_args()
    if not (args.wolfssl / "wolfcrypt/src/wc_mldsa.c").is_file():
        parser.error(f"{args.wolfssl} is not a wolfSSL 5.9 source tree")
    if not shutil.which("openssl"):
        parser.error("there is no openssl on PATH")

    with tempfile.TemporaryDirectory() as name:
        keys = Path(name)
        certify(keys, "authority", "Authority")
        certify(keys, "impostor", "Authority")
        host = "elsewhere.invalid" if args.certificate == "misnamed" else "localhost"
        certify(keys, "server", host, "impostor" if args.certificate == "forged" else "authority")
        prepare(args.folder, args.wolfssl, keys / "authority.pem")

        command = [sys.executable, "-m", "litepqc.host", "run", args.folder.absolute()]
        with (
            connection_to_a_server(keys) as connection,
            subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as soc,
        ):
            soc.stdin.write(f"{not args.without_coprocessor:d} {int(time.time())}\n".encode())
            soc.stdin.flush()
            relay(soc.stdout, soc.stdin, connection)
        return soc.returncode


if __name__ == "__main__":
    sys.exit(main())
