"""Whatever stands in a `Range` header, a `data:` URI or a name gives a sound value or a clear refusal."""

import base64
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter, ValidationError

from mcp_jobs import InputFile
from mcp_jobs.model.files import is_mime_type, is_name, read_data_uri, tamed_name
from mcp_jobs.server.files.links import byte_range

FILE = TypeAdapter(InputFile)
SMALL = st.integers(0, 12)


def joined(*tokens):
    return st.lists(st.sampled_from(tokens) | st.text(max_size=2), max_size=8).map("".join)


@given(SMALL, SMALL, SMALL)
def test_a_range_means_what_a_slice_does(first, last, size):
    whole = range(size)
    assert byte_range(f"bytes={first}-", size) == whole[first:]
    assert byte_range(f"bytes={first}-{last}", size) == (whole[first : last + 1] if first <= last else None)
    assert byte_range(f"bytes=-{last + 1}", size + 1) == range(size + 1)[-last - 1 :]


@given(joined("-", ",", " ", "0", "7", "9" * 5000, "٣", "+", "_", "\n"), SMALL)
def test_no_range_reaches_outside_the_file(text, size):
    part = byte_range(f"bytes={text}", size)
    assert part is None or 0 <= part.start <= part.stop <= size


@given(st.binary(max_size=200))
def test_a_data_uri_gives_its_bytes_however_they_were_written(data):
    written = [base64.b64encode(data), base64.encodebytes(data), base64.urlsafe_b64encode(data).rstrip(b"=")]
    uris = [f"data:;base64,{each.decode()}" for each in written]
    for uri in (*uris, f"DATA:a/b;BASE64,{quote(written[0], safe='')}", f"data:,{quote(data)}"):
        assert read_data_uri(uri).data == data


@given(joined(";", ",", "base64", "name=", "../", "%", "%00", "%0d%0a", "=", "text/csv", "QQ", "\ud800"))
def test_any_data_uri_is_refused_or_has_a_safe_name_and_type(text):
    try:
        file = FILE.validate_python(f"data:{text}")
    except ValidationError:
        return
    assert is_name(file.name) and is_mime_type(file.mime_type)


@pytest.mark.parametrize("uri", ["data:text/csv", "data:;base64,Q", "data:;base64,Q!Q=", "data:;base64,QQ==QQ=="])
def test_a_damaged_data_uri_is_refused_and_not_read_in_part(uri):
    with pytest.raises(ValidationError, match="data: URI"):
        FILE.validate_python(uri)


@given(joined("/", "\\", "..", " ", "\0", "é" * 200, ".csv", "\ud800"))
def test_a_tamed_name_is_one_segment_or_nothing(name):
    assert is_name(tamed := tamed_name(name)) or tamed == ""
