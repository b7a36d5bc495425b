/* Draws one OpenGL frame and has RenderDoc save it. Run it under `renderdoccmd capture`.
 *
 *   frame            one draw of each kind that a capture can hold
 *   frame changes    draws whose buffers and bindings change in the less usual ways
 *   frame formats    a triangle in formats that RenderDoc misreports, by two shaders
 *   frame COUNT      that many small draws, which bind their buffers in each of the usual ways
 */
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <GL/glcorearb.h>
#include <dlfcn.h>
#include <math.h>
#include <renderdoc_app.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 12, VERTICES = SIDE * SIDE, LIST = 6 * (SIDE - 1) * (SIDE - 1) };
enum { STRIP = (SIDE - 1) * (2 * SIDE + 1) - 1 };
enum { POSITION, NORMAL, UV, PLACE };

typedef struct {
    float position[3];
    uint32_t normal;
    float uv[2];
} Vertex;

static Vertex hills[2][VERTICES];
static uint16_t strip[STRIP], list[LIST];
static uint32_t wide_list[LIST];

static uint32_t snorm10(float value) { return (uint32_t)lroundf(value * 511) & 0x3FF; }

static void make_hills(Vertex *vertices, float lift) {
    for (int i = 0; i < VERTICES; i++) {
        float x = i % SIDE, z = i / SIDE;
        float slope_x = cosf(x / 2) * cosf(z / 3) / 2, slope_z = -sinf(x / 2) * sinf(z / 3) / 3;
        float length = sqrtf(slope_x * slope_x + 1 + slope_z * slope_z);
        uint32_t normal =
            snorm10(-slope_x / length) | snorm10(1 / length) << 10 | snorm10(-slope_z / length) << 20;
        vertices[i] = (Vertex){
            {x, lift + sinf(x / 2) * cosf(z / 3), z}, normal, {x / (SIDE - 1), z / (SIDE - 1)}};
    }
}

static void make_indices(void) {
    int in_strip = 0, in_list = 0;
    for (int row = 0; row + 1 < SIDE; row++) {
        if (row > 0) strip[in_strip++] = 0xFFFF;
        for (int column = 0; column < SIDE; column++) {
            int here = row * SIDE + column, below = here + SIDE;
            strip[in_strip++] = here;
            strip[in_strip++] = below;
            int cell[] = {here, below, here + 1, here + 1, below, below + 1};
            for (int i = 0; i < 6 && column + 1 < SIDE; i++, in_list++)
                wide_list[in_list] = list[in_list] = cell[i];
        }
    }
}

static void attach(GLuint program, GLenum stage, const char *text) {
    const char *lines[] = {"#version 430 core\n", text};
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 2, lines, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static GLuint program(const char *vertex, const char *evaluation) {
    GLuint made = glCreateProgram();
    attach(made, GL_VERTEX_SHADER, vertex);
    if (evaluation) attach(made, GL_TESS_EVALUATION_SHADER, evaluation);
    attach(made, GL_FRAGMENT_SHADER, "out vec4 colour; void main() { colour = vec4(1); }");
    glLinkProgram(made);
    return made;
}

static GLuint buffer(const void *data, size_t size) {
    GLuint made;
    glGenBuffers(1, &made);
    glBindBuffer(GL_ARRAY_BUFFER, made);
    glBufferData(GL_ARRAY_BUFFER, size, data, GL_STATIC_DRAW);
    return made;
}

static void point_at(GLuint vertices, int stride, size_t start) {
    glBindBuffer(GL_ARRAY_BUFFER, vertices);
    glVertexAttribPointer(POSITION, 3, GL_FLOAT, GL_FALSE, stride, (void *)start);
    glVertexAttribPointer(NORMAL, 4, GL_INT_2_10_10_10_REV, GL_TRUE, stride,
                          (void *)(start + offsetof(Vertex, normal)));
    glVertexAttribPointer(UV, 2, GL_FLOAT, GL_FALSE, stride, (void *)(start + offsetof(Vertex, uv)));
}

static GLuint array(GLuint vertices, int stride, GLuint indices) {
    GLuint made;
    glGenVertexArrays(1, &made);
    glBindVertexArray(made);
    point_at(vertices, stride, 0);
    for (int location = POSITION; location <= UV; location++) glEnableVertexAttribArray(location);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices);
    return made;
}

