"""Follows a frame's calls, to tell which draws need no replay of their own.

RenderDoc replays from the start of the frame for every event that it is asked about, so asking
about each draw takes time that grows with the square of their number. But most draws differ from
an earlier one only in where their buffers are. A follower gives each draw a key, which is the same
for draws whose inputs are declared alike, and the buffers that are bound. It interprets no format.
"""
import re
from collections import defaultdict, namedtuple

import renderdoc as rd


class Binding(namedtuple("Binding", "buffer offset")):
    @staticmethod
    def of(bound):
        return Binding(bound.resourceId, bound.byteOffset)


UNBOUND = Binding(rd.ResourceId.Null(), 0)
# An OpenGL attribute's. `rest` is whatever else sets it apart from another.
Format = namedtuple("Format", "type size offset rest")


def children(node):
    return [node.GetChild(nth) for nth in range(node.NumChildren())]


def value(node):
    """A recorded argument, as something that can be compared and hashed."""
    kind = node.type.basetype
    if kind == rd.SDBasic.Resource:
        return node.AsResourceId()
    if kind in (rd.SDBasic.Array, rd.SDBasic.Struct):
        return tuple(value(child) for child in children(node))
    if kind == rd.SDBasic.Null:
        return ()
    if kind == rd.SDBasic.Boolean:
        return node.AsBool()
    return node.AsString() if kind == rd.SDBasic.String else node.AsInt()


def arguments(call, *names):
    return tuple(value(call.FindChild(name)) for name in names)


def optional(call, name):
    node = call.FindChild(name)
    return None if node is None else value(node)


class Follower:
    """Knows only when buffers are written. Every draw is replayed."""

    # The first pattern that is found in a call's name chooses the method that follows it.
    CALLS = [("Map|Unmap|Update|Copy|Write", "write_named")]

    def __init__(self, replays_all):
        self.is_lost = replays_all or not hasattr(self, "key")
        self.event = 0
        self.settings = {}
        self.written = {}
        self.all_written = 0
        self.methods = {}

    def follow(self, call, event):
        """`event` is 0 for the calls that made the frame's objects."""
        self.event = event
        name = call.name
        if name not in self.methods:
            found = (method for pattern, method in self.CALLS if re.search(pattern, name))
            self.methods[name] = getattr(self, next(found, "ignore"))
        try:
            self.methods[name](call)
        except (AttributeError, TypeError, ValueError):
            # This version of RenderDoc records the call under other names.
            self.lose(call)

    def last_write(self, buffer):
        return max(self.written.get(buffer, 0), self.all_written)

    def restarts_at_largest(self):
        """Whether a restart index of 0xFFFFFFFF stands for the largest of any index type."""
        return True

    def declared(self, location, slot):
        """The `Format` that an OpenGL program gave an attribute, if that is known."""
        return None

    def ignore(self, call):
        pass

    def lose(self, call):
        self.is_lost = True

    def write_all(self, call):
        self.all_written = self.event

    def write_named(self, call):
        for node in children(call):
            if node.type.basetype == rd.SDBasic.Resource:
                self.written[node.AsResourceId()] = self.event


class Direct3d12(Follower):
    # RenderDoc does not know what a shader writes through a bindless table.
    CALLS = [("Dispatch", "write_all")] + Follower.CALLS

    def restarts_at_largest(self):
        return False


class VertexArray:
    def __init__(self):
        self.enabled = set()
        self.formats, self.slots = {}, {}
        self.bindings, self.strides, self.divisors = {}, {}, {}
        self.indices = UNBOUND

    def key(self):
        slots = ((location, self.slots.get(location, location)) for location in self.enabled)
        return frozenset(
            (location, slot, self.formats.get(location), self.strides.get(slot),
             self.divisors.get(slot, 0))
            for location, slot in slots
        )


