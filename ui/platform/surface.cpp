#include "ui/platform/surface.hpp"

#include <GL/glew.h>

#include <array>
#include <string>

#include "ui/platform/embedded.hpp"
#include "ui/platform/window.hpp"

namespace voxscope::ui {
namespace {

void attach_shader(GLuint program, GLenum kind, std::string_view source) {
  const GLuint shader = glCreateShader(kind);
  const char* text =
      source.data();  // NOLINT(bugprone-suspicious-stringview-data-usage): passed with its length
  const auto length = static_cast<GLint>(source.size());
  glShaderSource(shader, 1, &text, &length);
  glCompileShader(shader);
  glAttachShader(program, shader);
  glDeleteShader(shader);
}

GLuint picture_program() {
  const GLuint program = glCreateProgram();
  attach_shader(program, GL_VERTEX_SHADER, embedded::vertex_shader());
  attach_shader(program, GL_FRAGMENT_SHADER, embedded::fragment_shader());
  glLinkProgram(program);
  GLint linked = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked == GL_TRUE) return program;
  std::array<char, 512> log{};
  glGetProgramInfoLog(program, log.size(), nullptr, log.data());
  glDeleteProgram(program);
  throw NoOpenGl(std::string("the graphics driver cannot build a GLSL 3.30 shader: ") + log.data());
}

}  // namespace

PixelBuffer::PixelBuffer(Size2 size) : size_(size) {
  glGenBuffers(1, &name_);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, name_);
  glBufferData(GL_PIXEL_UNPACK_BUFFER, static_cast<GLsizeiptr>(size.area() * sizeof(Rgba)), nullptr,
               GL_DYNAMIC_COPY);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

PixelBuffer::~PixelBuffer() { glDeleteBuffers(1, &name_); }

Surface::Surface() : program_(picture_program()) {
  glGenVertexArrays(1, &vertices_);
  glGenTextures(1, &texture_);
  glBindTexture(GL_TEXTURE_2D, texture_);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

Surface::~Surface() {
  glDeleteTextures(1, &texture_);
  glDeleteVertexArrays(1, &vertices_);
  glDeleteProgram(program_);
}

void Surface::fill(const PixelBuffer& buffer) {
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer.name());
  fill(buffer.size(), buffer.size().width, nullptr);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

void Surface::fill(HostView<const Rgba> pixels) {
  fill(pixels.size(), static_cast<int>(pixels.pitch / sizeof(Rgba)), pixels.data);
}

void Surface::fill(Size2 size, int row_length, const void* pixels) {
  glBindTexture(GL_TEXTURE_2D, texture_);
  glPixelStorei(GL_UNPACK_ROW_LENGTH, row_length);
  if (size == size_) {
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
  } else {
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size.width, size.height, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
  }
  glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
  size_ = size;
}

void Surface::draw(Rect area, Vec3f backdrop) const {
  glViewport(area.left, area.top, area.width, area.height);
  glDisable(GL_BLEND);
  glDisable(GL_SCISSOR_TEST);
  glUseProgram(program_);
  glUniform3f(glGetUniformLocation(program_, "backdrop"), backdrop.x, backdrop.y, backdrop.z);
  glBindTexture(GL_TEXTURE_2D, texture_);
  const GLint filter = area.size() == size_ ? GL_NEAREST : GL_LINEAR;
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
  glBindVertexArray(vertices_);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace voxscope::ui
