"""Encryption for those who lack the server's `secret_key`, such as an operator who answers a job's question.

Each text is encrypted under a key of its own, which is agreed by X25519 between a throwaway key and the server's.
"""

import hmac
from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey


def public_key_of(secret_key: bytes) -> str:
    return _public_half(_private_key_of(secret_key))


def encrypt_for(public_key: str, data: bytes) -> str:
    throwaway = X25519PrivateKey.generate()
    return f"{_public_half(throwaway)}.{_agreed(throwaway, public_key).encrypt(data).decode()}"


def decrypt_with(secret_key: bytes, encrypted: str) -> bytes:
    """Raises `InvalidToken` if it was encrypted for another key."""
    throwaway, _, token = encrypted.partition(".")
    return _agreed(_private_key_of(secret_key), throwaway).decrypt(token)


def _private_key_of(secret_key: bytes) -> X25519PrivateKey:
    return X25519PrivateKey.from_private_bytes(hmac.digest(secret_key, b"private key", "sha256"))


def _public_half(key: X25519PrivateKey) -> str:
    return key.public_key().public_bytes_raw().hex()


def _agreed(ours: X25519PrivateKey, theirs: str) -> Fernet:
    shared = ours.exchange(X25519PublicKey.from_public_bytes(bytes.fromhex(theirs)))
    return Fernet(urlsafe_b64encode(hmac.digest(shared, b"agreed key", "sha256")))
