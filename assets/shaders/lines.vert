// Each line is a quad on the screen, a little wider than the line, so that its edge can fade.
uniform mat4 clip_from_mesh;
uniform vec4 pull;
uniform vec2 half_size;
uniform float width;

in vec3 start;
in vec3 end;
in vec4 color;

out vec4 line_color;
// Pixels along and across the line, times w to undo perspective correction; then w.
out vec3 offset;
flat out float line_length;

void main() {
    vec4 a = clip_from_mesh * vec4(start, 1.0) + pull;
    vec4 b = clip_from_mesh * vec4(end, 1.0) + pull;
    float a_side = a.z + a.w;
    float b_side = b.z + b.w;
    if (a_side < 0.0 && b_side < 0.0) {
        gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
        return;
    }
    // An end behind the near plane would project to the wrong side.
    vec4 crossing = mix(a, b, a_side / (a_side - b_side));
    if (a_side < 0.0) a = crossing;
    if (b_side < 0.0) b = crossing;

    vec2 span = (b.xy / b.w - a.xy / a.w) * half_size;
    line_length = length(span);
    vec2 along = line_length > 1e-3 ? span / line_length : vec2(1.0, 0.0);
    bool is_end = (gl_VertexID & 2) != 0;
    vec2 corner = vec2(is_end ? 1.0 : -1.0, (gl_VertexID & 1) != 0 ? 1.0 : -1.0) * (width * 0.5 + 0.75);

    gl_Position = is_end ? b : a;
    gl_Position.xy += (along * corner.x + vec2(-along.y, along.x) * corner.y) / half_size * gl_Position.w;
    offset = vec3(corner.x + (is_end ? line_length : 0.0), corner.y, 1.0) * gl_Position.w;
    line_color = color;
}
