"""What RenderDoc's replay says of a draw's inputs, in stripscope's words."""
from collections import namedtuple

import renderdoc as rd

TOPOLOGIES = {
    rd.Topology.PointList: "points",
    rd.Topology.LineList: "lines",
    rd.Topology.LineStrip: "line-strip",
    rd.Topology.LineLoop: "line-loop",
    rd.Topology.TriangleList: "list",
    rd.Topology.TriangleStrip: "strip",
    rd.Topology.TriangleFan: "fan",
}
WITH_ADJACENCY = (
    rd.Topology.LineList_Adj,
    rd.Topology.LineStrip_Adj,
    rd.Topology.TriangleList_Adj,
    rd.Topology.TriangleStrip_Adj,
)
FAMILIES = {
    rd.CompType.Float: "float",
    rd.CompType.UNorm: "unorm",
    rd.CompType.UNormSRGB: "unorm",
    rd.CompType.SNorm: "snorm",
    rd.CompType.UInt: "uint",
    rd.CompType.UScaled: "uint",
    rd.CompType.SInt: "sint",
    rd.CompType.SScaled: "sint",
}
GL_FIXED = 0x140C
GL_PACKED = {0x8D9F: "snorm10-10-10-2", 0x8368: "unorm10-10-10-2"}
GL_MOST_RELATIVE_OFFSET = 2047

Attribute = namedtuple("Attribute", "slot offset size description")


def format_name(fmt):
    """None where stripscope has no such format."""
    family, bits = FAMILIES.get(fmt.compType), 8 * fmt.compByteWidth
    is_shares = family in ("unorm", "snorm")
    if fmt.type == rd.ResourceFormatType.R10G10B10A2 and is_shares:
        return family + "10-10-10-2"
    if fmt.type != rd.ResourceFormatType.Regular or not (family and bits and fmt.compCount):
        return None
    if is_shares and bits == 32:
        largest = 2**32 - 1 if family == "unorm" else 2**31 - 1
        return "{}int32x{}/{}".format(family[0], fmt.compCount, largest)
    return "{}{}x{}".format(family, bits, fmt.compCount)


def corrected(name, size, offset, stride, declared):
    """What RenderDoc 1.24 says of an OpenGL attribute, where the program's call says otherwise."""
    # It has the two signs the wrong way round.
    if declared.type in GL_PACKED and name:
        name = GL_PACKED[declared.type]
    if declared.type == GL_FIXED:
        name, size = "sint32x{}/65536".format(declared.size), 4 * declared.size
        # It works out a stride of 0 from a size of one byte for each number.
        stride = size if stride == declared.size else stride
    # Its replay loses the offset in a slot that has no buffer as the frame begins.
    if offset == 0 and declared.offset <= GL_MOST_RELATIVE_OFFSET:
        offset = declared.offset
    return name, size, offset, stride


def attribute(given, stride, declared):
    fmt = given.format
    name, size, offset = format_name(fmt), max(fmt.ElementSize(), 1), given.byteOffset
    if declared:
        name, size, offset, stride = corrected(name, size, offset, stride, declared)
    description = {"name": given.name, "stride": stride, "format": name}
    if name is None:
        description.update(format="uint8x{}".format(size), undecoded=fmt.Name())
    elif fmt.BGRAOrder():
        description.update(is_bgra=True)
    return Attribute(given.vertexBuffer, offset, size, description)


def gl_locations(state):
    """Each input's, by name. Its signature has another number after `glBindAttribLocation`."""
    if state is None or state.vertexShader.reflection is None:
        return {}
    shader = state.vertexShader
    # Newer versions keep this with the attributes.
    if hasattr(shader, "bindpointMapping"):
        fed = shader.bindpointMapping.inputAttributes
    else:
        fed = [own.boundShaderInput for own in state.vertexInput.attributes]
    names = [own.varName for own in shader.reflection.inputSignature]
    return {names[nth]: location for location, nth in enumerate(fed) if 0 <= nth < len(names)}


class Layout:
    """All of a draw's inputs but where its buffers are, which is all that later draws borrow."""

    def __init__(self, state, gl_state, is_indexed, follower):
        slots, locations = state.GetVBuffers(), gl_locations(gl_state)
        self.attributes, self.per_instance, self.constants = [], [], []
        for given in state.GetVertexInputs():
            if not given.used:
                continue
            if given.genericEnabled:
                self.constants.append(given.name)
            elif given.perInstance:
                self.per_instance.append(given.name)
            else:
                is_bound = 0 <= given.vertexBuffer < len(slots)
                stride = slots[given.vertexBuffer].byteStride if is_bound else 0
                declared = follower.declared(locations.get(given.name), given.vertexBuffer)
                self.attributes.append(attribute(given, stride, declared))
        self.topology = state.GetPrimitiveTopology()
        self.index_width = state.GetIBuffer().byteStride if is_indexed else 0
        self.restart = state.GetRestartIndex() if is_indexed and state.IsRestartEnabled() else None
        if self.restart == 0xFFFFFFFF and follower.restarts_at_largest():
            self.restart &= 256**self.index_width - 1

    def __eq__(self, other):
        return vars(self) == vars(other)

    def obstacle(self):
        """Why such a draw is no mesh, if it is none."""
        if self.topology in WITH_ADJACENCY:
            return "adjacency"
        if self.topology >= rd.Topology.PatchList:
            return "patches"
        if self.topology not in TOPOLOGIES:
            return {"unreadable": "there is no topology"}
        if self.constants and not self.attributes:
            return {"unreadable": "no input's array is enabled"}
        return None if self.attributes else "no-inputs"
