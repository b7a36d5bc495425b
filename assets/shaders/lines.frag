uniform float width;
uniform vec4 tint;

in vec4 line_color;
in vec3 offset;
flat in float line_length;
out vec4 pixel;

void main() {
    vec2 place = offset.xy / offset.z;
    float away = length(vec2(place.x - clamp(place.x, 0.0, line_length), place.y));
    pixel = line_color * tint;
    pixel.a *= clamp(width * 0.5 + 0.5 - away, 0.0, 1.0);
}
