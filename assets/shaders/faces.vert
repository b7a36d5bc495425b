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
    texture_place = vec2(uv.x, 1.0 - uv.y);
#endif
#ifdef COLORED
    vertex_color = color;
#endif
}
