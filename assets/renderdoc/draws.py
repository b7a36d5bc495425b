"""One draw's record: its call's numbers, and where each input's bytes are."""
import array
from collections import defaultdict

import renderdoc as rd

from .layout import TOPOLOGIES

ARRAY_TYPES = {1: "B", 2: "H", 4: "I"}


class Unreadable(Exception):
    """This draw cannot be read, though others may."""


def signed(number):
    """An indirect draw's negative base vertex may come in an unsigned field."""
    return (number + 2**31) % 2**32 - 2**31


def describe(action, bound, buffers):
    layout, is_indexed = bound.layout, bound.indices is not None
    is_instanced = action.flags & rd.ActionFlags.Instanced
    draw = {
        "topology": TOPOLOGIES[layout.topology],
        "first": action.indexOffset if is_indexed else action.vertexOffset,
        "count": action.numIndices,
        "base_vertex": signed(action.baseVertex + action.vertexOffset) if is_indexed else 0,
        "instances": action.numInstances if is_instanced else 1,
        "per_instance": layout.per_instance,
        "constants": layout.constants,
        "unbound": [],
    }
    attributes = []
    for own in layout.attributes:
        if buffers.exists(bound.slots[own.slot].buffer):
            attributes.append(own)
        else:
            draw["unbound"].append(own.description["name"])
    if not attributes:
        raise Unreadable("no vertex buffer is bound")
    if is_indexed:
        draw["indices"] = describe_indices(draw, bound, buffers)

    lowest = highest = 0
    if any(buffers.is_streamed(bound.slots[own.slot].buffer) for own in attributes):
        lowest, highest = named_vertices(draw, bound, buffers)
    ends = defaultdict(list)
    for own in attributes:
        buffer, offset = bound.slots[own.slot]
        start, stride = offset + own.offset, own.description["stride"]
        ends[buffer] += start + lowest * stride, start + highest * stride + own.size
    sent = {buffer: buffers.send(buffer, min(own), max(own)) for buffer, own in ends.items()}
    draw["from_vertex"], draw["inputs"] = lowest, []
    for own in attributes:
        buffer, offset = bound.slots[own.slot]
        place = {"buffer": sent[buffer], "offset": offset + own.offset}
        draw["inputs"].append(dict(own.description, **place))
    return draw


def describe_indices(draw, bound, buffers):
    buffer, offset = bound.indices
    if not buffers.exists(buffer) or bound.layout.index_width not in ARRAY_TYPES:
        raise Unreadable("no index buffer is bound")
    from_slot = draw["first"] if buffers.is_streamed(buffer) else 0
    return {
        "buffer": buffers.send(buffer, *index_bytes(draw, bound)),
        "offset": offset,
        "index_type": "u{}".format(8 * bound.layout.index_width),
        "restart": bound.layout.restart,
        "from_slot": from_slot,
    }


def index_bytes(draw, bound):
    start = bound.indices.offset + draw["first"] * bound.layout.index_width
    return start, start + draw["count"] * bound.layout.index_width


def named_vertices(draw, bound, buffers):
    """The lowest and the highest."""
    if bound.indices is None:
        return draw["first"], draw["first"] + max(draw["count"] - 1, 0)
    data = buffers.fetch(bound.indices.buffer, *index_bytes(draw, bound))
    width = bound.layout.index_width
    values = set(array.array(ARRAY_TYPES[width], data[: len(data) // width * width]))
    values = values - {bound.layout.restart} or {0}
    vertices = min(values) + draw["base_vertex"], max(values) + draw["base_vertex"]
    return [min(max(vertex, 0), 0xFFFFFFFF) for vertex in vertices]