static void group(const char *name) {
    static int is_open;
    if (is_open) glPopDebugGroup();
    if ((is_open = name != NULL)) glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, name);
}

static const char *const LIT =
    "layout(location = 0) in vec3 a_position; layout(location = 1) in vec4 a_normal;"
    "layout(location = 2) in vec2 a_texcoord; layout(location = 3) in vec3 a_place;"
    "layout(location = 0) uniform float size;"
    "void main() { gl_Position = vec4(a_position + a_place + a_normal.xyz * a_texcoord.x, size); }";

/* Left to itself, the linker would number these the other way round. */
static const char *const UNPLACED =
    "in vec4 a_normal; in vec3 a_position;"
    "void main() { gl_Position = a_normal + vec4(a_position, 1); }";

static void draw_kinds(RENDERDOC_API_1_1_2 *renderdoc) {
    GLuint lit = program(LIT, NULL);
    GLuint bare = program("void main() { gl_Position = vec4(gl_VertexID, 0, 0, 1); }", NULL);
    GLuint patches = program(
        LIT, "layout(triangles) in; void main() { gl_Position = gl_in[0].gl_Position; }");
    GLuint both = buffer(hills, sizeof hills), one = buffer(hills[0], sizeof hills[0]);
    GLuint changing = buffer(hills[0], sizeof hills[0]), lists = buffer(list, sizeof list);
    GLuint strips = array(both, sizeof(Vertex), buffer(strip, sizeof strip));
    GLuint askew = array(one, sizeof(Vertex) + 4, lists);
    GLuint wide = array(one, sizeof(Vertex), buffer(wide_list, sizeof wide_list));
    GLuint rewritten = array(changing, sizeof(Vertex), lists);
    GLuint instanced = array(one, sizeof(Vertex), lists);
    buffer((float[]){0, 0, 0, 20, 0, 0, 40, 0, 0}, 9 * sizeof(float));
    glVertexAttribPointer(PLACE, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glVertexAttribDivisor(PLACE, 1);
    glEnableVertexAttribArray(PLACE);

    renderdoc->StartFrameCapture(NULL, NULL);
    glUseProgram(lit);
    group("Strip");
    glBindVertexArray(strips);
    glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    glDrawElements(GL_TRIANGLE_STRIP, STRIP, GL_UNSIGNED_SHORT, NULL);
    group("Base vertex");
    int skipped = 2 * SIDE + 1;
    glDrawElementsBaseVertex(GL_TRIANGLE_STRIP, STRIP - skipped, GL_UNSIGNED_SHORT,
                             (void *)(skipped * sizeof *strip), VERTICES);
    glDisable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    group("Wrong stride");
    glBindVertexArray(askew);
    glDrawElements(GL_TRIANGLES, LIST, GL_UNSIGNED_SHORT, NULL);
    group("Wrong type");
    glBindVertexArray(wide);
    glDrawElements(GL_TRIANGLES, LIST, GL_UNSIGNED_SHORT, NULL);
    group("Points");
    glDrawArrays(GL_POINTS, SIDE, 2 * SIDE);
    group("Instances");
    glBindVertexArray(instanced);
    glDrawElementsInstanced(GL_TRIANGLES, LIST, GL_UNSIGNED_SHORT, NULL, 3);
    group("Before");
    glBindVertexArray(rewritten);
    glDrawElements(GL_TRIANGLES, LIST, GL_UNSIGNED_SHORT, NULL);
    group("After");
    glBindBuffer(GL_ARRAY_BUFFER, changing);
    glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof hills[1], hills[1]);
    glDrawElements(GL_TRIANGLES, LIST, GL_UNSIGNED_SHORT, NULL);
    group("Patches");
    glUseProgram(patches);
    glDrawElements(GL_PATCHES, LIST, GL_UNSIGNED_SHORT, NULL);
    group("No inputs");
    glUseProgram(bare);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    group(NULL);
    renderdoc->EndFrameCapture(NULL, NULL);
}

