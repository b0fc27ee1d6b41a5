#pragma stage vertex
void main() { gl_Position = vec4(1.0); }

#pragma stage fragment
out vec4 color;
void main() { color = vec4(GAIN); }
