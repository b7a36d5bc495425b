"""Sends each buffer's bytes as a draw finds them, and no more often than they change."""
import bisect
import hashlib
from collections import Counter

import renderdoc as rd

WRITING = {
    getattr(rd.ResourceUsage, name)
    for name in dir(rd.ResourceUsage)
    if name.endswith("RWResource") or name in ("StreamOut", "Clear", "Copy", "CopyDst", "CPUWrite")
}
# A buffer that has had more contents than this, and is larger than that, is being streamed through.
# Each draw then gets only the bytes that it reads.
MOST_CONTENTS = 2
SMALL_BUFFER = 16 * 1024


class Buffers:
    def __init__(self, cursor, records):
        self.cursor, self.records = cursor, records
        self.lengths = {own.resourceId: own.length for own in cursor.controller.GetBuffers()}
        self.names = {own.resourceId: own.name for own in cursor.controller.GetResources()}
        self.writes = {}
        self.contents = Counter()
        # The numbers of what has been sent: by its bytes, and by when it was written.
        self.sent, self.whole = {}, {}

    def exists(self, buffer):
        return buffer in self.lengths

    def is_streamed(self, buffer):
        return self.contents[buffer] > MOST_CONTENTS and self.lengths[buffer] > SMALL_BUFFER

    def is_drawn_again(self, buffer):
        drawing = rd.ResourceUsage.VertexBuffer, rd.ResourceUsage.IndexBuffer
        uses = self.cursor.controller.GetUsage(buffer) if self.exists(buffer) else []
        return any(use.usage in drawing and use.eventId != self.cursor.event for use in uses)

    def last_write(self, buffer):
        """The last event before the cursor's that may have changed a buffer."""
        if buffer not in self.writes:
            uses = self.cursor.controller.GetUsage(buffer)
            self.writes[buffer] = [0] + sorted(use.eventId for use in uses if use.usage in WRITING)
        writes = self.writes[buffer]
        by_usage = writes[bisect.bisect_left(writes, self.cursor.event) - 1]
        return max(by_usage, self.cursor.follower.last_write(buffer))

    def fetch(self, buffer, start, end):
        if self.last_write(buffer) > self.cursor.replayed:
            self.cursor.replay()
        length = min(end, self.lengths[buffer]) - start
        # A length of 0 would ask for all the rest.
        data = self.cursor.controller.GetBufferData(buffer, start, length) if length > 0 else b""
        self.cursor.check()
        return data

    def send(self, buffer, start, end):
        """The number of the record that has these bytes, among others unless it is streamed."""
        if self.is_streamed(buffer):
            return self.send_part(buffer, start, end)
        key = buffer, self.last_write(buffer)
        if key not in self.whole:
            self.whole[key] = self.send_part(buffer, 0, self.lengths[buffer])
        return self.whole[key]

    def send_part(self, buffer, start, end):
        data = self.fetch(buffer, start, end)
        key = buffer, start, hashlib.sha1(data).digest()
        if key not in self.sent:
            self.sent[key] = len(self.sent)
            self.contents[buffer] += 1
            record = {"name": self.names.get(buffer, "Buffer"), "start": start, "length": len(data)}
            self.records.write("buffer", record, data)
        return self.sent[key]