static void draw_formats(RENDERDOC_API_1_1_2 *renderdoc) {
    GLuint lit = program(LIT, NULL), relinked = program(UNPLACED, NULL);
    glBindAttribLocation(relinked, POSITION, "a_position");
    glBindAttribLocation(relinked, NORMAL, "a_normal");
    glLinkProgram(relinked);
    array(buffer((int32_t[]){0, 0, 0, 0x18000, 0, 0, 0, -0x4000, 0}, 36), 0, 0);
    glVertexAttribPointer(POSITION, 3, GL_FIXED, GL_FALSE, 0, NULL);
    buffer((uint32_t[]){0x3FF, 0x3FF, 0x3FF}, 12);
    glVertexAttribPointer(NORMAL, 4, GL_UNSIGNED_INT_2_10_10_10_REV, GL_TRUE, 0, NULL);
    glDisableVertexAttribArray(UV);

    renderdoc->StartFrameCapture(NULL, NULL);
    glUseProgram(lit);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glUseProgram(relinked);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    renderdoc->EndFrameCapture(NULL, NULL);
}

/* The hills of draw i are lifted by i, so that stale bytes show. Each way is taken several times,
 * since the first of its kind is always replayed. */
static void draw_changes(RENDERDOC_API_1_1_2 *renderdoc) {
    enum { TIMES = 6, SIZE = sizeof *hills };
    static Vertex all[5 * TIMES][VERTICES];
    for (int i = 0; i < 5 * TIMES; i++) make_hills(all[i], i);
    GLuint lit = program(LIT, NULL), lists = buffer(list, sizeof list);
    GLuint pool = buffer(all, sizeof all), ring = buffer(NULL, sizeof all), small = buffer(NULL, SIZE);
    GLuint of_ring = array(ring, sizeof(Vertex), lists), of_small = array(small, sizeof(Vertex), lists);
    GLuint of_pool = array(pool, sizeof(Vertex), lists), separate = array(pool, sizeof(Vertex), lists);
    glVertexAttribFormat(NORMAL, 4, GL_INT_2_10_10_10_REV, GL_TRUE, offsetof(Vertex, normal));
    glVertexAttribFormat(UV, 2, GL_FLOAT, GL_FALSE, offsetof(Vertex, uv));
    for (int location = POSITION; location <= UV; location++) glVertexAttribBinding(location, 5);
    struct {
        GLuint count, instances, first, base_vertex, base_instance;
    } commands[TIMES];
    for (int i = 0; i < TIMES; i++) {
        commands[i].count = LIST, commands[i].instances = 1;
        commands[i].base_vertex = (4 * TIMES + i) * VERTICES;
        commands[i].first = commands[i].base_instance = 0;
    }
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, buffer(commands, sizeof commands));

    renderdoc->StartFrameCapture(NULL, NULL);
    glUseProgram(lit);
    for (int i = 0; i < 4 * TIMES; i++) {
        int base_vertex = 0;
        if (i < TIMES) {
            glBindVertexArray(of_ring);
            glBindBuffer(GL_ARRAY_BUFFER, ring);
            glBufferSubData(GL_ARRAY_BUFFER, i * SIZE, SIZE, all[i]);
            base_vertex = i * VERTICES;
        } else if (i < 2 * TIMES) {
            glBindVertexArray(of_small);
            glBindBuffer(GL_ARRAY_BUFFER, small);
            memcpy(glMapBufferRange(GL_ARRAY_BUFFER, 0, SIZE, GL_MAP_WRITE_BIT), all[i], SIZE);
            glUnmapBuffer(GL_ARRAY_BUFFER);
        } else if (i < 3 * TIMES) {
            glBindBuffer(GL_COPY_READ_BUFFER, pool);
            glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_ARRAY_BUFFER, i * SIZE, 0, SIZE);
        } else {
            glBindVertexArray(separate);
            glBindVertexBuffer(5, pool, i * SIZE, sizeof(Vertex));
        }
        glDrawElementsBaseVertex(GL_TRIANGLES, LIST, GL_UNSIGNED_SHORT, NULL, base_vertex);
    }
    glBindVertexArray(of_pool);
    glMultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_SHORT, NULL, TIMES, 0);
    renderdoc->EndFrameCapture(NULL, NULL);
}

