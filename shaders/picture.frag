#version 330 core
// Lays a picture over the backdrop. Doing so here keeps blending off, which software OpenGL pays for.

uniform sampler2D picture;
uniform vec3 backdrop;
in vec2 position;
out vec4 colour;

void main() {
  vec4 texel = texture(picture, position);
  colour = vec4(mix(backdrop, texel.rgb, texel.a), 1.0);
}
