"""Walks a frame's events, and writes its draws as the records that stripscope reads.

Each record is a line of JSON. A buffer's is followed by its bytes.
"""
import json
from collections import namedtuple

import renderdoc as rd

from .bindings import UNBOUND, Binding, Direct3d12, Follower, OpenGl, Vulkan
from .buffers import Buffers
from .draws import Unreadable, describe
from .layout import Layout

VERSION = 1
APIS = {
    rd.GraphicsAPI.OpenGL: ("opengl", OpenGl),
    rd.GraphicsAPI.Vulkan: ("vulkan", Vulkan),
    rd.GraphicsAPI.D3D11: ("d3d11", Follower),
    rd.GraphicsAPI.D3D12: ("d3d12", Direct3d12),
}
# Older versions know of no mesh shaders.
DRAWING = rd.ActionFlags.Drawcall | getattr(rd.ActionFlags, "MeshDispatch", 0)
# The markers that RenderDoc makes itself.
GROUPING = rd.ActionFlags.MultiAction | rd.ActionFlags.CmdList

# A draw's layout, the buffer at each slot that it reads, and its index buffer if it reads one.
Bound = namedtuple("Bound", "layout slots indices")


class Failure(Exception):
    """Nothing more can be read. It has RenderDoc's name for the cause, and its message."""


class Astray(Exception):
    """The follower and the replay disagree."""


def require(result):
    if not result.OK():
        codes = (name for name in dir(rd.ResultCode) if getattr(rd.ResultCode, name) == result.code)
        raise Failure(next(codes, ""), result.Message())


class Records:
    def __init__(self, file):
        self.file = file
        self.write("stripscope_frame", {"version": VERSION, "renderdoc": rd.GetVersionString()})

    def write(self, kind, content=None, data=b""):
        self.file.write(json.dumps({kind: content}).encode() + b"\n")
        self.file.write(data)
        self.file.flush()


class Cursor:
    """The event that is being read. The replay is moved there only when that is needed."""

    def __init__(self, controller, records):
        self.controller, self.records = controller, records

    def rewind(self, follower):
        self.follower, self.layouts = follower, {}
        self.event = self.replayed = 0

    def check(self):
        require(self.controller.GetFatalErrorStatus())

    def replay(self):
        if self.replayed != self.event:
            self.records.write("replaying", self.event)
            self.controller.SetFrameEvent(self.event, False)
            self.check()
            self.replayed = self.event

    def bound(self, is_indexed, is_checked):
        """From the follower if a draw like this has been replayed, and else from the replay."""
        if self.follower.is_lost:
            return self.replayed_bound(is_indexed)
        key = self.follower.key(), is_indexed
        if key in self.layouts and not is_checked:
            return self.followed_bound(self.layouts[key], is_indexed)
        bound = self.replayed_bound(is_indexed)
        if self.followed_bound(self.layouts.setdefault(key, bound.layout), is_indexed) != bound:
            raise Astray
        return bound

    def followed_bound(self, layout, is_indexed):
        slots = {own.slot: self.follower.vertex_buffer(own.slot) for own in layout.attributes}
        return Bound(layout, slots, self.follower.index_buffer() if is_indexed else None)

    def replayed_bound(self, is_indexed):
        self.replay()
        state = self.controller.GetPipelineState()
        layout = Layout(state, self.controller.GetGLPipelineState(), is_indexed, self.follower)
        every = dict(enumerate(map(Binding.of, state.GetVBuffers())))
        slots = {own.slot: every.get(own.slot, UNBOUND) for own in layout.attributes}
        return Bound(layout, slots, Binding.of(state.GetIBuffer()) if is_indexed else None)


def actions_in(actions, marker, calls):
    """Each action, with the name of the program's innermost marker around it."""
    for action in actions:
        yield action, marker
        is_marker = action.flags & rd.ActionFlags.PushMarker and not action.flags & GROUPING
        inner = action.GetName(calls) if is_marker and not action.IsFakeMarker() else marker
        yield from actions_in(action.children, inner, calls)


def chosen_draw(draws, event):
    if event in draws:
        return draws[event]
    nearest = sorted(draws, key=lambda own: abs(own - event))[:1]
    advice = "".join("; the nearest is {}".format(own) for own in nearest)
    raise Failure("NoDraw", "event {} is not a draw call{}".format(event, advice))


class Reader:
    def __init__(self, controller, records):
        self.controller, self.records = controller, records
        self.calls = controller.GetStructuredFile()
        self.cursor = Cursor(controller, records)
        self.buffers = Buffers(self.cursor, records)

    def read(self, name, only=None, replays_all=False):
        """Sends every draw, or that of one event."""
        known = APIS.get(self.controller.GetAPIProperties().pipelineType)
        if known is None:
            raise Failure("APIUnsupported", "stripscope does not know this capture's API")
        api, new_follower = known
        events, draws = {}, {}
        for action, marker in actions_in(self.controller.GetRootActions(), None, self.calls):
            events.update((own.eventId, own.chunkIndex) for own in action.events)
            if action.flags & DRAWING and not action.children:
                draws[action.eventId] = action, marker
        if only is not None:
            draws = {only: chosen_draw(draws, only)}
        self.is_alone = only is not None
        heading = {"name": name, "api": api, "draws": len(draws)}
        try:
            self.walk(heading, events, draws, new_follower(replays_all))
        except Astray:
            self.walk(heading, events, draws, new_follower(True))
        self.records.write("end")

    def walk(self, heading, events, draws, follower):
        self.records.write("frame", heading)
        self.cursor.rewind(follower)
        chunks, done = self.calls.chunks, 0
        for nth in range(min(min(events.values(), default=0), len(chunks))):
            follower.follow(chunks[nth], 0)
        for event in sorted(events.keys() | draws.keys()):
            if done == len(draws):
                break
            self.cursor.event = event
            if events.get(event, len(chunks)) < len(chunks):
                follower.follow(chunks[events[event]], event)
            if event in draws:
                done += 1
                # Draws 1, 2, 4, 8 and so on, and the last, cost about three whole replays in all.
                self.send_draw(*draws[event], done & (done - 1) == 0 or done == len(draws))

    def send_draw(self, action, marker, is_checked):
        # Without its arguments, and without Direct3D's interface or argument number.
        name = action.GetName(self.calls).split("(")[0].split(":")[-1].strip()
        record = {"event": action.eventId, "name": name, "marker": marker}
        obstacle = "no-inputs"
        if action.flags & rd.ActionFlags.Drawcall:
            bound = self.cursor.bound(bool(action.flags & rd.ActionFlags.Indexed), is_checked)
            obstacle = bound.layout.obstacle()
        if not obstacle:
            try:
                record.update(describe(action, bound, self.buffers))
                # Among all the draws, stripscope sees this for itself.
                read = [*bound.slots.values(), bound.indices or UNBOUND] if self.is_alone else []
                record["has_company"] = any(self.buffers.is_drawn_again(own.buffer) for own in read)
            except Unreadable as cause:
                obstacle = {"unreadable": str(cause)}
        if obstacle:
            record["cause"] = obstacle
        self.records.write("skipped" if obstacle else "draw", record)