class OpenGl(Follower):
    """RenderDoc records each form of a call with the arguments of its direct-access form."""

    ELEMENT_ARRAY_BUFFER = 0x8893
    RESTART, FIXED_RESTART = 0x8F9D, 0x8D69
    CALLS = [
        ("Initial Contents$", "initial_contents"),
        ("Beginning of Capture|Make.*Current|context-switch", "switch_context"),
        ("^gl(Multi)?Draw(Arrays|Elements|Range|Transform)", "draw"),
        ("^glBindVertexArray", "bind_array"),
        ("^glBindBuffer(ARB)?$", "bind_buffer"),
        ("ElementBuffer", "set_indices"),
        ("Attrib[IL]?(Pointer|Offset)", "point"),
        ("^gl(En|Dis)ableVertex", "enable_attribute"),
        ("Attrib[IL]?Format", "set_format"),
        ("AttribBinding", "set_slot"),
        ("AttribDivisor", "set_attribute_divisor"),
        ("BindingDivisor", "set_slot_divisor"),
        ("VertexBuffers", "bind_slots"),
        ("VertexBuffer", "bind_slot"),
        (r"^glVertexAttrib[ILP]?\d|^gl(Gen|Create)VertexArrays|ProvokingVertex", "ignore"),
        ("Vertex", "lose"),
        ("^gl(En|Dis)able$", "enable"),
        ("^glUseProgram$|^glBindProgramPipeline|^glPrimitiveRestartIndex", "set"),
        ("^glUseProgramStages|^glLinkProgram|^glProgramBinary", "forget_layouts"),
        ("Buffer(Sub)?Data|BufferStorage|Map|Unmap", "write_named"),
    ]

    def __init__(self, replays_all):
        super().__init__(replays_all)
        self.arrays = defaultdict(VertexArray)
        self.bound = None

    def key(self):
        return frozenset(self.settings.items()), self.bound.key()

    def vertex_buffer(self, slot):
        return self.bound.bindings.get(slot, UNBOUND)

    def index_buffer(self):
        return self.bound.indices

    def restarts_at_largest(self):
        """RenderDoc reports a fixed restart index and a chosen one of 0xFFFFFFFF alike."""
        return self.settings.get(self.FIXED_RESTART, True)

    def declared(self, location, slot):
        if self.bound and self.bound.slots.get(location, location) == slot:
            return self.bound.formats.get(location)
        return None

    def array(self, call):
        return self.arrays[value(call.FindChild("vaobj"))]

    def initial_contents(self, call):
        state = call.FindChild("VAOState")
        if state is None or not value(state.FindChild("valid")):
            return
        array = self.arrays[value(call.FindChild("id"))]
        array.enabled.clear()
        for location, attribute in enumerate(children(state.FindChild("VertexAttribs"))):
            given = arguments(attribute, "type", "size", "offset")
            array.formats[location] = Format(*given, arguments(attribute, "normalized", "integer"))
            is_enabled, array.slots[location] = arguments(attribute, "enabled", "vbslot")
            if is_enabled:
                array.enabled.add(location)
        for slot, bound in enumerate(children(state.FindChild("VertexBuffers"))):
            array.bindings[slot] = Binding(*arguments(bound, "Buffer", "Offset"))
            array.strides[slot], array.divisors[slot] = arguments(bound, "Stride", "Divisor")
        array.indices = Binding(value(state.FindChild("ElementArrayBuffer")), 0)

    def switch_context(self, call):
        state = call.FindChild("state")
        self.settings.clear()
        self.forget_layouts(call)
        self.settings[self.FIXED_RESTART] = value(
            state.FindChild("GL_PRIMITIVE_RESTART_FIXED_INDEX"))
        self.bound = self.arrays[value(state.FindChild("GL_VERTEX_ARRAY_BINDING"))]

    def forget_layouts(self, call):
        self.settings["since"] = self.event

    def draw(self, call):
        # The draws of an indirect call have neither, and follow that call.
        if call.FindChild("mode") is not None:
            self.settings["draw"] = value(call.FindChild("mode")), optional(call, "type")
        if self.bound is None:
            self.lose(call)

    def set(self, call):
        self.settings[call.name] = value(call.GetChild(0))

    def enable(self, call):
        capability = value(call.FindChild("cap"))
        if capability in (self.RESTART, self.FIXED_RESTART):
            self.settings[capability] = call.name == "glEnable"

    def bind_array(self, call):
        self.bound = self.array(call)

    def bind_buffer(self, call):
        target, buffer = arguments(call, "target", "buffer")
        if target == self.ELEMENT_ARRAY_BUFFER and self.event > 0:
            self.bound.indices = Binding(buffer, 0)

    def set_indices(self, call):
        self.array(call).indices = Binding(value(call.FindChild("buffer")), 0)

    def point(self, call):
        array = self.array(call)
        location, size, scalar, stride = arguments(call, "index", "size", "type", "stride")
        array.formats[location] = Format(scalar, size, 0, (call.name, optional(call, "normalized")))
        array.slots[location] = location
        array.bindings[location] = Binding(*arguments(call, "buffer", "offset"))
        # A stride of 0 here stands for the attribute's size.
        array.strides[location] = stride, size, scalar

    def enable_attribute(self, call):
        enabled = self.array(call).enabled
        change = enabled.add if call.name.startswith("glEnable") else enabled.discard
        change(value(call.FindChild("index")))

    def set_format(self, call):
        location, *given = arguments(call, "attribindex", "type", "size", "relativeoffset")
        rest = call.name, optional(call, "normalized")
        self.array(call).formats[location] = Format(*given, rest)

    def set_slot(self, call):
        location, slot = arguments(call, "attribindex", "bindingindex")
        self.array(call).slots[location] = slot

    def set_attribute_divisor(self, call):
        array, (location, divisor) = self.array(call), arguments(call, "index", "divisor")
        array.slots[location], array.divisors[location] = location, divisor

    def set_slot_divisor(self, call):
        slot, divisor = arguments(call, "bindingindex", "divisor")
        self.array(call).divisors[slot] = divisor

    def bind_slot(self, call):
        array, (slot, stride) = self.array(call), arguments(call, "bindingindex", "stride")
        array.bindings[slot] = Binding(*arguments(call, "buffer", "offset"))
        array.strides[slot] = stride

    def bind_slots(self, call):
        array, (first, count) = self.array(call), arguments(call, "first", "count")
        bound = list(zip(*arguments(call, "buffers", "offsets", "strides")))
        for slot, (buffer, offset, stride) in enumerate(bound or [(*UNBOUND, 0)] * count, first):
            array.bindings[slot], array.strides[slot] = Binding(buffer, offset), stride


