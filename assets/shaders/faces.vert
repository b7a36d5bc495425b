uniform mat4 view_from_mesh;
uniform mat4 clip_from_view;
uniform mat3 view_from_normal;

in vec3 position;
out vec3 place;

#ifdef NORMALS
in vec3 normal;
out vec3 smooth_normal;
#endif
#ifdef TEXTURED
uniform mat3 texture_from_uv;
in vec2 uv;
out vec2 texture_place;
#endif
#ifdef COLORED
in vec3 color;
out vec3 vertex_color;
#endif

void main() {
    place = (view_from_mesh * vec4(position, 1.0)).xyz;
    gl_Position = clip_from_view * vec4(place, 1.0);
#ifdef NORMALS
    smooth_normal = view_from_normal * normal;
#endif
#ifdef TEXTURED
    // three-d uploads images bottom row first, and our v = 0 is the top.
    vec2 mapped = (texture_from_uv * vec3(uv, 1.0)).xy;
    texture_place = vec2(mapped.x, 1.0 - mapped.y);
#endif
#ifdef COLORED
    vertex_color = color;
#endif
}
