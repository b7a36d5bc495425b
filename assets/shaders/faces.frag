uniform vec4 front_color;
uniform vec3 back_color;
uniform vec3 light;
uniform float ambient;
uniform mat3 world_from_view;

in vec3 place;
out vec4 pixel;

// Some linkers refuse an input that the vertex shader does not write, even an unused one.
#ifdef NORMALS
in vec3 smooth_normal;
#endif
#ifdef COLORED
in vec3 vertex_color;
#endif
#ifdef TEXTURED
in vec2 texture_place;
uniform sampler2D image;
uniform float cutoff;
#endif
#ifdef TINTED
// One texel a triangle, in rows from the top.
uniform sampler2D tints;
uniform int first_triangle;
#endif

void main() {
#ifdef PLAIN
    pixel = front_color;
#else
    vec3 facing = normalize(cross(normalize(dFdx(place)), normalize(dFdy(place))));
    vec3 normal = facing;
#ifdef DOUBLE_SIDED
    bool shows_surface = true;
#else
    bool shows_surface = gl_FrontFacing;
#endif
#ifdef NORMALS
    // Not normalised at the vertices, but a zero or NaN falls back to the face.
    if (shows_surface && dot(smooth_normal, smooth_normal) > 1e-12) {
        normal = normalize(gl_FrontFacing ? smooth_normal : -smooth_normal);
    }
#endif

    vec3 color = front_color.rgb;
#ifdef TEXTURED
    vec4 texel = texture(image, texture_place);
#ifdef MASKED
    if (texel.a < cutoff) discard;
#endif
    color *= texel.rgb;
#endif
#ifdef COLORED
    color *= vertex_color;
#endif
#ifdef TINTED
    ivec2 size = textureSize(tints, 0);
    int triangle = first_triangle + gl_PrimitiveID;
    color = texelFetch(tints, ivec2(triangle % size.x, size.y - 1 - triangle / size.x), 0).rgb;
#endif
    if (!shows_surface) color = back_color;

    float lit = ambient * (0.85 + 0.15 * normal.y) + (1.0 - ambient) * max(dot(normal, light), 0.0);
    pixel = vec4(color * sqrt(lit), 1.0);
#ifdef NORMALS_AS_COLORS
    if (gl_FrontFacing) pixel = vec4(world_from_view * normal * 0.5 + 0.5, 1.0);
#endif
#endif
}