/* Each draw has other vertices: in a buffer and an array of its own, in a buffer of its own that is
 * bound to a common array, at an offset in a common buffer, or at a base vertex in it. */
static void draw_many(RENDERDOC_API_1_1_2 *renderdoc, int count) {
    Vertex(*all)[VERTICES] = malloc(count * sizeof *all);
    GLuint *buffers = malloc(count * sizeof *buffers), *arrays = malloc(count * sizeof *arrays);
    GLuint lit = program(LIT, NULL), lists = buffer(list, sizeof list);
    for (int i = 0; i < count; i++) {
        make_hills(all[i], i);
        buffers[i] = buffer(all[i], sizeof *all);
        arrays[i] = array(buffers[i], sizeof(Vertex), lists);
    }
    GLuint pool = buffer(all, count * sizeof *all);
    GLuint rebound = array(pool, sizeof(Vertex), lists), pooled = array(pool, sizeof(Vertex), lists);

    renderdoc->StartFrameCapture(NULL, NULL);
    glUseProgram(lit);
    for (int i = 0; i < count; i++) {
        glUniform1f(0, 100 + i);
        glBindVertexArray(i % 4 == 0 ? arrays[i] : i % 4 == 3 ? pooled : rebound);
        if (i % 4 == 1) point_at(buffers[i], sizeof(Vertex), 0);
        if (i % 4 == 2) point_at(pool, sizeof(Vertex), i * sizeof *all);
        int base_vertex = i % 4 == 3 ? i * VERTICES : 0;
        glDrawElementsBaseVertex(GL_TRIANGLES, LIST, GL_UNSIGNED_SHORT, NULL, base_vertex);
    }
    renderdoc->EndFrameCapture(NULL, NULL);
}

int main(int argc, char **argv) {
    EGLDisplay display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
    EGLConfig config;
    EGLint found = 0;
    eglInitialize(display, NULL, NULL);
    eglBindAPI(EGL_OPENGL_API);
    EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
                       EGL_RED_SIZE, 8, EGL_NONE};
    eglChooseConfig(display, wanted, &config, 1, &found);
    EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    EGLint size[] = {EGL_WIDTH, 64, EGL_HEIGHT, 64, EGL_NONE};
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, version);
    pRENDERDOC_GetAPI get_api = (pRENDERDOC_GetAPI)dlsym(RTLD_DEFAULT, "RENDERDOC_GetAPI");
    RENDERDOC_API_1_1_2 *renderdoc;
    if (!found || !eglMakeCurrent(display, surface, surface, context) || !get_api ||
        !get_api(eRENDERDOC_API_Version_1_1_2, (void **)&renderdoc)) {
        fputs("This needs OpenGL 4.3, and to be started by renderdoccmd.\n", stderr);
        return 1;
    }
    make_hills(hills[0], 0);
    make_hills(hills[1], 5);
    make_indices();
    if (argc == 1)
        draw_kinds(renderdoc);
    else if (strcmp(argv[1], "changes") == 0)
        draw_changes(renderdoc);
    else if (strcmp(argv[1], "formats") == 0)
        draw_formats(renderdoc);
    else
        draw_many(renderdoc, atoi(argv[1]));
    return 0;
}