class Vulkan(Follower):
    GRAPHICS = 0
    CALLS = [
        ("^vkCmdBindPipeline$", "bind_pipeline"),
        ("^vkCmdBindVertexBuffers", "bind_slots"),
        ("^vkCmdBindIndexBuffer", "bind_indices"),
        ("^vkCmdSet(PrimitiveTopology|PrimitiveRestart|VertexInput)", "set"),
        ("ProvokingVertex", "ignore"),
        ("^vkCmd.*(Vertex|BindShaders|Generated|ShaderGroup)", "lose"),
        # These may name memory or an address, and so write any buffer.
        ("Dispatch|TraceRays|Copy|Fill|UpdateBuffer|Map|Unmap|TransformFeedback", "write_all"),
    ]

    def __init__(self, replays_all):
        super().__init__(replays_all)
        self.bindings = {}
        self.indices = UNBOUND

    def key(self):
        return frozenset(self.settings.items())

    def vertex_buffer(self, slot):
        return self.bindings.get(slot, UNBOUND)

    def index_buffer(self):
        return self.indices

    def set(self, call):
        # An extension's name for a call sets the same state as the core's.
        state = re.sub("[A-Z]+$", "", call.name)
        given = (node for node in children(call) if node.name != "commandBuffer")
        self.settings[state] = tuple(value(node) for node in given)
        if state == "vkCmdSetVertexInput":
            # Its strides replace those that were bound before.
            for slot in self.bindings:
                self.settings.pop(("stride", slot), None)

    def bind_pipeline(self, call):
        point, pipeline = arguments(call, "pipelineBindPoint", "pipeline")
        if point == self.GRAPHICS:
            self.settings["pipeline"] = pipeline

    def bind_slots(self, call):
        first, buffers, offsets = arguments(call, "firstBinding", "pBuffers", "pOffsets")
        for slot, binding in enumerate(zip(buffers, offsets), first):
            self.bindings[slot] = Binding(*binding)
        for slot, stride in enumerate(optional(call, "pStrides") or (), first):
            self.settings["stride", slot] = stride

    def bind_indices(self, call):
        buffer, offset, self.settings["index type"] = arguments(
            call, "buffer", "offset", "indexType")
        self.indices = Binding(buffer, offset)
        self.settings.pop("vkCmdSetPrimitiveRestartIndex", None)
